package tree_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/internal/tree/treetest"
)

func look(t *testing.T, p *treetest.Project) tree.State {
	t.Helper()
	state, err := p.Store().Look(p.Root)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func describe(t *testing.T, s *tree.Store, before, after tree.State) string {
	t.Helper()
	changes, err := s.Diff(before, after)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, c := range changes {
		words = append(words, c.How()+" "+c.Name)
	}
	return strings.Join(words, ", ")
}

func TestTheIDIsGitsTreeOfTheFiles(t *testing.T) {
	for _, start := range []string{"git init -q", "git init -q --object-format=sha256", "git init -q && git config core.autocrlf true"} {
		p := treetest.New(t, start+`
			mkdir -p a/b a.b empty; echo 1 > a/b/c; echo 2 > a.b/d; printf 'x\r\ny\r\n' > a-b; ln -s a link; echo .env > .gitignore
			mkdir -p ~/.config/git; echo .DS_Store > ~/.config/git/ignore`)
		for _, step := range []string{
			"true", "git add -A; git commit -qm one", "echo 3 > a/b/c", "chmod +x a-b", "echo s > .env; echo s > a/.DS_Store", "git stash -q", "git stash pop -q",
			"git add -f .env", "git rm -q --cached .env", "rm -r a; echo file > a", "echo a.b > .gitignore", "git rm -qr --cached a.b", "git update-index --index-version 4",
		} {
			p.Run(step)
			want := p.Run(`cp -p .git/index ../index 2>/dev/null; export GIT_INDEX_FILE=$PWD/../index; git add -A 2>/dev/null; git write-tree`)
			if got := look(t, p).ID; got != want {
				t.Fatalf("%s, after %q: the id is %s, and git's is %s", start, step, got, want)
			}
		}
	}
}

func TestStatesOfCommitsAndOfOtherWorktrees(t *testing.T) {
	p := treetest.New(t, `git init -q; mkdir src; echo 1 > src/a; echo 1 > b; git init -q ../lib; (cd ../lib; echo l > l; git add .; git commit -qm l)
		git -c protocol.file.allow=always submodule -q add ../lib lib; git add .; git commit -qm one; git worktree add -q inner`)
	s, clean := p.Store(), look(t, p)
	head, err := s.Commit(p.Root, "HEAD")
	if err != nil || head.ID != clean.ID {
		t.Fatalf("HEAD is %s and the clean tree %s: %v", head.ID, clean.ID, err)
	}
	p.Run("echo 2 > src/a; git add src/a; echo 3 > src/a; echo 2 > b; echo n > new; echo m > lib/l")
	now := look(t, p)
	staged, _ := s.Staged(p.Root)
	named, _ := s.Find(now.Top, filepath.Join(p.Root, "b"))
	carried, _ := s.With(staged, []tree.File{named})
	again, err := p.Store().State(filepath.Join(p.Root, "inner"), clean.ID)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		before, after tree.State
		want          string
	}{
		{again, now, "modified b, modified lib/l, created new, modified src/a"},
		{head, staged, "modified src/a"},
		{carried, now, "modified lib/l, created new, modified src/a"},
	} {
		if got := describe(t, s, c.before, c.after); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	p.Run("rm -r src b lib")
	changes, _ := s.Diff(head, now)
	var texts []string
	for _, c := range changes {
		for _, side := range s.ReadAll([]tree.File{c.Before, c.After}) {
			texts = append(texts, fmt.Sprint(strings.TrimSpace(string(side.Data)), side.Err))
		}
	}
	if got := strings.ReplaceAll(strings.Join(texts, " "), "<nil>", ""); got != "1 2 l m  n 1 3" {
		t.Errorf("the contents are %q", got)
	}
	if bare, err := tree.Open("", home.UndoConfig{}).Commit(p.Root, "HEAD"); err != nil || bare.ID == "" {
		t.Errorf("with no home: %v", err)
	}
}

func TestCleanFilesAreNotCopiedAndNothingIsWrittenToTheProject(t *testing.T) {
	p := treetest.New(t, `git init -q; echo tracked-text > a; git add .; git commit -qm one; echo loose-text > b; mkdir -p node_modules/x; echo module-text > node_modules/x/i.js`)
	const listing = "find . -type f | sort | xargs cksum"
	before := p.Run(listing)
	look(t, p)
	if got := p.Run("cat ~/.bailiff/saved/objects/* | grep -ao '[a-z]*-text'"); got != "loose-text" {
		t.Errorf("the store holds %q", got)
	}
	if p.Run(listing) != before {
		t.Error("the project changed")
	}
	if got := p.Run("find ~/.bailiff/saved -perm /077"); got != "" && os.PathSeparator == '/' {
		t.Errorf("others can read %s", got)
	}
	p.Run("git rm -q --cached a")
	look(t, p)
	if got := p.Run("cat ~/.bailiff/saved/objects/* | grep -ac tracked-text"); got != "1" {
		t.Error("a file that git let go of is not saved")
	}
}

func TestWhatIsTooBigIsLeftOutAndNamed(t *testing.T) {
	p := treetest.New(t, `git init -q; echo data > .gitignore; mkdir data; (cd data; seq 2100 | xargs touch); truncate -s 10G huge; echo x > small`)
	var gaps []string
	for _, gap := range look(t, p).Gaps {
		if !gap.Why.Expected() {
			gaps = append(gaps, filepath.Base(gap.Path)+": "+gap.Why.String())
		}
	}
	if got := strings.Join(gaps, ", "); got != "huge: too large, data: too many files" {
		t.Errorf("the gaps are %q", got)
	}
	s := p.Store()
	if _, err := s.Look(s.Home.User()); !errors.Is(err, tree.ErrTooWide) {
		t.Errorf("a look at the home folder: %v", err)
	}
	p.Run("mkdir -p node_modules/x; echo x > node_modules/x/i.js")
	for name, want := range map[string]tree.Weight{
		"huge": {Files: 1, Bytes: 10 << 30, TooBig: true, Why: tree.TooLarge}, "small": {Files: 1, Bytes: 2}, "data": {Files: 2100}, "node_modules": {}, "node_modules/x": {}, "none": {},
	} {
		if got := s.Weigh(filepath.Join(p.Root, name)); got != want {
			t.Errorf("%s weighs %+v, want %+v", name, got, want)
		}
	}
}

func TestADamagedCopyIsDetected(t *testing.T) {
	p := treetest.New(t, "echo precious > a")
	s, state := p.Store(), look(t, p)
	file, _ := s.Find(state.Top, filepath.Join(p.Root, "a"))
	p.Run("rm a; echo precioux > ~/.bailiff/saved/objects/" + file.Content.String())
	if _, err := s.Read(file); !errors.Is(err, tree.ErrDamaged) {
		t.Errorf("got %v", err)
	}
	p.Run("echo precious > b")
	look(t, p)
	p.Run("rm b")
	if data, err := s.Read(file); string(data) != "precious\n" {
		t.Errorf("saving the same content again did not mend the copy: %v", err)
	}
}
