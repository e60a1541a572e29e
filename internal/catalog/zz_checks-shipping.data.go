// Code generated from data/checks-shipping.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillChecksShipping(name string, p *Program) {
	switch name {
	case "amplify", "bun", "cap", "cargo", "cdk", "changeset", "deno", "docker", "dotnet", "dotnet nuget", "eb", "firebase", "flit", "fly", "gcloud", "gcloud app", "gcloud functions", "gcloud run", "gem", "gh", "gh pr", "gh release", "gh repo", "gh run", "gh workflow", "git", "git subtree", "glab", "glab mr", "glab release", "goreleaser", "gt", "hatch", "helm", "hg", "hub", "jj", "jj git", "jsr", "kamal", "kubectl", "kubectl rollout", "lerna", "maturin", "mix", "netlify", "npm", "nuget", "oc", "oc rollout", "oras", "ovsx", "pdm", "pnpm", "poetry", "pulumi", "railway", "sam", "serverless", "sl", "sls", "sst", "supabase", "supabase functions", "svn", "terraform", "terragrunt", "tofu", "twine", "uv", "vsce", "wrangler", "wrangler pages", "wrangler versions", "yarn", "yarn npm":
		p.hasSubcommands = true
	case "amplify deploy", "amplify publish", "ansible-playbook", "cap deploy", "cap publish", "cdk deploy", "cdk publish", "eb deploy", "eb publish", "firebase deploy", "firebase publish", "fly deploy", "fly publish", "gcloud app deploy", "gcloud functions deploy", "gcloud run deploy", "gh-pages", "helm install", "helm upgrade", "kamal deploy", "kamal publish", "kubectl apply", "kubectl replace", "kubectl rollout restart", "kubectl set", "netlify deploy", "netlify publish", "oc apply", "oc replace", "oc rollout restart", "oc set", "pulumi up", "railway up", "sam deploy", "sam publish", "serverless deploy", "serverless publish", "sls deploy", "sls publish", "sst deploy", "sst publish", "supabase functions deploy", "surge", "terraform apply", "terragrunt apply", "tofu apply", "vercel deploy", "vercel publish", "wrangler deploy", "wrangler pages deploy", "wrangler publish", "wrangler versions deploy":
		p.exists = true
		p.Does = "deploy"
	case "bun publish", "cargo publish", "changeset publish", "deno publish", "docker push", "dotnet nuget push", "flit publish", "gem push", "gh release create", "gh release upload", "glab release create", "glab release upload", "hatch publish", "helm push", "jsr publish", "lerna publish", "maturin publish", "mix hex.publish", "npm publish", "nuget push", "oras push", "ovsx publish", "pdm publish", "pnpm publish", "poetry publish", "semantic-release", "twine upload", "uv publish", "vsce publish", "yarn npm publish", "yarn publish":
		p.exists = true
		p.Does = "publish"
	case "gh pr checks", "gh run list", "gh run view", "gh run watch", "glab ci":
		p.exists = true
		p.Does = "ci"
	case "gh pr create", "gh pr new", "glab mr create", "glab mr new", "hub pull-request":
		p.exists = true
		p.Does = "pull-request"
	case "gh pr merge", "glab mr merge":
		p.exists = true
		p.Does = "merge"
	case "gh repo create", "gh repo sync":
		p.exists = true
		p.May = "push publish"
	case "gh workflow run":
		p.exists = true
		p.May = "deploy publish"
	case "git am", "git cherry-pick", "git commit", "git revert", "gt create", "gt modify", "hg ci", "hg commit", "jj commit", "jj describe", "sl ci", "sl commit", "svn ci", "svn commit":
		p.exists = true
		p.Does = "commit"
	case "git merge":
		p.exists = true
		p.Does = "merge commit"
	case "git pull", "git rebase":
		p.exists = true
		p.May = "merge"
	case "git push", "git subtree push", "hg push", "jj git push", "sl push":
		p.exists = true
		p.Does = "push"
	case "goreleaser release":
		p.exists = true
		p.Does = "publish"
		p.Source = "go"
	case "gt ss", "gt submit":
		p.exists = true
		p.Does = "push pull-request"
	case "vercel":
		p.exists = true
		p.Instead = append(p.Instead, []Variant{{With: "--prod", Does: "deploy"}}...)
		p.hasSubcommands = true
	}
}

