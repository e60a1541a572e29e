//go:build linux

package shell

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// generate returns a line of harmless file utilities. Every path is relative and stays inside the folder.
func generate(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	template := pick("rm P", "rm -rf P", "rmdir P", "touch P", "mkdir P", "mkdir -p P", "cp P P", "cp -r P P", "mv P P", "ln -s a/f P", "chmod u+x P", "chmod -R g+w P",
		"echo x > P", "echo x >> P", "cat P | tee P", "sed -i s/x/y/ P", "sed -i.bak s/x/y/ P", "truncate -s 0 P", "sort -o P P", "install -m 644 P P", "gzip -f P", "dd if=top of=P",
		"find P -name 'f*' -delete", "find P -type f -exec touch {} +", "find P -type f | xargs -r rm", "ls P", "cd P", "v=P", "touch \"${v:-new}\"")
	if depth > 0 {
		template = pick("C", "C; C", "C && C", "C || C", "(C); C", "{ C; } > P", "if [ -e P ]; then C; else C; fi", "for v in P P; do C; rm -f $v; done", "f() { C; }; f", "x=$(C); C")
	}
	var b strings.Builder
	for _, c := range strings.ReplaceAll(template, "-R", "-\x01") {
		switch c {
		case 'P':
			b.WriteString(pick("a", "b", "a/f", "a/g", "b/f", "a/sub", "a/sub/f", "top", "new", "b/new", "dirlink", "dirlink/f", "filelink", "a/*", "*/f", "{a,b}/f", "'with space'", "./a/", "f"))
		case 'C':
			b.WriteString(generate(r, depth-1))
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

// Every file that real bash changes was predicted, unless the line was called opaque.
func TestAgainstBash(t *testing.T) {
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
		line := generate(rand.New(rand.NewPCG(seed, 1)), int(seed%3))
		e, before := p.analyze(line), snapshot(p.root)
		if len(e.Opaque) > 0 {
			opaque++
			continue
		}
		predicted := func(file string) bool {
			return slices.ContainsFunc(e.Writes, func(w Write) bool { return w.Covers(file) })
		}
		_ = p.command(line).Run() // it may well fail
		after := snapshot(p.root)
		if err := os.RemoveAll(p.root); err != nil {
			t.Fatal(err)
		}
		for _, side := range []map[string]string{before, after} {
			for file := range side {
				if before[file] == after[file] {
					continue
				}
				changed++
				if !predicted(file) {
					t.Errorf("seed %d: %s: missed %s", seed, line, file[len(p.root):])
					before[file] = after[file]
				}
			}
		}
	}
	t.Logf("%d lines, %d opaque, %d changes", runs, opaque, changed)
	if opaque > runs/2 || changed < runs/4 {
		t.Error("too little was predicted for the test to mean much")
	}
}
