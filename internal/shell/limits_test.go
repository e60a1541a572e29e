//go:build unix

package shell

import (
	"os"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
)

// hostile returns lines that are built to take long. Each ends in a push, which
// must be found unless the line is reported as unread.
func hostile(t testing.TB) (project, map[string]string) {
	p := newProject(t)
	p.bash("mkfifo pipe.sh; ln -s loop1 loop2; ln -s loop2 loop1; echo 'sh self.sh; sh self.sh; sh self.sh' > self.sh; printf 'a:\\n\\tmake a; make a\\n' > Makefile")
	n := strings.Repeat
	lines := map[string]string{
		"substitutions": n("$(", 40_000) + n(")", 40_000),
		"brackets":      n("( ", 1_000_000),
		"arithmetic":    "echo $((" + n("1+", 60_000) + "1))",
		"list":          n("a && ", 25_000) + "a",
		"braces":        "touch " + n("{a,b}", 30) + " {1..999999999} " + n("{a,", 5000) + n("}", 5000),
		"loops":         n("for i in {1..99}; do ", 9) + "touch $i" + n("; done", 9),
		"doubling":      "x=aaaaaaaa; " + n("x=$x$x; ", 60) + "echo $x",
		"fork":          "f() { f | f & }; f",
		"links":         "echo > loop1/x; cat loop1; sh loop1",
		"fifo":          "sh pipe.sh; ./pipe.sh; source pipe.sh",
		"self":          "sh self.sh; make",
		"heredoc":       "cat > big <<'EOF'\n" + n("a line of text, git push\n", 420_000) + "EOF\ntrue",
		"open-heredoc":  "cat > big <<EOF\n" + n("a line of text $HOME\n", 500_000) + "EOF\ntrue",
		"python":        "python3 -c '" + n("f([", 40_000) + "'",
		"copies":        "cp README.md c0; " + n("cat c0 c0 >> c0; ", 1000) + "true",
		"quotes":        "x=$(cat README.md); " + n("x=$x$(echo $x $x); ", 2000) + "echo $x",
		"reads":         "cat " + n("README.md ", 5000) + n("| grep a ", 2000),
		"globs":         "ls " + n("/*/..", 12),
	}
	for name := range lines {
		lines[name] += "\ngit push"
	}
	return p, lines
}

func TestHostileLines(t *testing.T) {
	p, lines := hostile(t)
	for name, line := range lines {
		e := p.analyzeFor(launcher.UnknownShell, line)
		if unread := listed("substitutions brackets list", name); unread != (e.Limit != "") || !unread && len(e.Publishes) != 1 {
			t.Errorf("%s: limit %q, %d publishes", name, e.Limit, len(e.Publishes))
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	p, lines := hostile(b)
	for name, line := range lines {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.analyze(line)
			}
		})
	}
}

func FuzzAnalyze(f *testing.F) {
	data, err := os.ReadFile("../policy/testdata/spellings.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		_, command, _ := strings.Cut(line, " ")
		f.Add(command)
	}
	f.Add("a: b\n\t$(X) {{y}}\nX = 1\ntasks:\n  a:\n    - |\n      b\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n")
	f.Fuzz(func(t *testing.T, text string) {
		// The text is read as a command, and as each kind of file that we parse.
		asFiles := "for f in Makefile justfile Taskfile.yml x; do printf %s " + lex.Quote([]string{text}) +
			" > $f; done; make; just; task a; git apply x; python x; node x; ruby x; perl x; php x; awk -f x; sed -f x"
		for _, o := range []struct {
			line    string
			dialect launcher.Dialect
		}{{text, launcher.UnknownShell}, {text, launcher.PowerShell}, {asFiles, launcher.Bash}} {
			e := Analyze(o.line, Options{Dir: "/app", Home: "/home/a", FS: NoDisk{}, Dialect: o.dialect})
			if slices.ContainsFunc(e.Writes, func(w Write) bool {
				return !strings.HasPrefix(w.Path, "/") || w.Command >= len(e.Commands) || !Known(w.Path) && len(e.Opaque) == 0
			}) {
				t.Errorf("%q: %+v", o.line, e.Writes)
			}
		}
	})
}
