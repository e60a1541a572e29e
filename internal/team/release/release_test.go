package release

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"

	"bailiff/record"
)

// first is a manifest's text as the first release wrote it.
var first = `{"format": 1, "version": "1.2.0", "files": [
{"platform": "linux-amd64", "program": "bailiff", "size": 3, "sha256": "` + strings.Repeat("a", 64) + `"},
{"platform": "linux-amd64", "program": "bailiff-hook", "size": 2, "sha256": "` + strings.Repeat("b", 64) + `"}]}
`

func open(t *testing.T, text string) (Manifest, error) {
	private, public, err := note.GenerateKey(strings.NewReader(first), "test")
	signer, signerErr := note.NewSigner(private)
	if err = errors.Join(err, signerErr); err != nil {
		t.Fatal(err)
	}
	signed, _ := note.Sign(&note.Note{Text: text}, signer)
	return Open(signed, public)
}

func TestOpen(t *testing.T) {
	if m, err := open(t, first); err != nil || m.Version != "1.2.0" || len(m.For("linux-amd64")) != 2 {
		t.Fatalf("%+v, %v", m, err)
	}
	if _, err := open(t, strings.Replace(first, `"format": 1`, `"format": 2`, 1)); !errors.As(err, new(*record.NewerError)) {
		t.Errorf("a newer format: %v", err)
	}
	for _, change := range [][2]string{{"1.2.0", "../1"}, {"1.2.0", "1.2"}, {"linux-amd64", "linux-$(id)"}, {`"bailiff-hook"`, `"bailiff"`}, {`"size": 3`, `"size": -1`}} {
		if _, err := open(t, strings.ReplaceAll(first, change[0], change[1])); err == nil {
			t.Errorf("it opened with %s", change[1])
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(first)
	f.Fuzz(func(t *testing.T, text string) {
		m, _ := open(t, text)
		for _, file := range m.Files {
			if name := m.Version + file.Platform + file.Name(); strings.ContainsAny(name, "/\\ $'\n") {
				t.Errorf("it let %q through", name)
			}
		}
	})
}
