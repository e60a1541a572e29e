package undo_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	hookundo "bailiff/internal/hook/undo"
	"bailiff/internal/launcher"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/undo"
)

// dirty is a repository with two commits, and the user's uncommitted work of every sort.
const dirty = `git init -q -b main; printf '.env\n*.db*\n*.log\nnode_modules\n' > .gitignore; echo one > app; echo clean text > clean; git add .
	export GIT_COMMITTER_DATE='2020-01-01 00:00'; git commit -qm one; echo two > app; git commit -qam two
	git branch spike $(git commit-tree -p HEAD -m spike HEAD^{tree}); git branch merged; echo old > app; git stash -q
	echo staged > app; git add app; echo an afternoon of work > app; echo my own ideas > notes; echo A=1 > .env; echo x > run.log
	mkdir node_modules; echo x > node_modules/x`

// oldTopic commits the user's work, and makes a branch from before the session that conflicts with it.
const oldTopic = `export GIT_COMMITTER_DATE='2020-01-01 00:00'; git commit -qam mine
	git checkout -qb topic HEAD~; echo a topic > app; git commit -qam topic; git checkout -q main`

func TestTheUserHearsOnlyWhenTheirOwnWorkIsDiscarded(t *testing.T) {
	for _, c := range []struct{ first, command, want string }{
		{"", "git reset -q --hard", "discarded app."},
		{"", "git clean -fdxq", "discarded .env, notes."},
		{"", "rm notes", "discarded notes."},
		{"", "echo something else entirely > notes", "discarded notes."},
		{"", "hidden: rm .env run.log", "discarded .env."},
		{"echo more >> app", "git checkout HEAD -- app", "discarded app."},
		{"", "git branch -qD spike", "discarded branch spike."},
		{"", "git stash drop -q", "discarded stash"},
		{"git branch -qD spike merged; git stash clear; git reset -q --hard", "git reset -q --hard HEAD~", "discarded commits of branch main."},
		{"git stash -uq", "git stash drop -q", "discarded stash"},
		{"hidden: true | git add -A; git commit -qm all", "git reset -q --hard HEAD~", "discarded commits of branch main."},
		{"echo more >> app | git add app | echo again >> app", "git reset -q --hard", "discarded app."},
		{"echo my own >> clean", "rm notes", "discarded notes."},
		{"git worktree add -q side | user: cp .env side; echo B=2 >> side/.env", "git worktree remove --force side", "discarded side/.env."},
		{"user: " + oldTopic, "git branch -qD topic", "discarded branch topic."},

		{"", "rm clean", ""},
		{"", "git rm -q clean", ""},
		{"", "echo other words > clean", ""},
		{"", "sed -i.bak s/own/good/ notes", ""},
		{"", "mv notes ideas", ""},
		{"", "rm -rf node_modules run.log", ""},
		{"", "git stash -uq", ""},
		{"", "git branch -qd merged", ""},
		{"", "git commit -qam three", ""},
		{"", "git commit -q --amend -m other", ""},
		{"echo mine > scratch", "rm scratch", ""},
		{"hidden: mkdir tmp; echo mine > tmp/a", "rm -r tmp", ""},
		{"echo mine >> clean", "git checkout -- clean", ""},
		{"echo mine >> clean | git commit -qm mine clean | echo more >> clean", "git checkout -- clean", ""},
		{"echo mine >> clean | git stash -q -- clean", "git stash drop -q", ""},
		{"git stash -uq | git stash apply -q", "git stash drop -q", ""},
		{"git commit -qam mine | git stash apply", "git checkout --ours app", ""},
		{"user: " + oldTopic + "; git merge topic", "git merge --abort", ""},
		{"user: " + oldTopic + " | git merge topic | sed -i.tmp '/^[<=>]/d' app", "git merge --abort", ""},
		{"user: " + oldTopic + " | git merge -q --squash -X theirs topic; git commit -qm squashed", "git branch -qD topic", ""},
		{"git worktree add -q side; cp .env side", "git worktree remove --force side", ""},
		{"user: cp notes notes.bak", "rm notes.bak", ""},
		{"cat notes >> clean", "rm notes", ""},
		{"user: git reset -q --hard | echo mine >> clean | hidden: true | git commit -qm mine clean", "git reset -q --hard HEAD~", ""},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			a := start(t, dirty)
			run := func(command string) string {
				if script, isHidden := strings.CutPrefix(command, "hidden: "); isHidden {
					return a.hides(script)
				}
				if script, isUsers := strings.CutPrefix(command, "user: "); isUsers {
					_, _ = a.Try(script)
					return ""
				}
				return a.runs(command)
			}
			for command := range strings.SplitSeq(c.first, " | ") {
				run(command)
			}
			if told := run(c.command); !strings.Contains(told, c.want) || (c.want == "") != (told == "") || c.want != "" && !strings.Contains(told, "bailiff undo ") {
				t.Errorf("told %q, want %q", told, c.want)
			}
		})
	}
}

