package formats_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/pins"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/record"
)

// Whatever a chain's file holds, a line can be added to it, and a sound chain stays sound.
func FuzzChain(f *testing.F) {
	lines := read(f, "testdata/lines-v1.jsonl")
	f.Add(lines[:700])
	for line := range bytes.Lines(lines) {
		f.Add(line)
	}
	path := filepath.Join(f.TempDir(), "chain")
	f.Fuzz(func(t *testing.T, data []byte) {
		for raw := range record.Lines(bytes.NewReader(data)) {
			if line, err := record.Parse(raw); err == nil {
				entry.Summary(line)
				entry.LodgedBy(line)
			}
		}
		_, before := record.Verify(bytes.NewReader(data))
		testkit.Must(t, os.WriteFile(path, data, 0o600))
		chain, err := os.OpenFile(path, os.O_RDWR, 0)
		testkit.Must(t, err)
		defer chain.Close()
		_, err = record.Append(chain, time.Now(), record.Draft{Kind: "x", Body: []byte("{}")})
		if _, after := record.Verify(bytes.NewReader(read(t, path))); (before == nil) != (err == nil && after == nil) {
			t.Errorf("before: %v; adding: %v; after: %v", before, err, after)
		}
	})
}

func FuzzBundle(f *testing.F) {
	var sound record.Bundle
	testkit.Must(f, json.Unmarshal(read(f, "testdata/bundle-v1.json"), &sound))
	f.Add(read(f, "testdata/bundle-v1.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var b record.Bundle
		_ = json.Unmarshal(data, &b)
		if _, _, err := b.Verify(sound.CourtKey); err == nil {
			for _, p := range b.Lines {
				if p.Line != sound.Lines[0].Line && p.Line != sound.Lines[1].Line {
					t.Errorf("proved %s", p.Line)
				}
			}
		}
	})
}

func FuzzCache(f *testing.F) {
	f.Add([]byte("\x07watch 1\x01\x05\x01a\x01b\x01c\x01d"))
	path := filepath.Join(f.TempDir(), "cache")
	f.Fuzz(func(t *testing.T, data []byte) {
		testkit.Must(t, os.WriteFile(path, data, 0o600))
		files.LoadCache(path)
		testkit.Must(t, files.SaveCache(path, data))
		if got, ok := files.LoadCache(path); !ok || !bytes.Equal(got, data) {
			t.Errorf("loaded %q", got)
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add("version = 1\n[wall]\nobserve = true\n[runner]\nmanual = true\n")
	f.Add(string(read(f, filepath.Join(testkit.Root(), pins.FileName))))
	f.Add("version = 1\n[[pin]]\nname = \"a\"\n[[pin.mutant]]\npath = \"../b\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := home.ParseConfig("config.toml", text); err != nil && !strings.HasPrefix(err.Error(), "config.toml") {
			t.Errorf("the file is not named: %v", err)
		}
		_, _ = pins.Parse([]byte(text))
		_, _ = charter.Parse([]byte(text))
	})
}

func FuzzPermissions(f *testing.F) {
	signed := rule.Permissions{Accept: true, SignOff: rule.SignOff("Ann", time.Unix(0, 0))}
	f.Add(rule.AddPermissions("# Notes\n", signed))
	f.Add("in example.com/acme/* shadow no-write: tests/**")
	f.Fuzz(func(t *testing.T, text string) {
		_ = rule.CheckCompanyLine(text)
		rule.ReadPermissions("CLAUDE.md", rule.AddPermissions(text, signed))
		if rest, _ := rule.RemovePermissions(text); len(rest) > len(text) {
			t.Errorf("removing left %q", rest)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch\n")
	f.Add("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-x\n+y\n")
	f.Fuzz(func(t *testing.T, text string) {
		if effects := shell.Analyze("git apply <<'EOF'\n"+text+"\nEOF", shell.Options{Dir: "/app", FS: shell.NoDisk{}}); len(effects.Writes) > len(text) {
			t.Errorf("%d writes", len(effects.Writes))
		}
	})
}

func FuzzRefsAndRequests(f *testing.F) {
	f.Add("codex:01a2/helper:end")
	f.Add(entry.RequestPrefix + `{"verb":"report","args":{}}` + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		if id, ok := home.ParseRef(text); ok && (!strings.HasPrefix(text, id.String()) || strings.ContainsAny(id.String(), `./\`)) {
			t.Errorf("the session is %q", id)
		}
		if found := entry.Requests(text); len(found) > strings.Count(text, entry.RequestPrefix) {
			t.Errorf("found %v", found)
		}
	})
}
