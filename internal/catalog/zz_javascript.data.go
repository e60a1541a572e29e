// Code generated from data/javascript.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillJavascript(name string, p *Program) {
	switch name {
	case "ava", "jest", "vitest run":
		p.exists = true
		p.Values = p.Values.With("-t -c")
		p.Synonyms = append(p.Synonyms, []Words{"-u --updateSnapshot --update"}...)
		p.When = "-u --updateSnapshot --update --update-snapshots"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.snap"
		p.Out = "--outputFile"
	case "babel", "esbuild", "openapi-typescript", "postcss", "quicktype", "rollup", "swc", "tailwindcss", "terser", "vite build", "webpack":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Out = "-o --outfile --out-file --output --out"
		p.Into = "--outdir --out-dir --outDir --output-path -d"
	case "biome", "next", "playwright", "prisma", "vite":
		p.exists = true
		p.Opaque = true
		p.hasSubcommands = true
	case "biome check", "biome format", "biome lint":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--config-path")
		p.When = "--write --fix --apply --apply-unsafe"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.json *.jsonc *.css"
	case "bun":
		p.exists = true
		p.Role = "interpreter"
		p.Language = "javascript"
		p.Values = p.Values.With("--workspace --filter -F --registry --tag --access --otp --loglevel --package --config --prefix -C --dir --cwd -d --working-dir")
		p.Grammar = "package-manager"
		p.Rewrites = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"
		p.Manifest = "package.json"
		p.hasSubcommands = true
	case "bun add", "bun install", "bun remove", "bun update", "deno add", "deno install", "deno remove":
		p.exists = true
		p.Role = "package-manager"
	case "bun i":
		p.exists = true
		p.SameAs = "bun install"
	case "bun run", "bun x", "deno run", "npm exec", "pnpm dlx", "pnpm exec", "yarn dlx", "yarn exec":
		p.exists = true
		p.Launcher = true
	case "bunx", "npx", "pnpx":
		p.exists = true
		p.Launcher = true
		p.Values = p.Values.With("-p --package -w --workspace --registry")
		p.Chdir = p.Chdir.With("--prefix")
		p.Runs = 1
		p.Code = "-c --call"
	case "changeset", "changesets", "dprint", "jsr", "lerna", "ovsx", "prisma migrate", "vsce":
		p.hasSubcommands = true
	case "changeset publish", "changesets publish", "jsr publish", "lerna publish", "np", "ovsx publish", "vsce publish":
		p.exists = true
		p.Publishes = "publish"
		p.Manifest = "package.json"
	case "composer":
		p.exists = true
		p.Role = "package-manager"
		p.Values = p.Values.With("-d --working-dir")
		p.Grammar = "package-manager"
		p.Rewrites = "composer.lock"
		p.Manifest = "composer.json"
	case "deno":
		p.exists = true
		p.Role = "interpreter"
		p.Language = "javascript"
		p.Values = p.Values.With("--workspace --filter -F --registry --tag --access --otp --loglevel --package --config --prefix -C --dir --cwd -d --working-dir")
		p.Grammar = "package-manager"
		p.Rewrites = "deno.lock"
		p.Manifest = "deno.json"
		p.hasSubcommands = true
	case "deno fmt", "dprint fmt":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-c --config")
		p.Unless = "--check"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.css *.scss *.less *.json *.jsonc *.md *.mdx *.yml *.yaml *.html *.graphql"
	case "eas-cli":
		p.exists = true
		p.SameAs = "eas"
	case "eslint", "next lint", "oxlint", "standard", "xo":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-c --config --ext --rule -f --format --max-warnings --ignore-path --ignore-pattern --cache-location")
		p.When = "--fix"
		p.Opaque = true
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte"
		p.Out = "-o --output-file"
	case "firebase-tools":
		p.exists = true
		p.SameAs = "firebase"
	case "jscodeshift":
		p.exists = true
		p.Values = p.Values.With("-t --transform --parser --extensions")
		p.Unless = "-d --dry"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte"
	case "lerna run", "nx affected", "nx run-many", "turbo run":
		p.exists = true
		p.Values = p.Values.With("-F --filter --scope -p --projects -t --target --targets --concurrency")
		p.Grammar = "fan-out"
	case "netlify-cli", "ntl":
		p.exists = true
		p.SameAs = "netlify"
	case "node", "ts-node", "tsx", "zx":
		p.exists = true
		p.Versioned = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "javascript"
		p.Values = p.Values.With("-r --require --import --loader --input-type --env-file")
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Unless = "-c --check"
		p.Uses = "--env-file"
		p.Code = "-e --eval -p --print -pe"
	case "nodejs":
		p.exists = true
		p.SameAs = "node"
	case "npm":
		p.exists = true
		p.Role = "package-manager"
		p.Values = p.Values.With("--workspace --filter -F --registry --tag --access --otp --loglevel --package --config --prefix -C --dir --cwd -d --working-dir -w -c --call")
		p.Grammar = "package-manager"
		p.Rewrites = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"
		p.Manifest = "package.json"
		p.hasSubcommands = true
	case "npm add", "npm i":
		p.exists = true
		p.SameAs = "npm install"
	case "npm install", "pnpm add", "yarn add":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-D --save-dev --dev"}...)
		p.AnyOrder = true
	case "npm remove", "npm rm", "npm un":
		p.exists = true
		p.SameAs = "npm uninstall"
	case "npm run-script":
		p.exists = true
		p.SameAs = "npm run"
	case "npm t":
		p.exists = true
		p.SameAs = "npm test"
	case "npm-run-all", "run-p", "run-s":
		p.exists = true
		p.Grammar = "run-all"
	case "nx":
		p.exists = true
		p.Grammar = "fan-out"
		p.hasSubcommands = true
	case "nx run":
		p.exists = true
		p.Grammar = "fan-out"
	case "oxfmt", "prettier":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--config --ignore-path --parser --plugin --log-level --tab-width --print-width --trailing-comma")
		p.When = "-w --write"
		p.Writes = "every"
		p.Files = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.css *.scss *.less *.json *.jsonc *.md *.mdx *.yml *.yaml *.html *.graphql"
	case "playwright test":
		p.exists = true
		p.When = "-u --update-snapshots"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*-linux.png *-darwin.png *-win32.png"
	case "pnpm", "yarn":
		p.exists = true
		p.Role = "package-manager"
		p.Launcher = true
		p.Values = p.Values.With("--workspace --filter -F --registry --tag --access --otp --loglevel --package --config --prefix -C --dir --cwd -d --working-dir")
		p.Grammar = "package-manager"
		p.Rewrites = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"
		p.Manifest = "package.json"
		p.hasSubcommands = true
	case "pnpm i":
		p.exists = true
		p.SameAs = "pnpm install"
	case "prisma migrate dev":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Adds = "prisma/migrations"
	case "release-it", "semantic-release":
		p.exists = true
		p.Unless = "-d --noop --changelog --release-version"
		p.Publishes = "release"
	case "sass":
		p.exists = true
		p.Role = "generator"
		p.Values = p.Values.With("-I -s")
		p.Opaque = true
		p.Writes = "second"
	case "stylelint":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--config")
		p.When = "--fix"
		p.Writes = "every"
		p.Files = "*.css *.scss *.less"
	case "tsc":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Unless = "--noEmit"
		p.Opaque = true
		p.Out = "--outFile"
		p.Into = "--outDir"
	case "turbo":
		p.exists = true
		p.Values = p.Values.With("-F --filter --scope -p --projects -t --target --targets --concurrency")
		p.Grammar = "fan-out"
		p.hasSubcommands = true
	case "vitest":
		p.exists = true
		p.Values = p.Values.With("-t -c")
		p.Synonyms = append(p.Synonyms, []Words{"-u --updateSnapshot --update"}...)
		p.When = "-u --updateSnapshot --update --update-snapshots"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.snap"
		p.Out = "--outputFile"
		p.hasSubcommands = true
	}
}
