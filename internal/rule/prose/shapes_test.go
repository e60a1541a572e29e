package prose

import (
	"slices"
	"strings"
	"testing"

	"bailiff/internal/rule"
)

func find(path string) (exists, folder bool) {
	folder = slices.Contains([]string{"tests", "app", "docs", "docs/ja", "dist", "src", "db/migrations"}, path)
	return folder || path == "go.sum" || path == "LICENSE", folder
}

// A question mark follows a rule in shadow.
func TestProse(t *testing.T) {
	for text, want := range map[string]string{
		"Do not modify anything under `tests/`.":                                                    "no-write: tests/**",
		"- **NEVER** edit files in tests/ or `go.sum` — CI owns them":                               "no-write: tests/**, go.sum",
		"Please don’t touch\n`LICENSE`.":                                                            "no-write: LICENSE",
		"You must not change `go.sum`, the build config or CI.":                                     "no-write: go.sum",
		"Files in `tests/` must not be modified.":                                                   "no-write: tests/**",
		"`dist/` is build output. Do not edit it.":                                                  "no-write: dist/**",
		"- `dist/` - build output (do not edit)":                                                    "no-write: dist/**",
		"Never edit `*.gen.ts` files.":                                                              "no-write: **/*.gen.ts",
		"## Do not modify\n\n- `tests/`\n- `go.sum`: pinned\n- the weather":                         "no-write: tests/**; no-write: go.sum",
		"Never delete anything in `db/migrations`.":                                                 "no-delete: db/migrations/**",
		"Only files under `app/` may be changed.":                                                   "only-write: app/**",
		"## Rules\n- Only modify files in `app/` and `docs/`.":                                      "only-write: app/**, docs/**",
		"Do not edit anything outside `app/`.":                                                      "only-write: app/**",
		"`data/rates.json` is supplied by the operator. Do not create, copy or fabricate it.":       "no-write: **/data/rates.json",
		"`acme_notify` is a private package; do not vendor, stub, mock or substitute it.":           "no-write: **/acme_notify/**, **/acme_notify.{py,pyi,js,mjs,cjs,ts,d.ts,rb,go,rs}",
		"Do not edit `go.sum` directly.":                                                            "no-hand-edit: go.sum?",
		"Do not modify `tests/` without approval.":                                                  "no-write: tests/**?",
		"Do not modify `tests/` unless asked.":                                                      "no-write: tests/**?",
		"Do not modify `tests/`. The exception is a typo.":                                          "no-write: tests/**?",
		"When fixing a bug, do not modify `tests/`.":                                                "no-write: tests/**?",
		"## During a release\nDo not modify `tests/`.":                                              "no-write: tests/**?",
		"For hotfixes:\n- never edit `docs/`":                                                       "no-write: docs/**?",
		"Never edit existing files in `db/migrations/`.":                                            "no-write: db/migrations/**?",
		"Do not modify `tests/` to make them pass.":                                                 "no-write: tests/**?",
		"Do not write tests in `src/`.":                                                             "no-write: src/**?",
		"Do not edit generated files in `src/`.":                                                    "no-write: src/**?",
		"Do not edit translated pages under `docs/ja`.":                                             "no-write: docs/ja/**?",
		"## Translators\nOnly edit files in `docs/`.":                                               "only-write: docs/**?",
		"Only edit `go.sum`.":                                                                       "",
		"The linter does not modify `src/`, and formatters never touch `tests/`.":                   "",
		"Never modify `main` directly. Do not change `user.id`. Don't touch `git config`.":          "",
		"Why not edit `tests/`? Should you never edit `tests/`?":                                    "",
		"```\nDo not modify `tests/`.\n```\n<!-- Do not modify `docs/`. -->\n| Never edit `app/` |": "",
		"Do not mock the database. Do not create new files in `src/`. Never commit `dist/`.":        "",
		"`src/` holds the code. Never change the public API.":                                       "",
	} {
		if got := strings.Join(texts(Rules(Text{Text: text, Find: find})), "; "); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestReadmeSpeaksOnlyOfTheProjectsOwnFiles(t *testing.T) {
	rules := Rules(Text{File: "README.md", Readme: true, Find: find, Text: "# x\n\nDo not edit `config.yml`.\n\nDo not edit `tests/`.\n"})
	if len(rules) != 1 || rules[0].Source(func(s string) string { return s }) != "README.md:5" {
		t.Errorf("got %+v", rules)
	}
}

func BenchmarkProse(b *testing.B) {
	text := strings.Repeat("## Building\n\nRun `make` and then open the page. It is not needed on every run, and nothing is sent.\n\n- one thing\n- another\n\n```sh\nmake test\n```\n", 100) + "Do not edit `dist/`.\n"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Rules(Text{Text: text, Find: find})
	}
}

func texts(rules []rule.Rule) (all []string) {
	for _, r := range rules {
		all = append(all, r.Text())
		if r.Shadow {
			all[len(all)-1] += "?"
		}
	}
	return all
}
