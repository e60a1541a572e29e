package procedure

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"bailiff/record"
)

func TestTheClerkSignsOnlyItsOwnSteps(t *testing.T) {
	s, root := newSuit(Deny), t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "c.md"), []byte(s.complaint.Text()), 0o600); err != nil {
		t.Fatal(err)
	}
	opening := func(change func(*Opening)) Opening {
		o := s.opening()
		change(&o)
		return o
	}
	filing := func(text string) Move {
		return Move{Act: File, File: "c.md", Paper: &Paper{Filing: &Filing{Complaint: text}}}
	}
	steps := StepsPath("m-1")
	for name, c := range map[string]struct {
		path  string
		body  any
		signs bool
	}{
		"a complaint":        {MattersPath, s.opening(), true},
		"another hash":       {MattersPath, opening(func(o *Opening) { o.SHA256 = record.Sum(nil) }), false},
		"outside the root":   {MattersPath, opening(func(o *Opening) { o.File = filepath.Join("..", filepath.Base(root), "c.md") }), false},
		"a claim":            {MattersPath, opening(func(o *Opening) { o.Kind = KindClaim }), false},
		"a filing":           {steps, filing(s.complaint.Text()), true},
		"another filing":     {steps, filing("1. Something else."), false},
		"a reply":            {steps, Move{Act: Reply}, true},
		"a defence":          {steps, Move{Act: Defend}, false},
		"a judgment":         {steps, Move{Act: Decide}, false},
		"a reply that opens": {MattersPath, Move{Act: Reply}, false},
	} {
		body, _ := json.Marshal(c.body)
		if err := ClerkMaySign(root, "POST", c.path, body); (err == nil) != c.signs {
			t.Errorf("%s: %v", name, err)
		}
	}
	if !errors.Is(ClerkMaySign(root, "POST", InboxPath, []byte("{}")), ErrNotAMatter) {
		t.Error("an inbox is taken for a step")
	}
}
