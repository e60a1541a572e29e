// Code generated from data/publishing.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillPublishing(name string, p *Program) {
	switch name {
	case "amplify", "anaconda", "ansible-galaxy", "ansible-galaxy collection", "apm", "aws amplify", "aws cloudformation", "aws deploy", "aws ecs", "aws lambda", "aws-cdk", "az containerapp", "az functionapp", "az webapp", "azd", "buf", "cabal", "cap", "cap production", "cargo", "cargo workspaces", "cargo ws", "cdk", "chalice", "charmcraft", "choco", "cog", "conan", "convex", "copilot", "crane", "dart", "dart pub", "deno", "dep", "deployctl", "docusaurus", "dotnet", "dotnet nuget", "eas", "eb", "elm", "flutter", "flutter pub", "func", "func azure", "func azure functionapp", "gcloud app", "gcloud beta", "gcloud beta run", "gcloud functions", "gcloud run", "gcloud run jobs", "gem", "gleam", "kamal", "ko", "lein", "luarocks", "mina", "mix", "mkdocs", "modal", "netlify", "nimble", "nuget", "nx", "nx release", "opam", "opennextjs-cloudflare", "oras", "pack", "partykit", "pod", "pod trunk", "railway", "rebar3", "rebar3 hex", "regctl", "regctl image", "render", "render deploys", "rush", "sam", "serverless", "shopify", "shopify app", "shopify theme", "shuttle", "sls", "snapcraft", "spago", "spin", "sst", "stack", "supabase", "supabase functions", "swa", "swift", "swift package-registry", "tfx", "tfx extension", "trigger.dev", "vapor", "wasm-pack", "web-ext", "wrangler pages", "wrangler versions", "zappa":
		p.hasSubcommands = true
	case "amplify publish", "aws amplify start-deployment", "aws cloudformation deploy", "aws deploy create-deployment", "aws ecs deploy", "aws lambda update-function-code", "az containerapp up", "az functionapp deploy", "az webapp deploy", "az webapp up", "azd deploy", "azd up", "cap production deploy", "chalice deploy", "convex deploy", "copilot deploy", "deno deploy", "deployctl deploy", "eas submit", "eas update", "firebase deploy", "func azure functionapp publish", "gcloud app deploy", "gcloud functions deploy", "gcloud run jobs deploy", "heroku container:release", "kamal deploy", "kamal redeploy", "modal deploy", "opennextjs-cloudflare deploy", "partykit deploy", "railway redeploy", "railway up", "render deploys create", "sam deploy", "serverless deploy", "shopify app deploy", "shopify theme publish", "shuttle deploy", "sls deploy", "spin deploy", "sst deploy", "supabase functions deploy", "swa deploy", "trigger.dev deploy", "wrangler deploy", "wrangler pages deploy", "wrangler pages publish", "wrangler publish", "wrangler rollback", "wrangler versions deploy":
		p.exists = true
		p.Publishes = "deploy"
		p.Target = "--env -e --environment --stage --app -a --config -c --config-env --project -P --profile --branch --channel --slot --destination --stack-name --name --function-name --service --cluster"
	case "anaconda upload", "ansible-galaxy collection publish", "apm publish", "buf push", "cabal upload", "cargo workspaces publish", "cargo ws publish", "charmcraft upload", "choco push", "cog push", "conan upload", "cpan-upload", "crane copy", "crane cp", "crane push", "dart pub publish", "dotnet nuget push", "elm publish", "flutter pub publish", "gem push", "gem yank", "gleam publish", "helm push", "ko publish", "lein deploy", "luarocks upload", "mix hex.publish", "nimble publish", "nuget push", "nx release publish", "opam publish", "oras push", "pod trunk push", "rebar3 hex publish", "regctl image copy", "rush publish", "snapcraft upload", "spago publish", "stack upload", "swift package-registry publish", "tfx extension publish", "wasm-pack publish", "web-ext sign":
		p.exists = true
		p.Publishes = "publish"
	case "aws", "az", "firebase", "gcloud", "helm", "heroku":
		p.exists = true
		p.Values = p.Values.With("-P --project --account --configuration --profile --region --token --config -a --app -n --namespace --context")
		p.Opaque = true
		p.hasSubcommands = true
	case "aws-cdk deploy", "cdk deploy", "dep deploy", "eb deploy", "gcloud beta run deploy", "gcloud run deploy", "mina deploy", "vapor deploy", "zappa deploy":
		p.exists = true
		p.Publishes = "deploy"
		p.Target = "--env -e --environment --stage --app -a --config -c --config-env --project -P --profile --branch --channel --slot --destination --stack-name --name --function-name --service --cluster"
		p.TargetOperand = true
	case "docusaurus deploy", "gh-pages", "mkdocs gh-deploy":
		p.exists = true
		p.Values = p.Values.With("-d -b -m")
		p.Unless = "-n --no-push"
		p.Publishes = "push"
	case "fly":
		p.exists = true
		p.Values = p.Values.With("-a --app -c --config -t --access-token")
		p.Opaque = true
		p.hasSubcommands = true
	case "fly deploy":
		p.exists = true
		p.Unless = "--build-only"
		p.Publishes = "deploy"
		p.Target = "-a --app -c --config"
	case "flyctl":
		p.exists = true
		p.SameAs = "fly"
	case "helm del", "helm delete", "helm un":
		p.exists = true
		p.SameAs = "helm uninstall"
	case "kubectl":
		p.exists = true
		p.Values = p.Values.With("-P --project --account --configuration --profile --region --token --config -a --app -n --namespace --context")
		p.Opaque = true
	case "netlify deploy":
		p.exists = true
		p.Values = p.Values.With("-d --dir -m --message -s --site -a --auth")
		p.When = "--prod -p --prod-if-unlocked"
		p.Publishes = "deploy"
	case "pack build":
		p.exists = true
		p.When = "--publish"
		p.Opaque = true
		p.Publishes = "publish"
	case "surge":
		p.exists = true
		p.Unless = "--preview"
		p.Publishes = "deploy"
		p.hasSubcommands = true
	case "surge list", "surge login", "surge logout", "surge teardown", "surge token", "surge whoami":
		p.exists = true
		p.Writes = "nothing"
	case "vc":
		p.exists = true
		p.SameAs = "vercel"
	case "vercel":
		p.exists = true
		p.Values = p.Values.With("-t --token -S --scope -e --env -b --build-env -m --meta --target -A")
		p.Chdir = p.Chdir.With("--cwd")
		p.When = "--prod --production --target=production"
		p.Publishes = "deploy"
		p.hasSubcommands = true
	case "vercel build", "vercel dev", "vercel env", "vercel help", "vercel inspect", "vercel link", "vercel list", "vercel logs", "vercel ls", "vercel promote status", "vercel pull", "vercel rollback status":
		p.exists = true
		p.Opaque = true
	case "vercel promote", "vercel rollback":
		p.exists = true
		p.Publishes = "deploy"
		p.hasSubcommands = true
	case "vercel redeploy":
		p.exists = true
		p.Publishes = "deploy"
	case "wrangler":
		p.exists = true
		p.Values = p.Values.With("-c --config -e --env")
		p.Chdir = p.Chdir.With("--cwd")
		p.Opaque = true
		p.hasSubcommands = true
	}
}
