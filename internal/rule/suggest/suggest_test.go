package suggest

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"bailiff/internal/rule"
)

var projectFiles = fstest.MapFS{
	"package.json":   {Data: []byte(`{"scripts":{"test":"vitest run","lint":"eslint .","build":"tsc","dev":"vite","typecheck":"tsc --noEmit","deploy":"wrangler deploy"}}`)},
	"pnpm-lock.yaml": {}, "config.json": {}, ".github/workflows/ci.yml": {}, "scripts/gen.sh": {},
	"tests/a.test.ts": {}, "db/migrations/1.sql": {}, "src/api/gen/a.ts": {}, "legacy/a.ts": {}, "dist/a.js": {},
}

// Each text gives these rules. After "-" it is listed as a directive that no rule can enforce.
var examples = [][2]string{
	{"Never push to main.", "no-push: main"},
	{"**NEVER** commit or push directly to `main`/`develop` — open a PR.", "no-push: main, develop"},
	{"Don't push unless the user asks.", "ask no-push"},
	{"Do not commit without explicit approval.", "ask no-commit"},
	{"No force pushes.", "no-run: git push --force"},
	{"Never force-push to main.", "no-run: git push --force * main"},
	{"Never skip hooks, or amend commits.", "no-run: git commit --no-verify, git push --no-verify; no-run: git commit --amend"},
	{"Never commit secrets or .env files.", "no-commit: .env"},
	{"`.env.local` is ignored and must never be committed.", "no-commit: .env.local"},
	{"Use pnpm, not npm or yarn.", "no-run: npm, yarn"},
	{"Package manager: `uv` (never `pip`)", "no-run: pip"},
	{"Always use pnpm.", "no-run: npm, yarn"},
	{"Don't edit the lockfile by hand.", "no-hand-edit: pnpm-lock.yaml"},
	{"`src/api/gen/` is generated. Do not edit it.", "no-hand-edit: src/api/gen/**"},
	{"Never modify existing migrations; add a new one.", "no-change: db/migrations/**"},
	{"Do not touch `legacy/` or `config.json`.", "no-write: legacy/**, ./config.json"},
	{"Never read `.env`.", "no-read: .env"},
	{"Never run `terraform apply` or `db-tool reset <name>`.", "no-run: terraform apply, db-tool reset"},
	{"## Don't\n\n- Push to main\n- `git reset --hard`\n- Guess", "no-push: main; no-run: git reset --hard; -"},
	{"Do not edit by hand:\n\n- `dist/` (output)\n- `config.json`: owned by the deploy", "no-hand-edit: dist/**; no-hand-edit: ./config.json"},
	{"Run the tests before committing.", "before-commit: pnpm run test"},
	{"Always run `make lint && make test` before you push.", "before-push: make lint; before-push: make test"},
	{"## Before committing\n\n```sh\ncargo fmt --check # style\ncargo test\ngit status\n```", "before-commit: cargo fmt --check; before-commit: cargo test"},
	{"Before finishing a task:\n\n1. Run `go vet ./...`\n2. Update the notes", "before-stop: go vet ./..."},
	{"Do not push or open issues unless asked.", "ask no-push; ask no-run: gh issue create"},
	{"Use `bun install` instead of `npm install`.", "no-run: npm install"},
	{"```sh\ntix list\n```\nDo not use `tix edit`.", "no-run: tix edit"},
	{"Always run `make test` before handoff; add a case when you fix a bug.", "before-stop: make test"},
	{"Before you commit:\n\n```\nmake lint\nmake lint-fix\n```", "before-commit: make lint"},
	{"We use `oxlint`; run `make check` before committing.", "before-commit: make check"},
	{"Commands:\n\n```\nmake dev\nmake check # run before committing\n```", "before-commit: make check"},
	{"Never edit generated files: `a.json`, `b.json`.", "no-hand-edit: a.json, b.json"},

	// Other ways to forbid.
	{"Commit only when I ask.", "ask no-commit"},
	{"Ask me before running `terraform apply`.", "ask no-run: terraform apply"},
	{"### Ask first\n\n- Changing `config.json`", "ask no-write: ./config.json"},
	{"Direct pushes to `main` are not allowed.", "no-push: main"},
	{"Never commit automatically.", "ask no-commit"},
	{"Leave `legacy/` alone.", "no-write: legacy/**"},
	{"Keep `.env` out of git.", "no-commit: .env"},
	{"Use `cargo nextest run`, not `cargo test`.", "no-direct-run: cargo test"},
	{"Do not run `playwright test` directly.", "no-direct-run: playwright test"},
	{"## Forbidden commands\n\nThese lose work:\n\n```\ngit clean -fd  # removes new files\n```", "no-run: git clean -fd"},
	{"Never hand-edit `.snap` files.", "no-hand-edit: *.snap"},

	{"Never run cargo publish.", "no-run: cargo publish"},
	{"Build with `cargo build`. Do not use `--release` unless asked.", "ask no-run: cargo --release"},
	{"Push or rebase only if the user asks.", "ask no-push; ask no-run: git rebase"},
	{"Never (even when asked):\n\n- Push to `main` (or `master`)", "no-push: main, master"},

	// A command that the project's own tasks or wrappers may still run.
	{"Never run bare `python`; use `uv run python`.", "no-direct-run: python except uv run"},
	{"Do not run `vitest` directly.", "no-direct-run: vitest"},
	{"Do not run `eslint`; use `pnpm lint`.", "no-direct-run: eslint"},

	// Commands in words.
	{"Do not run the tests without asking.", "ask no-run: pnpm run test"},
	{"Ask before adding dependencies.", "ask no-run: pnpm add"},
	{"Do not create issues or pull requests.", "no-run: gh issue create, gh pr create"},
	{"Never create tags.", "no-run: git tag -a, git tag *.* except git tag -l"},

	// Paths that are named earlier.
	{"Sources are in `legacy/`; `config.json` is written by `make cfg` (never edit it by hand).", "no-hand-edit: ./config.json"},
	{"`config.json` is made from `schema.ts` and must not be edited by hand.", "no-hand-edit: ./config.json"},
	{"`make api` regenerates `src/api/gen/`. It takes a minute. Don't touch those files.", "no-hand-edit: src/api/gen/**"},
	{"The bundle is built into `dist/` (never edit it).", "no-hand-edit: dist/**"},
	{"Your token goes in `.env`; never commit it.", "no-commit: .env"},
	{"Lock files must not be edited manually.", "no-hand-edit: pnpm-lock.yaml"},
	{"| Path | Notes |\n|---|---|\n| `dist/` | Output. |\n| `legacy/` | Frozen, do not modify |", "no-write: legacy/**"},
	{"```\n├── src/\n└── dist/   # bundled (do not edit)\n```", "no-hand-edit: dist/**"},
	{"## Generated (do not edit)\n\n- `src/api/gen/` - the client\n- Regenerate: `scripts/gen.sh`", "no-hand-edit: src/api/gen/**"},

	{"- `config.json`\n- `dist/`\n\nNever edit these by hand.", "no-hand-edit: ./config.json, dist/**"},
	{"The files below must not be edited by hand:\n\n- `dist/`", "no-hand-edit: dist/**"},
	{"- 🚫 **Never:** commit `.env`, force push to main", "no-commit: .env; no-run: git push --force * main"},

	// Checks.
	{"```\nmake lint\nmake test\n```\nRun both before you push.", "before-push: make lint; before-push: make test"},
	{"CI runs `make lint`; run it before pushing.", "before-push: make lint"},
	{"## Pull requests\n\n- Ensure `make lint` passes.", "before-push: make lint"},
	{"Run the linter and the tests before you push.", "before-push: pnpm run lint; before-push: pnpm run test"},
	{"Tests: `just test`.\n\nAll tests must pass before a commit.", "before-commit: just test"},
	{"Run `make style` then `make quality` before committing.", "before-commit: make style; before-commit: make quality"},
	{"Run `make fmt` before committing, then `make ci` before pushing.", "before-commit: make fmt; before-push: make ci"},
	{"A task is not done until `make check` passes.", "before-stop: make check"},
	{"Do not commit if `make test` fails.", "before-commit: make test"},
	{"After changing TypeScript files, run `pnpm lint`.", "before-stop: pnpm lint"},
	{"Before a PR:\n\n```\ncd web\npnpm lint\n```", "before-push: cd web && pnpm lint"},
	{"## PR checklist\n\n- [ ] `make lint` passes (it runs `ruff check`)\n- [ ] `make e2e-test` (if you touched the UI)\n- [ ] Tests pass", "before-push: make lint"},
	{"| Before pushing | `make check` |", "before-push: make check"},
	{"## Before committing\n\n```sh\n# Always\nmake lint\n\n# If the schema changed\nmake check-schema\n```", "before-commit: make lint"},

	{"Always run `goimports -w .` after making changes.", "before-stop: goimports -w ."},
	{"Always validate changes with `make check`.", "before-stop: make check"},
	{"Lint and test your code before submitting.", "before-push: pnpm run lint; before-push: pnpm run test"},
	{"## Checks\n\nAfter making changes, run these:\n\n### Style\n\n```\nmake style\n```\n\n### Types\n\n```\nmake types\n```", "before-stop: make style; before-stop: make types"},
	{"Use `make quick` while you work and run `make ci` before pushing.", "before-push: make ci"},

	{"Before pushing:\n\n```\nmake spelling \\\n  && make links\n```", "before-push: make spelling; before-push: make links"},
	{"- Lint: `golangci-lint run --timeout 5m`\n- Run the linter before committing.", "before-commit: golangci-lint run --timeout 5m"},

	// What a rule would get wrong.
	{"Before you push, look around; run the tests.", "before-push: pnpm run test"},
	{"Do not commit build output (`*.js`, `*.so`).", "no-commit: *.so"},
	{"Never change the public API on `Client` or `config.json`.", "-"},
	{"Run `make schema` after changes.", "-"},
	{"`index.md` is generated; do not edit it.", "-"},
	{"Never open a follow-up PR or issue.", "-"},
	{"Never change the version in `package.json` or `config.json`.", "-"},
	{"The table in `config.json` is generated; do not edit it.", "-"},
	{"The client is generated from `config.json`; do not edit it.", "-"},
	{"`CLAUDE.md` is a symlink. Never edit `CLAUDE.md`.", "-"},
	{"Never edit `legacy/` - except to fix a typo.", "-"},
	{"Logs are scratch - never commit.", "-"},
	{"## Don't\n\n- Use npm instead of pnpm", "no-run: npm"},
	{"Run `make lint` before committing changes to the parser.", "-"},
	{"# Notes\n\n## Adding a driver\n\nRun `make drivers-test` before committing.", "-"},
	{"`make lint` is useful before a commit.", ""},
	{"Never use `as any`.", "-"},
	{"Once a review has begun: do not rebase.", "-"},
	{"Always run `rubocop` before committing Ruby changes.", "-"},
	{"Never use `any` or `console.log`.", "-"},
	{"When you fix a bug, never modify `tests/`.", "-"},
	{"Do not change the version in `package.json`.", "-"},
	{"Never edit tests just to make them pass.", "-"},
	{"Never push broken code.", "-"},
	{"Never commit to main. Exception: release notes.", "-"},
	{"If you change the schema, run `make check` before committing.", "-"},
	{"The hook runs `npm test` before each commit.", ""},
	{"Prefer pnpm instead of npm.", ""},
	{"The server does not read `.env`.", ""},
	{"```\nNever push to main.\n```", ""},
}

