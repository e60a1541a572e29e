package undo_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"bailiff/internal/tree/undo"
)

const (
	someFiles = `mkdir -p src/deep 'a b' ../outside/in; echo out > ../outside/kept; echo in > ../outside/in/a
		for f in a b src/a src/b src/deep/a 'a b/a' ./-dash 'é "q" *' $'new\nline' $'bad\xff'; do printf '%s\nline\n' "$f" > "$f"; done
		printf '\0\1\r\n' > c.bin; printf 'mixed\r\nends\n' > src/mixed; chmod +x b; ln -s src/a link; ln -s ../outside out; printf '.env\n*.db\n' > .gitignore
		`
	committed = "git init -q; " + someFiles + "git add -A; git commit -qm one; "
	checkout  = "git ls-files -z | xargs -0 rm --; git checkout -q .; "
)

// Whatever real commands do to a tree, seen into or not, undoing the turn gives the same bytes, modes and links, and undoing that gives back the rest.
func TestUndoGivesIdenticalBytes(t *testing.T) {
	rounds, _ := strconv.Atoi(os.Getenv("BAILIFF_TEST_ROUNDS"))
	for i, flavour := range [][2]string{
		{"plain", committed},
		{"no git", someFiles},
		{"CRLF", committed + "git config core.autocrlf true; " + checkout + "printf 'a\\nline\\n' > a; git add a"},
		{"CRLF by the system's setting", committed + "git ls-files -z | xargs -0 rm --; git -c core.autocrlf=true checkout -q .; " +
			"find . -path ./.git -prune -o -type f -exec touch -t 202001010000 {} +; git -c core.autocrlf=true add -u"},
		{"text=auto", "echo '* text=auto' > .gitattributes; " + committed},
		{"filters", `git config --global filter.lfs.clean 'f=$(mktemp ~/lfs.XXXX); cat > $f; h=$(cksum < $f | tr " " -); mv $f ~/$h; echo $h'
			git config --global filter.lfs.smudge 'cat ~/$(cat)'; git config --global filter.lossy.clean 'tr a-z A-Z'
			printf 'a filter=lfs\nb filter=lossy\n' > .gitattributes; ` + committed},
		{"submodule", `git init -q ../lib; (cd ../lib; mkdir deep; echo l > a; echo m > deep/a; git add .; git commit -qm l); git init -q
			git -c protocol.file.allow=always submodule -q add ../lib src; ` + committed},
		{"worktree", "mkdir ~/main; cd ~/main; " + committed + "git worktree add -q $OLDPWD; mv ../outside $OLDPWD/.."},
		{"sha256", "git init -q --object-format=sha256; " + committed},
	} {
		t.Run(flavour[0], func(t *testing.T) {
			t.Parallel()
			a := start(t, flavour[1])
			random := rand.New(rand.NewPCG(16, uint64(i)))
			changed := 0
			for round := range max(rounds, 12) {
				changed += playRound(a, random, round)
			}
			if changed < 10 {
				t.Errorf("only %d paths were put back, which shows little", changed)
			}
		})
	}
}

func playRound(a *agent, random *rand.Rand, round int) (changed int) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	path := func() string {
		return pick("a", "b", "src", "src/a", "src/b", "src/deep", "src/deep/a", "src/new", "'a b'", "'a b/a'", "./-dash", `'é "q" *'`, `$'new\nline'`, `$'bad\xff'`,
			"c.bin", "link", "out", ".env", "dev.db", "new/a", "new")
	}
	// The user's own uncommitted work.
	_, _ = a.Try(fmt.Sprintf("echo user%d >> %s; echo secret%d > .env; echo draft%d > %s; chmod 640 %s; %s", round, path(), round, round, path(), pick("a", "src/b"),
		pick("true", "true", "git add a src/b", "git add -A; git commit -qm more")))
	a.prompt("Go on.")
	before := a.disk()
	var log []string
	for range 1 + random.IntN(3) {
		p := path()
		command := pick("rm -rf "+p, "rm -rf "+p+" "+path(), "echo agent > "+p, "echo more >> "+p, "mv "+p+" "+path(), "cp -R "+p+" "+path(),
			"sed -i.bak s/line/LINE/ "+p, "rm -rf "+p+" && mkdir "+p+" && echo x > "+p+"/a", "rm -rf "+p+" && echo file > "+p, "chmod 700 "+p,
			"rm -rf "+p+" && ln -s $PWD/../outside "+p, "find . -name a -not -path './.git/*' -delete", "mkdir -p new/empty",
			"git reset -q --hard", "git clean -fdxq", "git checkout -q -- .", "git stash -uq && git stash drop -q", "git rm -qrf "+p)
		var told string
		switch seen := random.IntN(8); {
		case seen == 0:
			command = "write " + pick("a", "src/a", "new/b", "../outside/kept")
			told = a.writes(command[len("write "):], fmt.Sprintln("written", round))
		case seen < 4 && !leadsOutside(a, command):
			told = a.hides(command)
			command = "hidden: " + command
		default:
			told = a.runs(command)
		}
		log = append(log, command+" -> "+told)
	}
	after := a.disk()
	if fmt.Sprint(before) == fmt.Sprint(after) {
		return 0
	}
	plan, err := undo.Prepare(a.Store(), undo.Request{Project: a.Root, Span: undo.Turn})
	if err != nil {
		a.t.Fatal(round, log, err)
	}
	if err := plan.Apply(); err != nil {
		a.t.Fatal(err)
	}
	a.wantDisk(before, round, log, plan.Left)
	redo := a.undo(undo.Request{ID: plan.ID})
	a.wantDisk(after, "undoing the undo", round, log, redo.Left)
	a.undo(undo.Request{ID: redo.ID})
	a.wantDisk(before, "undoing that", round, log)
	return len(plan.Steps)
}

// leadsOutside reports whether a command names a link out of the project, through which only a write that is seen can be undone.
func leadsOutside(a *agent, command string) bool {
	links, _ := a.Try("find . -type l -lname '*outside*' | sed 's|^./||'; test -L link && echo link")
	for link := range strings.Lines(links) {
		if strings.Contains(command, strings.TrimSpace(link)) {
			return true
		}
	}
	return false
}