func TestBranchesStashesAndTheIndexComeBack(t *testing.T) {
	const state = "git for-each-ref; git stash list --format='%H %gs'; git ls-files --stage; git status --short; git show :app"
	for _, command := range []string{
		"git reset -q --hard", "git reset -q --hard HEAD~", "git reset -q HEAD~", "git checkout -q HEAD -- app", "git branch -qD spike",
		"git branch -qf spike main~", "git stash clear", "git tag -d v1", "git rm -qf app clean",
		"git reflog expire --expire=now --all", "git checkout -q --forc main", "env - git reset -q --hard",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			a := start(t, dirty+"; git tag -a v1 -m v1")
			before, files := a.Run(state), a.disk()
			if told := a.runs(command); told == "held" {
				t.Fatal(told)
			}
			// Git lets go of what was only staged.
			a.Run("o=$(echo staged | git hash-object --stdin); git ls-files -s | grep -q $o || rm .git/objects/${o:0:2}/${o:2}")
			a.undo(undo.Request{})
			a.want(state, before)
			a.wantDisk(files)
		})
	}
}

func TestWhatWasStagedInAnAbortedRebaseComesBack(t *testing.T) {
	t.Parallel()
	a := start(t, dirty+"; "+oldTopic+"; git rebase topic || true; echo resolved > app; git add app; echo and more >> app")
	const state = "git show :app; cat app"
	before := a.Run(state)
	a.runs("git rebase --abort")
	a.undo(undo.Request{})
	a.want(state, before)
}

func TestAWorkTreeAndHEADsLogComeBack(t *testing.T) {
	t.Parallel()
	a := start(t, dirty+"; git worktree add -q ../side; cd ../side; echo new > new; git add new")
	const state = "git worktree list; git -C ../side status --short; git reflog"
	before := a.Run(state)
	a.runs("git worktree remove --force ../side")
	a.runs("git reflog delete HEAD@{0}")
	a.undo(undo.Request{Span: undo.Turn})
	a.want(state, before)
}

func TestWhatGitBroughtAndWhatWasPushedStay(t *testing.T) {
	t.Parallel()
	a := start(t, dirty+"; git commit -qam three; git switch -qc other; echo theirs > clean; git commit -qam four; git switch -q main; git init -q --bare ../far")
	a.runs("git switch -q other")
	a.runs("rm notes")
	a.runs("git push -q ../far other")
	plan := a.undo(undo.Request{Span: undo.Turn})
	a.want("cat clean notes; git branch --show-current", "theirs\nmy own ideas\nother")
	if stays := strings.Join(plan.Stays, "; "); !strings.Contains(stays, "a push") || !strings.Contains(stays, "git's move") {
		t.Errorf("it says that it cannot reverse %q", stays)
	}
}

