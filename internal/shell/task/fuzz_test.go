package task

import (
	"slices"
	"testing"
	"time"
)

// oneFile is a folder in which every file has the same text.
type oneFile struct {
	text  string
	spent int
}

func (h *oneFile) Spend(units int) bool            { h.spent += units; return h.spent < 20_000 }
func (h *oneFile) Script(string) (string, bool)    { return h.text, true }
func (*oneFile) Modified(string) (time.Time, bool) { return time.Time{}, false }
func (*oneFile) Glob(string) []string              { return nil }
func (*oneFile) Variable(string) (string, bool)    { return "", false }

// Reading ends, although files include themselves and tasks need one another, and gives the same plan each time.
func FuzzTasks(f *testing.F) {
	f.Add("X = $(X) $(subst a,b,$@)\ninclude a\na: b\n\t-rm $(X)\nb: a\nifeq ($(X),)\n%.o: %.c\nendif\n")
	f.Add("x := 'y'\nalias b := a\na p='1' *q: b\n    rm {{x}} {{p}}\n")
	f.Add("vars:\n  X: y\ntasks:\n  a:\n    deps: [a]\n    cmds:\n      - task: a\n      - rm {{.X}}\n")
	f.Add("[tasks]\na = ['b', {cmd = 'rm x'}]\nb = {ref = 'a'}\n")
	f.Add(`{"scripts": {"prea": "rm x", "a": "npm run a"}, "workspaces": ["p/*"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		read := func() []string {
			goals := []string{"a"}
			return slices.Concat(Make(&oneFile{text: text}, "f", goals, false).Lines, Just(&oneFile{text: text}, "f", goals).Lines,
				Taskfile(&oneFile{text: text}, "f", goals, nil).Lines, TOML("poe", text, "tasks", goals),
				WorkspacePatterns(ParseManifest(text), text), []string{ParseManifest(text).Run("a", nil, true)})
		}
		if first, second := read(), read(); !slices.Equal(first, second) {
			t.Errorf("%q, and then %q", first, second)
		}
	})
}
