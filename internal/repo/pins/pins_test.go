package pins

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/testkit"
)

// project commits the files to a new repository, with a cache of its own.
func project(t testing.TB, tree map[string]string) *repo.Repo {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	testkit.WriteFiles(t, dir, tree)
	cmd := exec.Command("sh", "-c", "git init -q -b main && git add -A && git -c gc.auto=0 -c user.name=a -c user.email=a@example.com commit -qm first")
	cmd.Dir = dir
	testkit.Must(t, cmd.Run())
	r, err := repo.Open(t.Context(), dir)
	testkit.Must(t, err)
	return r
}

func run(t testing.TB, r *repo.Repo, o Options, pins ...Pin) *Report {
	t.Helper()
	loan, err := (&File{Link: []string{"deps"}}).Loan(t.Context(), r)
	testkit.Must(t, err)
	o.Loan = loan
	report, err := Run(t.Context(), r, Suite{Pins: pins}, o)
	testkit.Must(t, err)
	return report
}

func raise(name, check string) Pin {
	return Pin{Name: name, Check: check, Mutants: []Mutant{{Edit: Edit{"src/limit", "1", "2"}}}}
}

const sees = "grep -q 1 src/limit"

func TestSurvivorIsRed(t *testing.T) {
	r := project(t, map[string]string{"src/limit": "1\n"})
	both := raise("both", sees)
	both.Mutants = append(both.Mutants, Mutant{Edit: Edit{"src/limit", "1", "11"}})
	if report := run(t, r, Options{}, raise("sees", sees), both); report.Green || report.Pins[0].Verdict != Killed || report.Pins[1].Verdict != Survived {
		t.Fatalf("got %+v", report)
	}
}

