//go:build linux

package shell

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bailiff/internal/launcher"
)

// Both shells accept these, and read them differently.
var differing = []string{
	"rm **/f", "touch a/**", "rm -f **/sub/*", "v='a/f top'; touch $v", "v='a/*'; rm -f $v", "l=(P P); rm -f $l", "l=(P P P); touch ${l[1]}",
	"l=(P P); touch \"$l\"", "echo x >! P", "echo x >>! P", "v=a/sub/f; touch $v:h/n", "v=a/f; touch $v:t", "echo a | read v; touch n$v",
	"true | cd a; touch n", "rm -f $(echo 'a/*')", "echo 'n\\nm' | xargs touch",
}

var onlyZsh = []string{
	"rm -f *(.)", "touch **/*(/)", "rm -f **/g(N) top", "v='a/f top'; rm -f ${=v}", "v='a/*'; rm -f ${~v}", "v=a/f.x; touch ${v:r}.y",
	"l=(P P); rm -f $l[2]", "setopt sh_word_split; v='n m'; touch $v", "repeat 2 touch P",
}

// generate returns a line of harmless file utilities, a third of them from more. Every path is relative and stays inside the folder.
func generate(r *rand.Rand, depth int, more []string) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	template := pick("rm P", "rm -rf P", "rmdir P", "touch P", "mkdir P", "mkdir -p P", "cp P P", "cp -r P P", "mv P P", "ln -s a/f P", "chmod u+x P", "chmod -R g+w P",
		"echo x > P", "echo x >> P", "cat P | tee P", "sed -i s/x/y/ P", "sed -i.bak s/x/y/ P", "truncate -s 0 P", "sort -o P P", "install -m 644 P P", "gzip -f P", "dd if=top of=P",
		"find P -name 'f*' -delete", "find P -type f -exec touch {} +", "find P -type f | xargs -r rm", "ls P", "cd P", "v=P", "touch \"${v:-new}\"")
	if r.IntN(3) == 0 {
		template = "{ " + pick(more...) + "; }"
	}
	if depth > 0 {
		template = pick("C", "C; C", "C && C", "C || C", "(C); C", "{ C; } > P", "if [ -e P ]; then C; else C; fi", "for v in P P; do C; rm -f $v; done", "f() { C; }; f", "x=$(C); C")
	}
	var b strings.Builder
	for _, c := range strings.ReplaceAll(template, "-R", "-\x01") {
		switch c {
		case 'P':
			b.WriteString(pick("a", "b", "a/f", "a/g", "b/f", "a/sub", "a/sub/f", "top", "new", "b/new", "dirlink", "dirlink/f", "filelink", "a/*", "*/f", "{a,b}/f", "'with space'", "./a/", "f"))
		case 'C':
			b.WriteString(generate(r, depth-1, more))
		case 1:
			b.WriteByte('R')
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func snapshot(root string) map[string]string {
	state := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && d.IsDir() {
			state[path] = info.Mode().String()
		} else if err == nil {
			state[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
		}
		return nil
	})
	return state
}

// Every file that a real shell changes was predicted, unless the line was called opaque.
// That holds whether the reader is told which shell it is or not.
func TestAgainstBash(t *testing.T) { against(t, "bash", launcher.Bash, differing) }

// AgainstZsh is run by zsh_test.go, which is outside the package because it imports testkit.
func AgainstZsh(t *testing.T) { against(t, "zsh", launcher.Zsh, slices.Concat(differing, onlyZsh)) }

func against(t *testing.T, shell string, dialect launcher.Dialect, more []string) {
	t.Parallel()
	runs, _ := strconv.Atoi(os.Getenv("BAILIFF_TEST_RUNS"))
	runs = max(runs, 300)
	top, _ := filepath.EvalSymlinks(t.TempDir())
	opaque, changed := 0, 0
	for seed := range uint64(runs) {
		p := project{t, filepath.Join(top, fmt.Sprint(seed)), top}
		p.add(map[string]string{"a/f": "x\n", "a/g": "x\n", "a/sub/f": "x\n", "b/f": "x\n", "top": "x\n", "with space": "x\n"})
		if os.Symlink("a", p.root+"/dirlink") != nil || os.Symlink("b/f", p.root+"/filelink") != nil {
			t.Fatal("cannot make links")
		}
		line := generate(rand.New(rand.NewPCG(seed, 1)), int(seed%3), more)
		told, untold := p.analyzeFor(dialect, line), p.analyzeFor(launcher.UnknownShell, line)
		if len(told.Opaque) > 0 {
			opaque++
			continue
		}
		for _, name := range p.changedBy(shell, line) {
			changed++
			if !p.writesTo(told, name) || !p.writesTo(untold, name) {
				t.Errorf("seed %d: %s: missed %s", seed, line, name)
			}
		}
	}
	t.Logf("%d lines, %d opaque, %d changes", runs, opaque, changed)
	if opaque > runs/2 || changed < runs/4 {
		t.Error("too little was predicted for the test to mean much")
	}
}

// changedBy runs a line, returns the paths that it changed, and removes the project.
func (p project) changedBy(shell, line string) []string {
	before := snapshot(p.root)
	_ = p.command(shell, line).Run() // it may well fail
	after := snapshot(p.root)
	if err := os.RemoveAll(p.root); err != nil {
		p.Fatal(err)
	}
	var changed []string
	for _, file := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		if before[file] != after[file] {
			changed = append(changed, file[len(p.root):])
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