func TestLaterChangesAreLeftUnlessForced(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.runs("echo agent > app; echo agent > notes; rm .env; echo agent > made")
	a.Run("echo mine > notes; echo mine > made")
	plan := a.undo(undo.Request{Span: undo.Turn})
	a.want("cat app notes .env made", "an afternoon of work\nmine\nA=1\nmine")
	if len(plan.Left) != 2 || plan.IsComplete() {
		t.Errorf("left %+v", plan.Left)
	}
	forced := a.undo(undo.Request{Span: undo.Turn, Force: true})
	a.want("cat notes; ls made 2>/dev/null", "my own ideas")
	a.undo(undo.Request{ID: forced.ID})
	a.want("cat notes made", "mine\nmine")

	// A change between two calls, and one between the plan and its carrying out.
	a.prompt("Again.")
	a.runs("echo first > app")
	a.Run("echo between > app")
	a.runs("echo second > app; echo second > clean")
	plan, _ = undo.Prepare(a.Store(), undo.Request{Project: a.Root, Span: undo.Turn})
	a.Run("echo meanwhile > clean")
	if err := plan.Apply(); err != nil || len(plan.Left) != 2 {
		t.Errorf("%v, left %+v", err, plan.Left)
	}
	a.want("cat app clean", "between\nmeanwhile")
}

func TestPlainUndoStepsBackPastTestRuns(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.runs("rm .env")
	a.runs("mv notes ideas")
	a.hides("echo y >> run.log; rm -r node_modules; echo new > new")
	a.undo(undo.Request{})
	a.want("ls -A | grep -v git | xargs", "app clean ideas new notes run.log")
	a.undo(undo.Request{})
	a.want("cat .env", "A=1")
	if _, err := undo.Prepare(a.Store(), undo.Request{Project: a.Root}); !errors.Is(err, undo.ErrNothing) {
		t.Errorf("a third undo: %v", err)
	}
}

func TestTwoSessionsInOneTree(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	b := join(t, a.Project, "b0b00")
	end, _ := a.begin("some-long-tool")
	a.Run("rm notes")
	b.writes("clean", "b's work\n")
	b.hides("echo more of it > from-b")
	end()
	a.undo(undo.Request{ID: a.id, Span: undo.Session})
	a.want("cat notes clean from-b", "my own ideas\nb's work\nmore of it")
	b.undo(undo.Request{ID: b.id, Span: undo.Session})
	a.want("cat notes clean; ls from-b 2>/dev/null", "my own ideas\nclean text")
}

func TestACallWhoseEndWasNotSeen(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.begin("git reset --hard && rm notes && slow-tests")
	a.Run("git reset -q --hard; rm notes; echo B=2 >> .env; echo mine > later")
	plan := a.undo(undo.Request{Span: undo.Turn})
	a.want("cat app notes .env later", "an afternoon of work\nmy own ideas\nA=1\nB=2\nmine")
	if len(plan.Left) != 2 {
		t.Errorf("left %+v", plan.Left)
	}
}

func TestADatabaseComesBackWithItsJournalOrNotAtAll(t *testing.T) {
	t.Parallel()
	a := start(t, dirty+"; echo pages > dev.db; echo log > dev.db-wal")
	a.hides("echo other > dev.db; rm dev.db-wal; echo stale > dev.db-journal")
	a.Run("echo later > dev.db-wal")
	a.undo(undo.Request{})
	a.want("cat dev.db", "other")
	a.Run("rm dev.db-wal")
	a.undo(undo.Request{})
	a.want("cat dev.db*", "pages\nlog")
}

func TestWhatALookLeavesOutIsSavedWhenACallNamesIt(t *testing.T) {
	t.Parallel()
	a := start(t, dirty+`; echo data >> .git/info/exclude; mkdir data; (cd data; seq 2001 | xargs touch); head -c 21500000 /dev/zero > big.db
		git init -q clone; (cd clone; echo theirs > a; git add a; git commit -qm a)`)
	if first, second := a.hides("true"), a.hides("true"); !strings.Contains(first, "big.db (too large), data (too many files)") || second != "" {
		t.Errorf("told %q, and then %q", first, second)
	}
	if told := a.runs("git clean -ffdxq"); told == "held" {
		t.Fatal(told)
	}
	plan := a.undo(undo.Request{})
	a.want("ls data | wc -l | xargs; wc -c < big.db | xargs; git -C clone log --format=%s; cat clone/a", "2001\n21500000\na\ntheirs")
	if len(plan.Left) != 1 || plan.Left[0].Name != "node_modules" || !plan.IsComplete() {
		t.Errorf("left %+v", plan.Left)
	}
}

