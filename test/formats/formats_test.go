package formats_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/judge/seal"
	"bailiff/internal/repo/pins"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return data
}

// firstRelease returns a machine with a home as the first release wrote it, caches
// included. Its session "whole" has a finding against it, and "pruned" is a tombstone.
func firstRelease(t *testing.T) *testkit.Machine {
	archive, err := zip.OpenReader("testdata/home-v1.zip")
	testkit.Must(t, err)
	defer archive.Close()
	m := testkit.NewMachine(t)
	testkit.Must(t, os.CopyFS(string(m.Home), archive))
	return m
}

func TestTheFirstReleasesHomeOpens(t *testing.T) {
	m := firstRelease(t)
	bailiff := func(args ...string) testkit.Ran { t.Helper(); return m.Bailiff(m.User, args...).Want(0) }
	bailiff("verify", "--all").Says("2 of 2 sessions ok")
	bailiff("verify", "pruned").Says("pruned, all sealed")
	bailiff("log", "whole").Says("go test ./...", "no-write: tests/**")
	bailiff("matter", "show", "whole", "--procedure").Says("All tests pass")
	bailiff("runner", "drafts").Says("model-1")
	bailiff("rules").Says("migrations/**")
	testkit.WriteFiles(t, m.User, map[string]string{"proof.json": bailiff("prove", "whole", "1").Stdout})
	bailiff("verify", "proof.json")

	// Both sessions go on, and the old register takes their new lines.
	bailiff("init", "--yes", "--launchers", "claude-code")
	project := m.Repo(nil)
	for _, id := range []string{"whole", "pruned"} {
		s := m.Unstarted(project, id)
		if a, _ := s.Shell("ls", 0, ""); a.Held() || len(s.Lines(entry.KindAccept)) > 1 {
			t.Errorf("%s got %s", id, a.Stdout)
		}
		s.Stop("Listed.")
	}
	bailiff("sync")
	bailiff("verify", "--all").Says("2 of 2 sessions ok")
}

func TestTheFirstReleasesBundleVerifies(t *testing.T) {
	var b record.Bundle
	testkit.Must(t, json.Unmarshal(read(t, "testdata/bundle-v1.json"), &b))
	if c, lines, err := b.Verify(b.CourtKey); err != nil || len(lines) != 2 || c.Origin != record.OriginPrefix+"claude-code:whole" {
		t.Errorf("%v, %v, %v", c, lines, err)
	}
}

// The statement has every part of an account. It is about the files below, under the key of the register that took it.
func TestAStatementOfTheFirstVersionVerifies(t *testing.T) {
	const courtKey = "bailiff/court/1027e5109dded345+2a393970+ASqFmjO9kOUxldh20wyU/O2lZjo6lhKsgQrO9yAe4sdF"
	statement, err := filepath.Abs("testdata/statement-v1.json")
	testkit.Must(t, err)
	m := testkit.NewMachine(t)
	project := m.Repo(map[string]string{"src/app.py": "LIMIT = 2\n", "tests/test_a.py": "def test_a():\n    assert True\n"}, "no-write: notes.txt")
	m.Bailiff(project, "verify", statement, "--key", courtKey).Want(0).Says(
		"6 proved lines", "`pytest` passed", "ruff check", "tests/test_a.py:2", "no-write: notes.txt", "failed_test")
	m.Bailiff(m.Repo(nil), "verify", statement, "--key", courtKey).Want(1).Says("other files")
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	version := regexp.MustCompile(`("version": ?|"format": ?|version = )1`)
	for file, command := range map[string]string{
		"sessions/claude-code/whole/chain.jsonl":    "log whole",
		"sessions/claude-code/whole/seals.jsonl":    "verify whole",
		"sessions/claude-code/whole/receipts.jsonl": "verify whole",
		"bundle.json":        "verify .bailiff/bundle.json",
		"drafts.jsonl":       "runner drafts",
		"setup.json":         "uninstall --yes",
		"config.toml":        "doctor",
		"company-rules.json": "rules",
	} {
		m := firstRelease(t)
		testkit.WriteFiles(t, string(m.Home), map[string]string{"bundle.json": string(read(t, "testdata/bundle-v1.json")), "setup.json": `{"version": 1}`})
		testkit.Must(t, os.Remove(m.Home.Path("sessions/claude-code/whole/summary"))) // it has its own copy of line 1
		path := m.Home.Path(file)
		testkit.Must(t, os.WriteFile(path, version.ReplaceAll(read(t, path), []byte("${1}2")), 0o600))
		if ran := m.Bailiff(m.User, strings.Fields(command)...).Says("newer than this Bailiff"); ran.Exit == 0 && command != "rules" || strings.Contains(ran.Stdout, "FAILED") {
			t.Errorf("with a newer %s, %s exited %d: %s", file, command, ran.Exit, ran.Stdout)
		}
	}
}