func TestVerdicts(t *testing.T) {
	r := project(t, map[string]string{"src/limit": "1\n", "twice": "aaa", "crlf": "a\r\nb\r\n"})
	once := filepath.Join(t.TempDir(), "once")
	with := func(p Pin, change func(*Pin)) Pin { change(&p); return p }
	edit := func(e Edit) func(*Pin) { return func(p *Pin) { p.Mutants[0].Edit = e } }
	var pins []Pin
	var want []MutantVerdict
	for verdict, some := range map[MutantVerdict][]Pin{
		Killed: {
			raise("plain", sees),
			with(raise("own status", sees+" || exit 101"), func(p *Pin) { p.Fails = []int{101} }),
			with(raise("crlf", "grep -q b crlf"), edit(Edit{"./crlf", "a\nb\n", "a\n"})),
		},
		Survived: {raise("blind", "true")},
		Stale: {
			with(raise("gone", sees), edit(Edit{"src/limit", "7", "8"})),
			with(raise("overlapping", sees), edit(Edit{"twice", "aa", "b"})),
			with(raise("no file", sees), edit(Edit{"missing", "1", "2"})),
		},
		Failing:   {raise("always fails", "false"), raise("no program", "no-such-program")},
		NonCausal: {raise("passes only once", "mkdir "+once)},
		Inconclusive: {
			raise("error", sees+" || exit 2"),
			raise("go test", sees+` || { printf 'FAIL\tapp [build failed]\n'; exit 1; }`),
			with(raise("build", sees), func(p *Pin) { p.Build = sees }),
			with(raise("timeout", sees+" || sleep 600"), func(p *Pin) { p.Timeout.Duration = 6 * time.Second }),
		},
		Leaked: {raise("leak", sees+" || { sleep 600 & exit 1; }")},
	} {
		for _, pin := range some {
			pins, want = append(pins, pin), append(want, verdict)
		}
	}
	report := run(t, r, Options{Jobs: 4}, pins...)
	for i, got := range report.Pins {
		if got.Verdict != want[i] {
			t.Errorf("%s: got %+v, want %s", got.Name, got, want[i])
		}
	}
	text, err := report.JUnit()
	testkit.Must(t, err)
	var read struct {
		Failures []junitNote `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal(text, &read); err != nil || len(read.Failures) != len(pins)-3 {
		t.Errorf("%v in\n%s", err, text)
	}
}

// Each run wrecks its copy, and each must find it as good as fresh.
func TestCopiesAreFresh(t *testing.T) {
	r := project(t, map[string]string{
		"src/limit": "1\n", "a/same-size": "a", "b/c/gone": "", "d/kept": "", "tool": "#!/bin/sh\n", ".gitignore": "ignored\ndeps\n", "ignored": "", "deps/lib": "",
	})
	testkit.WriteFiles(t, r.Root, map[string]string{"untracked": ""})
	testkit.Must(t, os.Symlink("src/limit", filepath.Join(r.Root, "link")))
	outside := t.TempDir()
	pin := raise("wrecker", `set -e; [ "$(cat a/same-size)" = a -a -f b/c/gone -a ! -L d -a ! -e litter -a ! -e ignored -a -f untracked -a -f deps/lib ] || exit 9
		./tool; grep -q 1 link && status=0 || status=1
		printf b >a/same-size; rm -r b d; ln -s `+outside+` d; mkdir -p litter/x; chmod 0 litter; chmod -x tool; exit $status`)
	vandal := pin // it leaves the folders standing
	vandal.Check = strings.NewReplacer("rm -r b d", "rm b/c/gone", "ln -s "+outside+" d", "touch d/extra", "-a ! -L d", "-a ! -e d/extra").Replace(pin.Check)
	for range 2 {
		if report := run(t, r, Options{Jobs: 1}, pin, vandal); !report.Green || report.Runs != 6 {
			t.Fatalf("got %+v", report)
		}
	}
	left, _ := os.ReadDir(outside)
	if status, _ := r.Git("status", "--porcelain"); status != "?? link\n?? untracked" || len(left) > 0 {
		t.Fatalf("the work tree has %q, and a link led to %v", status, left)
	}
	testkit.Must(t, filepath.Walk(os.Getenv("HOME"), func(path string, _ os.FileInfo, _ error) error { _ = os.Chmod(path, 0o700); return nil }))
}

func TestAKeptCopyFollowsTheSource(t *testing.T) {
	r := project(t, map[string]string{"src/limit": "1\n", "switch": "on"})
	pin := raise("p", "grep -q on switch && "+sees)
	for i, text := range []string{"on", "no", "on"} {
		testkit.WriteFiles(t, r.Root, map[string]string{"switch": text})
		testkit.Must(t, os.Chtimes(filepath.Join(r.Root, "switch"), time.Time{}, time.Unix(int64(1000+i), 0)))
		if got := run(t, r, Options{}, pin); got.Green != (text == "on") {
			t.Fatalf("with %q: %+v", text, got)
		}
	}
}

func TestCopiesGoWithTheirWorkTree(t *testing.T) {
	gone, kept := project(t, map[string]string{"src/limit": "1\n"}), project(t, map[string]string{"src/limit": "1\n", FileName: "[[pin]]\nname='p'\ncheck='x'\nmutant=[{path='a',old='b'}]"})
	transcript := run(t, gone, Options{}, raise("p", sees)).Pins[0].Trials[0].Transcript
	testkit.Must(t, os.RemoveAll(gone.Root))
	run(t, kept, Options{}, raise("p", "true"))
	if _, err := os.Stat(transcript); err == nil {
		t.Error("the state of a removed work tree stays")
	}
	for check, want := range map[string]MutantVerdict{"true": Survived, sees: Changed} {
		last := (&File{Pins: []Pin{raise("p", check)}}).Last(kept.Root)
		if last[0].Verdict != want {
			t.Errorf("with the check %q, got %+v", check, last)
		}
	}
}

func TestSkipping(t *testing.T) {
	r := project(t, map[string]string{"src/limit": "1\n", "tests/a": "", "docs/a": ""})
	pin := raise("p", sees)
	pin.Paths = repo.Globs{"tests"}
	step := func(why string, o Options, write map[string]string, skipped bool) {
		t.Helper()
		testkit.WriteFiles(t, r.Root, write)
		if got := run(t, r, o, pin).Pins[0]; got.Skipped != skipped {
			t.Fatalf("%s: %+v", why, got)
		}
	}
	step("green at that commit", Options{Since: "HEAD"}, nil, true)
	step("never run here", Options{}, nil, false)
	step("another file changed", Options{}, map[string]string{"docs/a": "x"}, true)
	step("all", Options{All: true}, nil, false)
	step("a new test", Options{Since: "HEAD"}, map[string]string{"tests/b": ""}, false)
	step("the mutant's own file", Options{}, map[string]string{"src/limit": "1 \n"}, false)
	pin.Paths = repo.Globs{"tests", "tsets"}
	step("a new pattern", Options{}, nil, false)
	step("a pattern that matches nothing", Options{}, nil, false)
	pin.Paths, pin.Check = repo.Globs{"tests"}, "true"
	step("a new check", Options{}, nil, false)
	step("it was red", Options{}, nil, false)
}

func TestBadFiles(t *testing.T) {
	const head, mutant = "[[pin]]\nname='a'\ncheck='true'\n", "[[pin.mutant]]\npath='f'\nold='x'\nnew='y'\n"
	for text, want := range map[string]string{
		head:                            "no mutant",
		head + mutant + head + mutant:   "two pins are named a",
		head + "chekc='x'\n" + mutant:   `pins.toml:4: there is no setting "pin.chekc"`,
		head + "timeout=30\n" + mutant:  "30 is not a length of time",
		head + "paths=['[']\n" + mutant: "not a valid pattern",
		head + "[[pin.mutant]]\n":       "no edit",
		"version=2\nfuture=1":           "update Bailiff",
		"[[pin":                         "pins.toml:1:",
		head + strings.Replace(mutant, "'f'", "'../f'", 1): "not inside",
		head + strings.Replace(mutant, "'x'", "''", 1):     "old is empty",
		head + strings.Replace(mutant, "'y'", "'x'", 1):    "same as old",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if f, err := Parse([]byte("\ufeff" + strings.ReplaceAll(head+mutant, "\n", "\r\n"))); err != nil || f.Pins[0].Mutants[0].New != "y" {
		t.Errorf("as Windows saves it: %v", err)
	}
}

// Whatever the change, the mutant that is written and read back reproduces it.
func TestADiffBecomesTheSameChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	before, after := map[string]string{}, map[string]string{}
	for i := range 60 {
		name, end := fmt.Sprint("f", i), []string{"\n", "\n", "\r\n"}[i%3]
		line := func() string {
			return []string{"a", "a", "}", "", "\t\"q\" \\", "'''", "é\x1b", "[[pin]]"}[random.IntN(8)] + end
		}
		before[name], after[name] = "top"+end, "top"+end
		for range random.IntN(20) {
			kept := line()
			before[name] += kept
			after[name] += []string{kept, kept, kept, "", line(), kept + line()}[random.IntN(6)]
		}
		if i%4 == 0 {
			after[name] = line() + after[name] + "no end"
		}
	}
	r := project(t, before)
	testkit.WriteFiles(t, r.Root, after)
	diff, err := ReadDiff(r)
	testkit.Must(t, err)
	for _, name := range []string{"a", "b", "a"} {
		testkit.Must(t, Add(r.Root, Pin{Name: name, Check: "true"}, diff.Edits))
	}
	patch, err := diff.Undo(r)
	testkit.Must(t, err)
	f, err := Load(r.Root)
	testkit.Must(t, err)
	texts, err := f.Pins[0].Mutants[1].mutate(ReaderOf(r.Root))
	if err != nil || len(texts) != len(diff.Paths) || len(texts) < 40 || len(f.Pins[1].Mutants) != 1 {
		t.Fatalf("%d files of %d, %v", len(texts), len(diff.Paths), err)
	}
	for name, text := range texts {
		if text != after[name] {
			t.Errorf("%s: got %q, want %q", name, text, after[name])
		}
	}
	_, err = r.Git("apply", patch)
	testkit.Must(t, err)
}

// BenchmarkOverhead is what the harness adds to each pin's own commands in a
// repository of 10,000 files, one pin at a time: in a run of one pin, in a run
// of ten, and in a run of ten that has to make its copy.
func BenchmarkOverhead(b *testing.B) {
	tree := map[string]string{"src/limit": "1\n"}
	for i := range 10000 {
		tree[fmt.Sprintf("pkg%d/sub%d/file%d.go", i%50, i%20*7%1000+i%1000/100, i)] = strings.Repeat(fmt.Sprint("// line ", i, "\n"), 200)
	}
	r := project(b, tree)
	time.Sleep(2 * time.Second) // a file changed just now is copied on every run
	for _, c := range []struct {
		name string
		pins int
	}{{"one", 1}, {"ten", 10}, {"ten-first-run", 10}} {
		b.Run(c.name, func(b *testing.B) {
			var pins []Pin
			for i := range c.pins {
				pins = append(pins, raise(fmt.Sprint(i), sees))
			}
			run(b, r, Options{Jobs: 1}, pins...)
			added := 0.0
			for b.Loop() {
				if c.name == "ten-first-run" {
					b.Setenv("HOME", b.TempDir())
				}
				report := run(b, r, Options{Jobs: 1}, pins...)
				added += report.Seconds
				for _, pin := range report.Pins {
					for _, trial := range pin.Trials {
						added -= trial.Seconds
					}
				}
			}
			b.ReportMetric(1000*added/float64(b.N*c.pins), "ms/pin")
		})
	}
}
