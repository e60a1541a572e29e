package shell

import (
	"slices"
	"testing"
	"unicode/utf8"

	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
)

// No code that is given to an interpreter hides the command that follows it.
func FuzzInlineCode(f *testing.F) {
	f.Add("import os, shutil\nfrom pathlib import Path\nfor p in Path('a').glob('*'): shutil.move(f'{p}', os.path.join('b', '''c'''))")
	f.Add("const fs = require('fs'); fs.rmSync(`${process.env.HOME}/a`, {recursive: true}); /a'/.test(x) // c")
	f.Add(`open(F, ">$a"); system("rm", 'b'); File.write("#{c}", %w[d]); unlink($e . "f");`)
	f.Fuzz(func(t *testing.T, code string) {
		if len(code) > 2000 || !Known(code) || !utf8.ValidString(code) { // launchers send UTF-8
			return
		}
		for _, interpreter := range []string{"python3 -c", "node -e", "ruby -e", "perl -e", "php -r"} {
			line := interpreter + " " + lex.Quote([]string{code}) + "; touch /app/last"
			e := Analyze(line, Options{Dir: "/app", Home: "/home/a", FS: NoDisk{}, Dialect: launcher.Bash})
			if !slices.ContainsFunc(e.Writes, func(w Write) bool { return w.Path == "/app/last" }) {
				t.Errorf("%s: %+v", line, e.Writes)
			}
		}
	})
}