func TestSettingsOfTheFirstReleaseOpen(t *testing.T) {
	for text, open := range map[string]func(string) error{
		"version = 1\ntrunk = \"main\"\nmax_runs = 20\nmax_usd = 10.0\n[models]\nbuilder = [\"codex\"]\nreviewer = [\"codex\"]\nvizier = [\"codex\"]\nauditor = []\n": func(text string) error {
			_, err := charter.Parse([]byte(text))
			return err
		},
		"version = 1\n[[pin]]\nname = \"a\"\nguards = \"b\"\ncheck = \"true\"\npaths = [\"c\"]\n[[pin.mutant]]\npath = \"c\"\nold = \"1\"\nnew = \"2\"\n": func(text string) error {
			_, err := pins.Parse([]byte(text))
			return err
		},
		`{"version": 1, "digest": "sha256:00", "go": "go1.26.0", "platform": "linux/amd64"}`: func(text string) error {
			dir := t.TempDir()
			testkit.WriteFiles(t, dir, map[string]string{seal.FileName: text})
			_, err := seal.Read(filepath.Join(dir, seal.FileName))
			return err
		},
	} {
		if first, newer := open(text), open(strings.Replace(text, "1", "2", 1)); first != nil || !errors.As(newer, new(*record.NewerError)) {
			t.Errorf("%s\nopens with %v, and a newer one with %v", text, first, newer)
		}
	}
}

func TestRulesApplyHoweverTheirFileIsSaved(t *testing.T) {
	m := testkit.NewMachine(t)
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.Join([]string{"\ufeff```bailiff-conditions", "no-write: tests/**", "```", ""}, end)
		m.Bailiff(m.Repo(map[string]string{"CLAUDE.md": text}), "rules").Want(0).Says("These apply", "no-write: tests/**")
	}
}

// The fixture has a line of each kind with every field set, so none can be renamed, retyped or dropped.
func TestEveryFieldOfEveryLineIsStillRead(t *testing.T) {
	for raw := range bytes.Lines(read(t, "testdata/lines-v1.jsonl")) {
		line, err := record.Parse(bytes.TrimSpace(raw))
		testkit.Must(t, err)
		i := slices.IndexFunc(entry.Bodies(), func(b entry.Body) bool { return b.Kind() == line.Kind })
		if i < 0 {
			t.Fatalf("lines of kind %s are no longer read", line.Kind)
		}
		strict := json.NewDecoder(bytes.NewReader(line.Body))
		strict.DisallowUnknownFields()
		if err := strict.Decode(reflect.New(reflect.TypeOf(entry.Bodies()[i])).Interface()); err != nil {
			t.Errorf("%s: %v", line.Kind, err)
		}
	}
}

func TestTheSpecificationListsEveryKind(t *testing.T) {
	_, table, _ := strings.Cut(string(read(t, filepath.Join(testkit.Root(), "docs", "reference", "record.md"))), "### Kinds")
	table, _, _ = strings.Cut(table, "\n## ")
	var listed, kinds []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(table, -1) {
		listed = append(listed, strings.Split(row[1], "`, `")...)
	}
	for _, body := range entry.Bodies() {
		kinds = append(kinds, body.Kind())
	}
	slices.Sort(listed)
	slices.Sort(kinds)
	if !slices.Equal(listed, kinds) {
		t.Errorf("docs/reference/record.md lists %v\n and the kinds are %v", listed, kinds)
	}
}
