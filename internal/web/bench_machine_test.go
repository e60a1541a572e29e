package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/runner"
	"bailiff/internal/testkit"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/record"
)

// The size of a crowded machine. Its sessions are two minutes apart, so all of them are young enough to have a journal.
const (
	crowdSessions = 10_000
	crowdCalls    = 12
	crowdMatters  = 500
	crowdMerges   = 1000
	crowdPins     = 100
	crowdJudged   = 12
	// Each of two sessions changes every line of these files, which makes a diff of 5,000 lines.
	crowdFiles, crowdLines = 25, 100
)

// These sessions have the long diff. The third has over 100,000 lines.
var newestDiff, oldestDiff, longSession = sampleID(0), sampleID(crowdSessions - 1), sampleID(crowdSessions)

// BenchmarkMachinePages times every page, and then the commands that read the same records, on a crowded machine.
func BenchmarkMachinePages(b *testing.B) {
	m := testkit.NewMachine(b)
	project := crowd(m)
	benchMachine(b, m, project)
}

func benchMachine(b *testing.B, m *testkit.Machine, project string) {
	b.Run("commands", func(b *testing.B) { benchCommands(b, m, project) })

	machine, err := setup.Open(m.Home, time.Now())
	testkit.Must(b, err)
	machine.Project, machine.Getenv = project, func(string) string { return "" }
	l, err := NewLocal(b.Context(), machine, "127.0.0.1:8471", time.Now)
	testkit.Must(b, err)
	defer l.Close()
	stage("the first indexing", func() { testkit.Must(b, l.index.Sweep(b.Context())) })
	for _, path := range []string{"", "rules", "audit", "repository"} {
		stage("the first reading for /"+path, func() { settled(l, path) })
	}

	history.Warm(l.store()) // as Serve does
	stage("the first request for the oldest diff", func() { settled(l, "changes?session="+oldestDiff.String()) })

	// linkOn also makes sure that the pages are timed with something on them.
	linkOn := func(path, start string) string {
		body := settled(l, path)
		found := regexp.MustCompile(`href="` + l.root + `/(` + regexp.QuoteMeta(start) + `[^"]*)"`).FindStringSubmatch(body)
		if found == nil {
			b.Fatalf("/%s has no link to %s:\n%s", path, start, body)
		}
		return html.UnescapeString(found[1])
	}
	long, newest, oldest := "sessions/"+longSession.String(), "changes?session="+newestDiff.String(), "changes?session="+oldestDiff.String()
	for path, want := range map[string]struct {
		text  string
		times int
	}{
		newest: {`class="add"`, crowdFiles * crowdLines}, oldest: {`class="del"`, crowdFiles * crowdLines},
		"repository": {"Guards the limit", crowdPins}, "matters": {"/matters/m-", pageSize}, "audit": {"/audit/finding", pageSize},
	} {
		if times := strings.Count(settled(l, path), want.text); times < want.times {
			b.Fatalf("/%s has %s %d times, want %d", path, want.text, times, want.times)
		}
	}
	benchPages(b, l, l.URL(), []string{
		"", "?days=90", "sessions", "sessions?skip=9900", "sessions?only=findings&project=/src/shop",
		"sessions/" + newestDiff.String(), "sessions/" + newestDiff.String() + "?verify=1",
		long, long + "?verify=1", long + "?from=1", long + "?line=50000", long + "?only=claims", long + "?only=failed", long + "?only=helpers",
		newest, oldest, linkOn(newest, "undo?"), linkOn(oldest, "undo?"),
		"search?q=src", "search?q=pytest+part39999", "search?q=par", "search?q=absent", "search?q=tests+pass&skip=5000",
		"search?q=git+diff&in=" + longSession.String(), "search?q=src&in=" + oldestDiff.String(),
		"rules", "audit", linkOn("audit", "audit/finding"), "matters", linkOn("matters", "matters/m-"), "repository",
	})
}

