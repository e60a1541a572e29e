package home

import (
	"strings"
	"testing"
)

func TestAMistakeInTheSettingsIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[undo]\nsave = 'false'":                        `c:2: "save" must be true or false`,
		"[undo]\nsave = False":                          `c:2: the value of "save" cannot be read`,
		"[undo]\nsave = no":                             "a switch is true or false",
		"[undo]\nmax_mb = '2GB'":                        `"max_mb" must be a whole number`,
		"[undo]\nsave\u00a0= false":                     "no-break space",
		"[undo]\nkeep_days = 0":                         "1 or more",
		"[undo]\nmax_mb = -1":                           "1 or more",
		"[undo]\nkeep-days = 3":                         `c:2: there is no setting "undo.keep-days"`,
		"[protections]\noff = 'data'":                   `"off" must be a list`,
		"[protections]\noff = [“data”]":                 "curly quotes",
		"[protections]\noff = ['Data']":                 `no protection "Data"`,
		"[[protections.project]]\npath = \"C:\\Users\"": "single quotes",
		"[[protections.project]]\npath = '~/src/*'":     "one folder",
		"[[wall.tool]]\nruns = 'line'":                  "number 1 has no name",
	} {
		c, err := ParseConfig("c", text)
		if err == nil || !strings.Contains(err.Error(), want) || len(c.Protections.Off) > 0 {
			t.Errorf("%q gives %v, and switches off %q; want %q", text, err, c.Protections.Off, want)
		}
	}
}