func TestASessionInTheHomeFolder(t *testing.T) {
	t.Parallel()
	a := start(t, "echo thesis > ~/thesis")
	a.Root = a.Home.User()
	a = join(t, a.Project, "h0me")
	if first, second := a.hides("true"), a.hides("true"); !strings.Contains(first, "only the files that a call names") || second != "" {
		t.Errorf("told %q, and then %q", first, second)
	}
	a.want("ls ~/.bailiff/saved/objects 2>/dev/null", "")
	a.runs("rm thesis")
	a.undo(undo.Request{})
	a.want("cat thesis", "thesis")
}

func TestACallThatOnlyReadsSavesNothing(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.runs("git status && git stash list && git branch -a && git log -1 && ls | head; cat app > /dev/null")
	a.want("ls ~/.bailiff | grep saved", "")
}

func TestADamagedCopyIsNotRestored(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.runs("echo agent > notes; rm .env")
	a.Run("echo 'my own idiot' > ~/.bailiff/saved/objects/$(echo my own ideas | git hash-object --stdin)")
	plan := a.undo(undo.Request{})
	a.want("cat notes .env", "agent\nA=1")
	if len(plan.Left) != 1 || plan.Left[0].Why != tree.ErrDamaged.Error() {
		t.Errorf("left %+v", plan.Left)
	}
}

func TestALinkInAFoldersPlaceIsNotFollowed(t *testing.T) {
	t.Parallel()
	a := start(t, "mkdir docs ../elsewhere; echo mine > docs/a; echo theirs > ../elsewhere/a")
	a.runs("rm docs/a")
	a.Run("rmdir docs; ln -s ../elsewhere docs")
	if plan := a.undo(undo.Request{Force: true}); len(plan.Left) != 1 {
		t.Errorf("left %+v", plan.Left)
	}
	a.want("cat ../elsewhere/a", "theirs")
}

func TestUndoAsAPrompt(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	b := join(t, a.Project, "b0b00")
	a.runs("rm notes .env")
	for _, prompt := range []string{"bailiff undo is a nice command", "what does bailiff undo do?", "bailiff undo --dry-run", "bailiff undo --lsit"} {
		a.prompt(prompt)
		a.want("ls notes 2>/dev/null", "")
	}
	a.send(launcher.Event{Kind: launcher.Prompt, Prompt: "bailiff undo", Helper: launcher.Helper{ID: "h"}})
	if _, held := a.begin(`claude -p "bailiff undo"`); !held {
		t.Error("an agent may type the prompt itself")
	}
	if told := a.prompt("`Bailiff undo —turn -- notes`"); !strings.Contains(told.Operator, "put back notes.") || !strings.Contains(told.Context, "do not run it") {
		t.Errorf("%+v", told)
	}
	a.want("ls -A | grep 'notes\\|env'", "notes")
	if told := b.prompt("Go on."); !strings.Contains(told.Context, "put back notes") {
		t.Errorf("the other agent was told %q", told.Context)
	}
	a.want("grep -c '\"kind\":\"undo\"' ~/.bailiff/sessions/*/a11ce/chain.jsonl; grep -c 'own ideas' ~/.bailiff/sessions/*/a11ce/chain.jsonl", "1\n0")
}