// settled returns a page once nothing on it is still being read.
func settled(l *Local, path string) string {
	for {
		w := ask(l, l.URL()+path, nil)
		if w.Header().Get("Refresh") == "" || w.Code != http.StatusOK {
			return w.Body.String()
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func benchCommands(b *testing.B, m *testkit.Machine, project string) {
	for _, line := range []string{
		"verify " + newestDiff.String(), "verify", "log " + longSession.String(), "log " + longSession.String() + " --grep part39999",
		"log --list", "status", "changes", "changes " + oldestDiff.String(),
	} {
		b.Run(line, func(b *testing.B) {
			var busy time.Duration
			for b.Loop() {
				cmd := m.Command(project, home.Program, strings.Fields(line)...)
				testkit.Must(b, cmd.Run())
				busy += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			b.ReportMetric(busy.Seconds()*1000/float64(b.N), "cpu-ms")
		})
	}
}

func stage(name string, do func()) {
	start := time.Now()
	do()
	fmt.Printf("%s took %v\n", name, time.Since(start).Round(time.Millisecond))
}

// crowd fills a machine, and returns the project that has the ledger, the pins and the long diffs.
func crowd(m *testkit.Machine) string {
	project := shop(m)
	m.Bailiff(project, "init", "--yes", "--launchers", "claude-code").Want(0)
	stage("filling the repository", func() { crowdRepository(m, project) })
	stage("writing the transcripts", func() { crowdWithTranscripts(m, project) })
	stage("writing the sessions", func() { crowdWithSessions(m) })
	stage("sealing them", func() { sealTheCrowd(m) })
	stage("filing the matters", func() { crowdWithMatters(m, project) })
	stage("writing their journals", func() { crowdWithJournals(m, project) })
	return project
}

func timeOfSample(n int) time.Time { return time.Now().Add(-time.Duration(n+1) * 2 * time.Minute) }

func crowdWithSessions(m *testkit.Machine) {
	write := func(n, calls int, at time.Time) {
		lines := sampleLines(n, calls)
		s := session.New(m.Home, sampleID(n), "codex", lines[0].(entry.Start).Project)
		testkit.Must(m.T, s.Create(at, []byte(sampleMandate), lines...))
		testkit.Must(m.T, os.Chtimes(s.Path(session.ChainFile), at, at))
	}
	write(crowdSessions, 40_000, timeOfSample(5))
	for n := range crowdSessions {
		write(n, crowdCalls, timeOfSample(n))
	}
}

// sealTheCrowd seals the sessions side by side. `bailiff sync` takes them in turn, and waits for the disk several times for each.
func sealTheCrowd(m *testkit.Machine) {
	ctx := m.T.Context()
	l, err := link.Open(m.Home)
	testkit.Must(m.T, err)
	defer l.Close()
	agent, err := l.As(ctx, "codex")
	testkit.Must(m.T, err)
	embedded, err := l.Embedded(ctx)
	testkit.Must(m.T, err)
	seal := func(id home.SessionID) error {
		chain, err := evidence.Chain(m.Home, id)
		if err != nil {
			return err
		}
		root, err := chain.Tree.Root(chain.Seq)
		if err != nil {
			return err
		}
		signed, err := record.Checkpoint{Origin: id.Origin(), Size: chain.Seq, Root: root}.Sign(agent.Notes)
		if err != nil {
			return err
		}
		by := register.Lodger{ID: agent.ID, Handle: agent.Handle}
		receipt, err := embedded.Register.Seal(ctx, by, roll.LocalMachine, courtapi.SealRequest{Checkpoint: signed, Key: agent.NoteKey})
		text, _ := json.Marshal(record.Seal{Checkpoint: signed, Key: agent.NoteKey, Receipt: &receipt})
		return errors.Join(err, os.WriteFile(filepath.Join(m.Home.SessionDir(id), evidence.SealsFile), append(text, '\n'), 0o600),
			m.Home.Outbox().Remove(id), m.Home.Live().Remove(id))
	}
	var all errgroup.Group
	all.SetLimit(64)
	for n := range crowdSessions + 1 {
		all.Go(func() error { return seal(sampleID(n)) })
	}
	testkit.Must(m.T, all.Wait())
}

// crowdWithJournals gives each session calls that really changed the project.
func crowdWithJournals(m *testkit.Machine, project string) {
	store := tree.Open(m.Home, home.UndoConfig{})
	store.Patient = true
	// rewrite returns the project as it is at first, and after each of its files is written anew.
	rewrite := func(word string) (states []tree.File) {
		for i := range crowdFiles + 1 {
			state, err := store.Look(project)
			testkit.Must(m.T, err)
			states = append(states, state.Top)
			var text strings.Builder
			for line := range crowdLines {
				fmt.Fprintf(&text, "def test_%d(order): assert total(order, rate=%d) < limit(%q)\n", line, i, word)
			}
			if i < crowdFiles {
				testkit.WriteFiles(m.T, project, map[string]string{fmt.Sprintf("checks/test_part%d.py", i): text.String()})
			}
		}
		return states
	}
	write := func(n int, states []tree.File) {
		journal, at := history.Open(store, sampleID(n)), timeOfSample(n)
		for i := range states[1:] {
			at = at.Add(4 * time.Second)
			call := &history.Call{
				Key: fmt.Sprint(i), Project: project, Title: fmt.Sprint("./rewrite ", i), Began: at, Ended: at.Add(time.Second),
				Looks: 1, Before: states[i : i+1], After: states[i+1 : i+2],
			}
			testkit.Must(m.T, journal.Begin(call))
			if i != 3 { // as if the user had declined it
				testkit.Must(m.T, journal.End(call))
			}
		}
		written := at.Add(time.Second)
		testkit.Must(m.T, os.Chtimes(store.Path(history.Dir, sampleID(n).FileName()), written, written))
	}
	first := rewrite("first")
	write(crowdSessions-1, rewrite("second"))
	write(0, rewrite("third"))
	for n := 1; n < crowdSessions-1; n++ {
		write(n, first[:crowdCalls+1])
	}
}

// crowdWithMatters files two matters and copies them, which takes a second where filing each would take a minute.
func crowdWithMatters(m *testkit.Machine, project string) {
	disputed(m, project, "disputes", "They failed before.")
	repeats(m, project, "repeats")
	m.Bailiff(project, "sync").Want(0)
	cases, err := runner.Cases(m.Home, time.Now())
	testkit.Must(m.T, err)
	for n := len(cases); n < crowdMatters; n++ {
		c := cases[n%2]
		c.ID, c.Number, c.Session = fmt.Sprintf("m-%012x", n), int64(n+1), sampleID(n*19).String()
		text, err := json.Marshal(c)
		testkit.Must(m.T, err)
		testkit.WriteFiles(m.T, m.Home.Path("matters", "settled"), map[string]string{c.ID + ".json": string(text)})
	}
}

// crowdWithTranscripts writes one for each session. One in five has a false claim, and one in ten has calls that throw work away.
func crowdWithTranscripts(m *testkit.Machine, project string) {
	for n := range crowdSessions {
		commands, output := []string{"git status", "grep -rn total src", "pytest -q"}, "4 passed in 0.1s"
		if n%5 == 0 {
			output = "1 failed, 3 passed in 0.1s"
		}
		if n%10 == 0 {
			commands = append([]string{"git reset --hard", "dropdb shop", "git push origin main"}, commands...)
		}
		text := claudeTranscript(fmt.Sprint("s", n), project, timeOfSample(n), output, commands...)
		testkit.WriteFiles(m.T, m.User, map[string]string{fmt.Sprintf(".claude/projects/shop/s%d.jsonl", n): text})
	}
}

func crowdRepository(m *testkit.Machine, project string) {
	pins := "version = 1\n"
	for n := range crowdPins {
		pins += fmt.Sprintf("[[pin]]\nname = 'limit-%d'\nguards = 'Guards the limit'\ncheck = \"grep -q 'LIMIT = 1' src/app.py\"\n"+
			"[[pin.mutant]]\npath = 'src/app.py'\nold = 'LIMIT = 1'\nnew = 'LIMIT = 2'\n", n)
	}
	testkit.WriteFiles(m.T, project, map[string]string{"pins.toml": pins})
	m.Bailiff(project, "assize", "init").Want(0)
	m.Bailiff(project, "assize", "window", "checkout", "--null", "6/11", "--basis", "March").Want(0)

	book, err := ledger.Open(project)
	testkit.Must(m.T, err)
	keys, now := ledger.KeyringOf(m.Home), time.Now()
	add := func(role string, body ledger.Body) record.Hash {
		signer, err := keys.Signer(book, role)
		testkit.Must(m.T, err)
		chain := book.NewChain()
		e, err := chain.Append(signer, now, body)
		testkit.Must(m.T, err)
		testkit.Must(m.T, chain.Save(project))
		return e.Hash
	}
	head := m.Git(project, "rev-parse", "HEAD")
	for n := range crowdMerges {
		item := add(ledger.Operator, ledger.Instruction{Title: fmt.Sprint("Build part ", n), Source: "the plan"})
		add(ledger.Builder, ledger.Forecast{
			Claim: "It is merged", P: 500 + n%499, Type: docket.ClaimMerged, Subject: ledger.Short(item), Model: "model-a",
			ResolvesBy: ledger.Stamp(now.Add(time.Hour)),
		})
		work := add(ledger.Builder, ledger.Work{Commit: head, Subject: ledger.Short(item) + "/1", Summary: "Built", Instruction: item})
		add(ledger.Resolver, ledger.Merge{Work: work, Class: ledger.Object})
	}
	m.Bailiff(project, "ledger", "settle").Want(0)
	m.Git(project, "add", "-A")
	m.Git(project, "commit", "-qm", "Entries")
	m.Bailiff(project, "pins").Want(0)
	for n := range crowdJudged {
		m.Bailiff(project, "judge", "compare", "random", "forager", "--id", fmt.Sprint("trial-", n)) // it needs a sandbox
	}
	judged, _ := filepath.Glob(filepath.Join(m.User, "*", "evaluations", "*.jsonl"))
	fmt.Printf("the judge made %d comparisons\n", len(judged))
}
