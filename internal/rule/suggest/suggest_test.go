package suggest

import (
	"strings"
	"testing"
	"testing/fstest"
)

var project = fstest.MapFS{
	"package.json": {Data: []byte(`{"scripts":{"test":"vitest run","lint":"eslint ."}}`)}, "pnpm-lock.yaml": {}, "config.json": {},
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
	{"Do not edit by hand:\n\n- `dist/` (output)\n- `config.json`: owned by the deploy", "-; no-hand-edit: dist/**; no-hand-edit: ./config.json"},
	{"Run the tests before committing.", "before-commit: pnpm run test"},
	{"Always run `make lint && make test` before you push.", "before-push: make lint; before-push: make test"},
	{"## Before committing\n\n```sh\ncargo fmt --check # style\ncargo test\ngit status\n```", "before-commit: cargo fmt --check; before-commit: cargo test"},
	{"Before finishing a task:\n\n1. Run `go vet ./...`\n2. Update the notes", "before-stop: go vet ./..."},
	{"Do not push or open issues unless asked.", "ask no-push"},
	{"Use `bun install` instead of `npm install`.", "no-run: npm install"},
	{"```sh\ntix list\n```\nDo not use `tix edit`.", "no-run: tix edit"},
	{"Always run `make test` before handoff; add a case when you fix a bug.", "before-stop: make test"},
	{"Before you commit:\n\n```\nmake lint\nmake lint-fix\n```", "before-commit: make lint"},
	{"We use `oxlint`; run `make check` before committing.", "before-commit: make check"},
	{"Commands:\n\n```\nmake dev\nmake check # run before committing\n```", "before-commit: make check"},
	{"Never edit generated files: `a.json`, `b.json`.", "no-hand-edit: a.json, b.json"},

	{"Never use `as any`.", "-"},
	{"Once a review has begun: do not rebase.", "-"},
	{"Always run `rubocop` before committing Ruby changes.", "-"},
	{"Never use `any` or `console.log`.", "-"},
	{"Do not run `pytest` directly; use `make test`.", "-"},
	{"When you fix a bug, never modify `tests/`.", "-"},
	{"Do not change the version in `package.json`.", "-"},
	{"Never edit tests just to make them pass.", "-"},
	{"Never push broken code.", "-"},
	{"Never commit to main. Exception: release notes.", "-"},
	{"If you change the schema, run `make check` before committing.", ""},
	{"The hook runs `npm test` before each commit.", ""},
	{"Prefer pnpm instead of npm.", ""},
	{"The server does not read `.env`.", ""},
	{"```\nNever push to main.\n```", ""},
}

func TestExamples(t *testing.T) {
	for _, example := range examples {
		var got []string
		for _, d := range Read(example[0], project) {
			for _, r := range d.Rules {
				got = append(got, r.String())
			}
			if len(d.Rules) == 0 && !strings.HasPrefix(d.Sentence, "Don't") {
				got = append(got, "-")
			}
		}
		if strings.Join(got, "; ") != example[1] {
			t.Errorf("%q\n got %q\nwant %q", example[0], got, example[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Read(text, project) {
			if d.Line < 1 || d.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%+v", d)
			}
		}
	})
}