func TestWhenTheSessionBegan(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	began, _ := a.Store().Look(a.Root)
	a.writes("app", "x")
	a.writes("src/new", "x")
	a.hides("echo y > clean")
	a.prompt("Go on.")
	a.runs("rm notes")
	j := history.Open(a.Store(), home.NewSessionID("claude-code", a.id))
	gotBegan, _ := j.Began(a.Root)
	if gotBegan.ID != began.ID {
		t.Errorf("the session began at %s, want %s", gotBegan.ID, began.ID)
	}
	if !j.Created(filepath.Join(a.Root, "src", "new")) || j.Created(filepath.Join(a.Root, "app")) {
		t.Error("it is wrong about what the session made")
	}
}

func TestPruning(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.Run("head -c 900000 /dev/urandom > big")
	a.runs("rm notes big")
	a.hides("true")
	prune := func(after time.Duration) {
		t.Helper()
		// As if all had been saved a while ago.
		a.Run("touch -t 202001010000 ~/.bailiff/saved/objects/*")
		s := a.Store()
		if err := history.Prune(s, time.Now().Add(after), s.Limits.Keep); err != nil {
			t.Fatal(err)
		}
	}
	a.Config.MaxMB = 1
	a.Run("head -c 200000 /dev/urandom > live")
	a.hides("true")
	prune(time.Hour)
	if size := a.Store().Size(); size > 1<<20 {
		t.Errorf("the store takes %d bytes", size)
	}
	if plan := a.undo(undo.Request{}); len(plan.Left) != 1 || plan.Left[0].Name != "big" {
		t.Errorf("the large old file should go first: %+v", plan.Left)
	}
	a.want("cat notes", "my own ideas")

	prune(15 * 24 * time.Hour)
	a.want("cd ~/.bailiff/saved; find calls objects looks states -type f", "")

	// A look does not vouch for a copy that has gone.
	a.hides("true")
	a.Run("rm ~/.bailiff/saved/objects/$(git hash-object notes)")
	prune(0)
	a.hides("rm notes")
	a.undo(undo.Request{})
	a.want("cat notes", "my own ideas")
}

// The user asked for more than the usual fortnight, or may have.
func TestNoSettingPrunesEarlierThanItMeans(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{
		"keep_days = 90", "keep_days = 999999", "keep_days = 0", "keep-days = 90", "keep_days = 90\nsave = yes", "keep_days = 90\nmax_mb = 99999999999999",
	} {
		a := start(t, dirty)
		a.runs("rm notes")
		a.Run("echo '[undo]\n" + settings + "' > ~/.bailiff/config.toml; touch -t 202001010000 ~/.bailiff/saved/objects/*")
		if err := hookundo.Background(a.Home, time.Now().Add(30*24*time.Hour)); err != nil {
			t.Fatal(err)
		}
		a.undo(undo.Request{})
		a.want("cat notes", "my own ideas")
	}
}

func TestSmallFilesMakeTheStoreDueUntilItIsUnderItsLimit(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	a.Config.MaxMB = 8
	prune := func() (isDue bool) {
		if err := history.Prune(a.Store(), time.Now(), time.Hour); err != nil {
			t.Fatal(err)
		}
		return a.Store().IsDue(time.Now())
	}
	a.hides("true")
	prune()
	a.hides("seq 3000000 | split -b 100000")
	if !a.Store().IsDue(time.Now()) || !prune() {
		t.Error("it is not due, although all is too new to be pruned")
	}
	a.Run("cd ~/.bailiff/saved; touch -t 202001010000 objects/*; seq 1000 | split -l 1 -a 4 - states/") // as a long session leaves
	if prune() || a.Store().Size() > 8<<20 {
		t.Errorf("it is still due, or takes %d bytes", a.Store().Size())
	}
}

func TestSavingCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	a := start(t, dirty)
	if err := os.WriteFile(a.Home.Path(home.ConfigFile), []byte("[undo]\nsave = false\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	told := a.hides("rm notes") + a.writes("app", "x")
	a.want("grep -rl 'own ideas\\|afternoon\\|A=1' ~/.bailiff", "")
	if strings.Contains(told, "bailiff undo") {
		t.Errorf("told %q", told)
	}
}