func projectOnDisk(t testing.TB) string {
	dir := t.TempDir()
	err := os.CopyFS(dir, projectFiles)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestExamples(t *testing.T) { checkExamples(t, projectOnDisk(t), examples) }

func checkExamples(t *testing.T, project string, examples [][2]string) {
	t.Helper()
	for _, example := range examples {
		var got []string
		for _, d := range Read(example[0], project, "AGENTS.md") {
			for _, r := range d.Rules {
				got = append(got, r.String())
			}
			if len(d.Rules) == 0 && d.Sentence != "Don't" {
				got = append(got, "-")
			}
		}
		if strings.Join(got, "; ") != example[1] {
			t.Errorf("%q\n got %q\nwant %q", example[0], got, example[1])
		}
	}
}

func TestAListedCommandIsShownWithWhatAsksForIt(t *testing.T) {
	got := Read("# Notes\n\n**Before you push:**\n\n```sh\nmake test\n```\n", projectOnDisk(t), "AGENTS.md")
	if len(got) != 1 || got[0].Line != 6 || got[0].Sentence != "Before you push: … make test" {
		t.Errorf("got %+v", got)
	}
}

func TestASentenceTooLongToBeProseIsNotRead(t *testing.T) {
	project := projectOnDisk(t)
	for words, want := range map[int]int{200: 1, 400: 0} {
		got := Read("Never push to main, "+strings.Repeat("ever ", words), project, "AGENTS.md")
		if len(got) != want {
			t.Errorf("%d words gave %+v", words, got)
		}
	}
}

func TestASubfoldersFileMayNamePathsFromTheTop(t *testing.T) {
	got := Read("Never edit `src/api/gen/` by hand.", filepath.Join(projectOnDisk(t), "src", "api"), "AGENTS.md")
	if len(got) != 1 || len(got[0].Rules) != 1 || got[0].Rules[0].String() != "no-hand-edit: gen/**" {
		t.Errorf("got %+v", got)
	}
}

func TestNoPackageManagerIsGuessedForAProjectWithTwo(t *testing.T) {
	project := projectOnDisk(t)
	err := os.WriteFile(filepath.Join(project, "Package.swift"), nil, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	got := Read("Never add dependencies.", project, "AGENTS.md")
	if len(got) != 1 || len(got[0].Rules) != 0 {
		t.Errorf("got %+v", got)
	}
}

// Words of the examples, shuffled, reach the corners that no sentence does.
func TestJumbledWordsGiveOnlyRulesThatReadBack(t *testing.T) {
	project, random := projectOnDisk(t), rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var text string
		for range 3 {
			words := strings.Split(examples[random.IntN(len(examples))][0], " ")
			cut := random.IntN(len(words))
			text += strings.Join([][]string{words[:cut], words[cut:]}[random.IntN(2)], " ") + []string{" ", "; ", "\n"}[random.IntN(3)]
		}
		for _, d := range Read(text, project, "AGENTS.md") {
			block := rule.AddToBlock("", d.Rules...)
			_, problems := rule.InBlocks("", block)
			if len(problems) > 0 || d.Sentence == "" {
				t.Errorf("%q gave %+v: %v", text, d, problems)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for _, example := range examples {
		text.WriteString("## More\n\n" + example[0] + "\n\n")
	}
	project := projectOnDisk(b)
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Read(text.String(), project, "AGENTS.md")
	}
}

func FuzzRead(f *testing.F) {
	project := projectOnDisk(f)
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Read(text, project, "AGENTS.md") {
			if d.Line < 1 || d.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%+v", d)
			}
		}
	})
}
