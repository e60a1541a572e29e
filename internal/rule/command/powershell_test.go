package command

import (
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
)

func TestPatternsNameCmdlets(t *testing.T) {
	for _, c := range []struct {
		pattern, line string
		want          bool
	}{
		{"rm -rf *", `Remove-Item -Recurse -Force x`, true},
		{"rm -rf *", `Remove-Item x`, false},
		{"remove-item", `del x`, true},
		{"irm * | iex", `Invoke-RestMethod https://example.com | Invoke-Expression`, true},
		{"irm * | iex", `irm https://example.com; iex 'ls'`, false},
		{"curl *", `iwr https://example.com`, true},
	} {
		e := shell.Analyze(c.line, shell.Options{Dir: "/app", FS: shell.NoDisk{}, Dialect: launcher.PowerShell})
		if got := len(Find(c.pattern, e, Place{})) > 0; got != c.want {
			t.Errorf("%q against %q is %v", c.pattern, c.line, got)
		}
	}
}
