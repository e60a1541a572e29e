package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// build runs a script in a new repository, and returns it with what the script printed.
func build(t testing.TB, script string) (Repo, string) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	cmd := exec.Command("bash", "-ec", `mkdir r; cd r; git init -qb main; git config user.name A; git config user.email a@example.com
		mkdir -p src/deep; for f in a src/b src/deep/c 'src/deep/c d'; do echo 1 > "$f"; done; git add -A; git commit -qm one; `+script)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	r, ok := Find(filepath.Join(dir, "r", "src"))
	if err != nil || !ok {
		t.Fatalf("%s: %v", script, err)
	}
	return r, strings.TrimSpace(string(out))
}

func TestReferences(t *testing.T) {
	r, head := build(t, "git branch a/b; git pack-refs --all; git worktree add -qb topic ../w; git rev-parse HEAD")
	linked, _ := Find(filepath.Join(r.Root, "..", "w"))
	root, err := linked.RootCommit()
	if r.Head() != head || linked.Head() != head || root != head || err != nil || linked.Branch() != "topic" || r.DefaultBranch("origin") != "main" {
		t.Errorf("heads %q, %q, root %q (%v), want %q", r.Head(), linked.Head(), root, err, head)
	}
	if !slices.Equal(r.Branches(), []string{"a/b", "main", "topic"}) || !slices.Equal(linked.Worktrees(), []string{r.Root, linked.Root}) {
		t.Errorf("branches %q, work trees %q", r.Branches(), linked.Worktrees())
	}
}

func TestIndex(t *testing.T) {
	for _, version := range []string{"2", "3", "4"} {
		r, want := build(t, "touch new; git add -N new; git update-index --index-version "+version+"; echo 2 > a; touch -t 200001010000 src/b; rm src/deep/c; git ls-files")
		index, err := r.Index()
		var names, modified []string
		for _, e := range index {
			names = append(names, e.Path)
			if e.Path != "new" && r.Modified(e) {
				modified = append(modified, e.Path)
			}
		}
		if err != nil || strings.Join(names, "\n") != want || !slices.Equal(modified, []string{"a", "src/deep/c"}) {
			t.Errorf("version %s: %q, modified %q, %v", version, names, modified, err)
		}
	}
}

func TestConfigAgreesWithGit(t *testing.T) {
	r, want := build(t, `printf '[Alias]\r\n\tp = "!git push; x" # c\r\n[include]\npath=more\n[branch "Up"] merge = a\\\n b\n[core]\nflag = a\\"b\n' >> .git/config
		printf '[url "git@example.com:"]\ninsteadOf = ex:\n[remote "origin"]\nurl = ex:acme/app.git\n' > .git/more; git config --local --includes --list`)
	var got []string
	for _, s := range r.Config("") {
		got = append(got, s.Key+"="+s.Value)
	}
	if place := r.Config("").Place("origin"); strings.Join(got, "\n") != want || place != "example.com/acme/app" {
		t.Errorf("got %q at %s, want %q", got, place, want)
	}
	if got := Place("https://user:secret@Example.com:8443/acme/app.git/"); got != "example.com/acme/app" {
		t.Error(got)
	}
}

func TestIgnoreAgreesWithGit(t *testing.T) {
	const names = "x.log keep.log src/x.log src/keep.log top src/top build/x src/build/y out/a out/keep src/z z"
	r, want := build(t, `printf '*.log\n!keep.log\n/top\nbuild/\nout/**\n!out/keep\n' > .gitignore; printf 'z\n!x.log\n' > src/.gitignore; git check-ignore `+names)
	got := slices.DeleteFunc(strings.Fields(names), func(name string) bool { return !r.Ignore().Match(name) })
	if strings.Join(got, "\n") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
