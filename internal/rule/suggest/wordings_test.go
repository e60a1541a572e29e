package suggest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOtherWordings(t *testing.T) {
	checkExamples(t, projectOnDisk(t), [][2]string{
		// Moments.
		{"Before you hand the work back to the user, run `make check`.", "before-stop: make check"},
		{"Once your changes are complete, run `make check`.", "before-stop: make check"},
		{"Whenever you make a change, run `make check`.", "before-stop: make check"},
		{"You are not done until `make check` passes.", "before-stop: make check"},
		{"Run `make check` on every commit.", "before-commit: make check"},
		{"Run `make check` before pushing your branch, even if the change is small.", "before-push: make check"},
		{"After editing `config.json`, run `make check`.", "-"},
		{"Run `make check` before calling the parser work done.", "-"},
		{"Run `make db-check` before stopping the server.", "-"},

		// Several checks in one sentence.
		{"Before committing, run `make fmt` to format and `make lint` to lint.", "before-commit: make fmt; before-commit: make lint"},
		{"Before committing: `make fmt` → `make lint`", "before-commit: make fmt; before-commit: make lint"},
		{"Before pushing, run the relevant tests and `make lint`.", "before-push: make lint"},
		{"Before pushing, run `make lint`, and if you touched the UI, `make ui-test`.", "before-push: make lint"},
		{"Before pushing, run `make lint` and `make test` if you touched the UI.", "-"},
		{"Before pushing, run `make lint` and `make test` in the affected packages.", "-"},
		{"CI runs `make lint` and `make test`. Run them before pushing.", "before-push: make lint; before-push: make test"},
		{"`make check` covers everything. Run it before committing.", "before-commit: make check"},
		{"After changes, restart it before running the tests.", ""},
		{"It is strict. Tidy up before committing. Run `make lint` to see more.", ""},
		{"Run `prek` before committing:\n\n```\nmake prek\n```", "before-commit: make prek"},
		{"Before pushing:\n\n```\n./lint.sh --no-install\ndocker run img sh -c '\n  make test\n'\n```", "before-push: ./lint.sh --no-install"},
		{"Pre-commit checks: `ruff`, `mypy`", "before-commit: ruff; before-commit: mypy"},

		// Orders.
		{"Never use `--no-verify` to get past a failing hook.", "no-run: git commit --no-verify, git push --no-verify"},
		{"Leave committing to the user.", "no-commit"},
		{"Work on a feature branch, never on `main`.", "no-push: main"},
		{"`make release` ships the package. Never run it.", "no-run: make release"},
		{"Use pnpm as the package manager.", "no-run: npm, yarn"},
		{"Edit `src/`, not `dist/`.", "no-hand-edit: dist/**"},
		{"Do not touch `config.json` or `pnpm-lock.yaml`.", "no-write: ./config.json; no-hand-edit: ./pnpm-lock.yaml"},
		{"Any file ending in `_gen.go` is generated and must not be edited.", "no-hand-edit: *_gen.go"},
		{"## Off limits\n\n- `legacy/`", "no-write: legacy/**"},
		{"Never commit .bak files.", "no-commit: *.bak"},
		{"Never commit `.xml` files containing passwords.", "-"},
		{"Do not edit generated code. Regenerate `config.json` with `make cfg`.", "no-hand-edit: ./config.json"},
		{"## Files that must not be changed\n\n- `legacy/` - frozen", "no-write: legacy/**"},
		{"Use pnpm to install things, not npm.", "no-run: npm install"},
		{"Use `tar -cf` instead of `tar -czf`.", ""},
		{"Tags, merges, and commits need my approval.", "ask no-run: git tag -a, git tag *.* except git tag -l; ask no-commit"},
		{"# Notes\n\nWhen you release, tell us:\n\n## Git\n\nNever push to main.", "no-push: main"},
		{"Do not edit the generated tables in `a.md` / `b.md`.", "-"},
		{"- `legacy/`: old code. Few need it. Do not touch this folder.", "no-write: legacy/**"},
		{"Never close an issue because you think it is stale.", "-"},
	})
}

func TestWordingsInAFile(t *testing.T) {
	text, err := os.ReadFile("testdata/wordings.txt")
	if err != nil {
		t.Fatal(err)
	}
	project, lines := projectOnDisk(t), strings.Split(string(text), "\n")
	for i, line := range lines {
		want, isAnswer := strings.CutPrefix(line, "\t")
		if !isAnswer {
			continue
		}
		var rules []string
		for _, d := range Read(strings.ReplaceAll(lines[i-1], `\n`, "\n"), project, "AGENTS.md") {
			for _, r := range d.Rules {
				rules = append(rules, r.String())
			}
		}
		if got := cmp.Or(strings.Join(slices.Compact(rules), "; "), "nothing"); got != want {
			t.Errorf("%s\n got %s\nwant %s", lines[i-1], got, want)
		}
	}
}

func TestAFoldersNameMeansOneFolder(t *testing.T) {
	project := projectOnDisk(t)
	for _, folder := range []string{"src/bridge/api", "web/forms", "app/forms", "web/mocks", "app/mocks"} {
		err := os.MkdirAll(filepath.Join(project, folder), 0o700)
		if err != nil {
			t.Fatal(err)
		}
	}
	checkExamples(t, project, [][2]string{
		{"Never edit `api/` by hand.", "no-hand-edit: src/api/**"},
		{"- `src/bridge/`\n  - `api/` is generated; do not edit it.", "no-hand-edit: src/bridge/api/**"},
		{"Never edit `forms/` by hand.", "-"},
		{"Never edit `mocks/` by hand.", "no-hand-edit: **/mocks/**"},
	})
}
