package home

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// configAfter returns the settings once a session has seen each of the texts in turn.
func configAfter(t *testing.T, texts ...string) (c Config, err error) {
	t.Helper()
	h := Home(t.TempDir())
	for _, text := range texts {
		if err := os.WriteFile(h.Path(ConfigFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err = h.Config()
		if err := h.KeepGoodConfig(c); err != nil {
			t.Fatal(err)
		}
	}
	return c, err
}

const careful = `[undo]
save = false
keep_days = 2
max_file_mb = 1
[overlap]
strict = true
[wall]
wrappers = ["with-env"]
[[wall.tool]]
name = "mcp__box__run"
runs = "line"
[[apps.app]]
name = "Blender"
[clerk]
manual_updates = true
[runner]
manual = true
complaints_root = "~/complaints"
`

func TestNoSlipOfOneCharacterLosesASetting(t *testing.T) {
	for i := range len(careful) {
		text := careful[:i] + careful[i+1:]
		c, err := configAfter(t, careful, text, text)
		if err == nil {
			continue // it is another good file
		}
		hasTool := slices.Contains(c.Wall.Tools, Tool{Name: "mcp__box__run", Runs: "line"})
		hasApp := slices.ContainsFunc(c.Apps.Apps, func(a App) bool { return a.Name == "Blender" })
		kept := !On(c.Undo.Save) && c.Undo.KeepDays == 2 && c.Undo.MaxFileMB == 1 && c.Overlap.Strict && slices.Contains(c.Wall.Wrappers, "with-env") &&
			hasTool && hasApp && c.Clerk.ManualUpdates && c.Runner.Manual && c.Runner.ComplaintsRoot == "~/complaints"
		if !kept {
			t.Errorf("%v: the settings became %+v", err, []any{c.Undo, c.Overlap, c.Wall, c.Apps, c.Runner.ComplaintsRoot})
		}
	}
}

func TestAFirstAttemptToTurnSavingOffIsHonoured(t *testing.T) {
	for text, saves := range map[string]bool{
		"[undo]\nsave = False":                    false,
		"[undo]\nsave: no":                        false,
		"[undo]\nsave = 'false'":                  false,
		"[undo]\nsave = 0":                        false,
		"[undo\nsave = false":                     false,
		"[undo]\rsave = false\r":                  false,
		"[wall]\nsave = false":                    false,
		"[undo]\nenabled = false":                 false,
		"undo = off":                              false,
		"version = 9\n[undo]\nsave = false":       false,
		"[undo]\nsave = false\n[wall]\nobserve =": false,
		strings.Repeat("#", maxConfig+1):          false,
		"[undo]\nsave = True":                     true,
		"[undo]\n# save = false\nkeep_days = two": true,
		"[overlap]\njobs = False":                 true,
	} {
		c, err := configAfter(t, text)
		if err == nil || On(c.Undo.Save) != saves || strings.Contains(err.Error(), "Nothing is saved") == saves {
			t.Errorf("%.50q: saving is %v, with %v", text, On(c.Undo.Save), err)
		}
	}
}

func TestAMistypedCapSendsNothingToAModel(t *testing.T) {
	c, err := configAfter(t, "[runner]\ndrafting = true\ndaily-cap = 0.5")
	if err == nil || c.Runner.Drafting {
		t.Errorf("drafting is %v, with %v", c.Runner.Drafting, err)
	}
}

func TestSettingsThatWereTakenOutDoNotComeBackWithAMistake(t *testing.T) {
	const loose = "[wall]\nobserve = true\n[protections]\noff = ['data']"
	for _, texts := range [][]string{{loose, "", "[undo"}, {loose, "[wall]\nobserv = false"}} {
		c, _ := configAfter(t, texts...)
		if c.Wall.Observe || len(c.Protections.Off) > 0 {
			t.Errorf("%q gives %+v", texts, c)
		}
	}
}
