package setup

import (
	"errors"
	"os"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/rule"
	"bailiff/internal/sys/home"
)

const testHome = home.Home("/home/a b/.bailiff")

const theirs = `{"hooks": [{"type": "command", "command": "notify"}]}`

// asSaved are settings files as people and programs leave them.
var asSaved = []string{
	"", "\n", "{}", "{ }\n", "{\n}\n", `{"a":1}`, "\ufeff{\r\n\t\"a\": 1\r\n}\r\n",
	`{"hooks":{},"permissions":{"allow":[ ]}}`,
	"{\n    \"hooks\": {\n        \"SessionStart\": [\n            " + theirs + "\n        ],\n        \"Other\": []\n    },\n    \"z\": \"é\"\n}",
	"// mine\n{\n  /* a */ \"a\": 1 // why\n  // \"b\": 2\n} // end", "// nothing yet",
	"{\"hooks\": {\"SessionStart\": [ // none\n]}}",
}

// roundTrip checks all that must hold of wiring a file that the launcher can read.
func roundTrip(t *testing.T, spec *launcher.Spec, before string) {
	after, err := wire(testHome, spec, before)
	if err != nil {
		return
	}
	readable := strings.TrimPrefix(after, bom)
	if why := spec.Unwired(readable, testHome.Bin(home.HookProgram)); why != spec.SwitchesOff(spec.HooksFile, readable) {
		t.Fatalf("%s: %s:\n%s", spec.Name, why, after)
	}
	if again, err := wire(testHome, spec, after); err != nil || again != after {
		t.Fatalf("%s: wiring twice changes it (%v):\n%s", spec.Name, err, again)
	}
	if restored, ok := newUndo(before, after, false).apply(after); !strings.Contains(before, "bailiff") && (!ok || restored != before) {
		t.Fatalf("%s: %q is restored as %q", spec.Name, before, restored)
	}
	stripped, err := unwire(testHome, spec, after)
	if _, parseErr := spec.Parse(strings.TrimPrefix(stripped, bom)); err != nil || parseErr != nil || strings.Count(stripped, "bailiff") > strings.Count(before, "bailiff") {
		t.Fatalf("%s: %q is stripped to %q (%v, %v)", spec.Name, before, stripped, err, parseErr)
	}
}

func FuzzWire(f *testing.F) {
	for _, text := range asSaved {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range adapters.All {
			roundTrip(t, spec, text)
		}
	})
}

func TestWireKeepsWhatIsTheirs(t *testing.T) {
	for _, before := range asSaved {
		after, err := wire(testHome, gemini.Spec, before)
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		if i := strings.Index(after, theirs); i > strings.Index(after, "gemini SessionStart") {
			t.Errorf("ours is not last:\n%s", after)
		}
		if strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
			t.Errorf("line ends are mixed: %q", after)
		}
		// Even with no note of what was added, every word of theirs stays.
		stripped, _ := unwire(testHome, gemini.Spec, after)
		for _, word := range []string{"notify", "Other", "// mine", "/* a */ \"a\": 1 // why\n", "// \"b\": 2", "// end", "// none", "// nothing", bom} {
			if strings.Contains(before, word) && !strings.Contains(stripped, word) {
				t.Errorf("%q is lost from %q", word, stripped)
			}
		}
	}
}

func TestWireReplacesAnotherHomesHooks(t *testing.T) {
	spec := claude.Spec
	moved, _ := wire("/Users/old/.bailiff", spec, "")
	if left, _ := unwire(testHome, spec, moved); left != moved {
		t.Errorf("uninstall touched another install's hooks:\n%s", left)
	}
	if after, _ := wire(testHome, spec, moved); strings.Contains(after, "/Users/old/.bailiff/bin/bailiff-hook") {
		t.Errorf("a hook whose program is gone would stop every call:\n%s", after)
	}
}

func TestUTF16IsNamed(t *testing.T) {
	for _, e := range edits(testHome, claude.Spec.Profile("/p"), rule.Permissions{Accept: true}) {
		if _, err := e.add("\xff\xfe{\x00}\x00"); !errors.Is(err, errUTF16) {
			t.Errorf("%s: %v", e.path, err)
		}
	}
}

func TestSetObserve(t *testing.T) {
	for _, c := range []struct {
		text string
		on   bool
		want string
	}{
		{"", false, ""},
		{"", true, "[wall]\nobserve = true\n"},
		{"# mine\r\n[wall] # here\r\n# observe = false\r\n", true, "# mine\r\n[wall] # here\r\nobserve = true\r\n# observe = false\r\n"},
		{"[wall]\nobserve=true # for now\n", false, "[wall]\nobserve=false # for now\n"},
		{"wall = { observe = false }", true, "wall = { observe = true }"},
		{"version = 1", true, "version = 1\n[wall]\nobserve = true\n"},
	} {
		if got, err := setObserve(c.text, c.on); err != nil || got != c.want {
			t.Errorf("%q: %q, %v", c.text, got, err)
		}
	}
	if _, err := setObserve("[wall", true); err == nil {
		t.Error("a broken file was edited")
	}
}

// The manifest in testdata was written by the first release.
func TestManifestStaysReadable(t *testing.T) {
	m, err := loadManifest("testdata")
	if err != nil {
		t.Fatal(err)
	}
	if text, ok := m.Files["/home/dev/.claude/CLAUDE.md"].apply("mine\nours\n"); !ok || text != "mine\n" || m.since(m.Profiles[0].Profile).Year() != 2027 {
		t.Errorf("%q from %+v", text, m)
	}
	h := home.Home(t.TempDir())
	if err := os.WriteFile(h.Path(manifestFile), []byte(`{"version":2,"files":[]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := loadManifest(h); err == nil {
		t.Error("a newer manifest was read")
	}
}