var signsChecksShipping = []Signed{
	{Signs: Signs{Prints: []Line{
		{Pattern: "nothing to commit", Means: "nothing"},
		{Pattern: "nothing added to commit", Means: "nothing"},
		{Pattern: "no changes added to commit", Means: "nothing"},
		{Pattern: "husky - pre-commit * failed", Means: "may-have-failed"},
		{Pattern: "husky - commit-msg * failed", Means: "may-have-failed"},
		{Pattern: "husky - * failed", Means: "may-have-failed", Of: "commit push"},
		{Pattern: "- hook id: ", Means: "may-have-failed", Of: "commit push"},
		{Pattern: "Author identity unknown", Means: "may-have-failed"},
		{Pattern: "fatal: failed to write commit", Means: "may-have-failed"},
		{Pattern: "fatal: Unable to create *index.lock", Means: "may-have-failed"}}}, Does: "commit"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "! [rejected]", Means: "may-have-failed"},
		{Pattern: "! [remote rejected]", Means: "may-have-failed"},
		{Pattern: "error: failed to push", Means: "may-have-failed"},
		{Pattern: "fatal: Could not read from remote", Means: "may-have-failed"},
		{Pattern: "fatal: unable to access", Means: "may-have-failed"},
		{Pattern: "fatal: Authentication failed", Means: "may-have-failed"},
		{Pattern: "fatal: could not read Username", Means: "may-have-failed"},
		{Pattern: "fatal: The current branch * has no upstream", Means: "may-have-failed"},
		{Pattern: "fatal: No configured push destination", Means: "may-have-failed"},
		{Pattern: "Everything up-to-date", Means: "passed"},
		{Pattern: "branch '*' set up to track", Means: "started"},
		{Pattern: "fatal: ", Means: "may-have-failed", Of: "commit push pull-request merge deploy publish"},
		{Pattern: "*..* -> ", Means: "passed", Key: " -> "},
		{Pattern: "*[new *]* -> ", Means: "passed", Key: "[new "}}}, Does: "push"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "CONFLICT (", Means: "may-have-failed", Of: "merge"},
		{Pattern: "Automatic merge failed", Means: "may-have-failed"},
		{Pattern: "Merge made by ", Means: "passed"},
		{Pattern: "Fast-forward$", Means: "passed", Of: "merge"}}}, Does: "merge commit"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "To get started with GitHub CLI", Means: "may-have-failed", Of: "pull-request merge publish"},
		{Pattern: "pull request create failed", Means: "may-have-failed"},
		{Pattern: "a pull request for branch * already exists", Means: "passed"},
		{Pattern: "https://*/pull/#$", Means: "passed"},
		{Pattern: "https://*/merge_requests/#$", Means: "passed"}}}, Does: "pull-request"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "X Pull request * is not mergeable", Means: "may-have-failed"},
		{Pattern: "GraphQL: *(mergePullRequest)", Means: "may-have-failed"},
		{Pattern: "✓ Pull request * will be automatically merged", Means: "nothing"},
		{Pattern: "✓ *erged pull request", Means: "passed"},
		{Pattern: "failed to run git: fatal: * already ", Means: "passed"},
		{Pattern: "failed to delete * branch ", Means: "passed"}}}, Does: "merge"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "https://*/releases/tag/", Means: "passed"}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "npm error code E", Means: "may-have-failed"},
		{Pattern: "npm ERR! code E", Means: "may-have-failed"},
		{Pattern: "+ *@#.#.#", Means: "passed"}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ERROR *HTTPError: ", Means: "may-have-failed"},
		{Pattern: "View at:$", Means: "passed"}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error: failed to publish", Means: "may-have-failed"},
		{Pattern: "Published ", Means: "passed"}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Successfully registered gem", Means: "passed"}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "denied: ", Means: "may-have-failed"},
		{Pattern: "*: digest: sha256:", Means: "passed", Key: ": digest: "}}}, Does: "publish"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "✔  Deploy complete", Means: "passed"}}}, Does: "deploy"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Deploy is live", Means: "passed"}}}, Does: "deploy"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Deployed ", Means: "passed"},
		{Pattern: "✘ [ERROR]", Means: "may-have-failed", Of: "deploy build"}}}, Does: "deploy"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Production: https://", Means: "passed", Of: "deploy"},
		{Pattern: "✅  Production: https://", Means: "passed", Of: "deploy"},
		{Pattern: "Error: Command * exited with #", Means: "may-have-failed", Of: "deploy"},
		{Pattern: "Error: ", Means: "may-have-failed", Of: "deploy publish"},
		{Pattern: "error: ", Means: "may-have-failed", Of: "deploy publish"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "deployment * successfully rolled out", Means: "passed"},
		{Pattern: "Error from server", Means: "may-have-failed"},
		{Pattern: "error: You must be logged in", Means: "may-have-failed"}}}, Does: "deploy"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "STATUS: deployed", Means: "passed"},
		{Pattern: "Error: UPGRADE FAILED", Means: "may-have-failed"}}}, Does: "deploy"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Apply complete!", Means: "passed"}}}, Does: "deploy"},
}
