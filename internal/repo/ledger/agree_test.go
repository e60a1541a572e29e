package ledger

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"bailiff/internal/testkit"
)

func secondChecker(t *testing.T, args ...string) *exec.Cmd {
	script := filepath.Join(testkit.Root(), "checker", "ledger_check.py")
	_, err := os.Stat(script)
	testkit.Need(t, err == nil, "checker/ledger_check.py is missing")
	python, err := exec.LookPath("/usr/bin/python3")
	if err != nil {
		python, err = exec.LookPath("python3")
	}
	testkit.Need(t, err == nil, "python3 is not installed")
	return exec.CommandContext(t.Context(), python, append([]string{"-B", script}, args...)...)
}

func agree(ours Result, theirs []byte) bool {
	var a, b map[string]any
	text, _ := json.Marshal(ours)
	if json.Unmarshal(text, &a) != nil || json.Unmarshal(theirs, &b) != nil {
		return false
	}
	delete(a, "detail")
	delete(b, "detail")
	return reflect.DeepEqual(a, b)
}

// TestCheckersAgree puts BAILIFF_TEST_LEDGERS seeded ledgers, and every prefix of each, to both checkers.
func TestCheckersAgree(t *testing.T) {
	count, err := strconv.ParseUint(os.Getenv("BAILIFF_TEST_LEDGERS"), 10, 64)
	if err != nil {
		count = 300
	}
	cmd := secondChecker(t, "--batch")
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	testkit.Must(t, err)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())

	type trial struct {
		name  string
		files Files
		whole bool
	}
	trials := make(chan trial, 256)
	go func() {
		defer close(trials)
		defer in.Close()
		for seed := range count {
			all := prefixes(generate(seed))
			for i, files := range all {
				for name, data := range files {
					files[name] = append([]byte{}, data...) // nil would be sent as null
				}
				select {
				case trials <- trial{fmt.Sprintf("seed %d, prefix %d", seed, i+1), files, i == len(all)-1}:
				case <-t.Context().Done():
					return
				}
				if json.NewEncoder(in).Encode(files) != nil {
					return // the missing answer is reported
				}
			}
		}
	}()

	answers, checked, wrong, outcomes := bufio.NewScanner(out), 0, 0, map[Reason]int{}
	answers.Buffer(nil, 4<<20)
	for trial := range trials {
		ours := verify(trial.files)
		if !answers.Scan() {
			t.Fatalf("%s: the second checker gave no answer: %v", trial.name, cmd.Wait())
		}
		checked++
		if !agree(ours, answers.Bytes()) {
			t.Errorf("%s:\n Go:     %v %d\n Python: %s", trial.name, ours.Failure, ours.Entries, answers.Bytes())
			wrong++
			if wrong == 10 {
				t.FailNow()
			}
		}
		if trial.whole {
			outcomes[reasonOf(ours)]++
		}
	}
	testkit.Must(t, cmd.Wait())
	t.Logf("%d ledgers, %d with their prefixes, %d disagreements; outcomes: %v", count, checked, wrong, outcomes)
}

func TestCheckersAgreeOnFolders(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"sound":  func(string) error { return nil },
		"folder": func(dir string) error { return os.Mkdir(filepath.Join(dir, "a.jsonl"), 0o755) },
		"link":   func(dir string) error { return os.Symlink(KeyFile, filepath.Join(dir, "a.jsonl")) },
	} {
		dir := t.TempDir()
		testkit.Must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
		testkit.Must(t, change(dir))
		files, err := ReadFolder(dir)
		testkit.Must(t, err)
		ours, cmd := verify(files), secondChecker(t, dir)
		theirs, _ := cmd.Output()
		if !agree(ours, theirs) || ours.OK != (name == "sound") || ours.OK != cmd.ProcessState.Success() {
			t.Errorf("%s:\n Go:     %v\n Python: %s", name, ours.Failure, theirs)
		}
	}
}

func verify(files Files) Result {
	l, failure := check(files)
	if failure != nil {
		return Result{Failure: failure}
	}
	return Result{OK: true, Entries: len(l.Entries)}
}

func reasonOf(r Result) Reason {
	if r.OK {
		return "ok"
	}
	return r.Reason
}

// The agreement means little unless the generator reaches every test of the checker.
func TestGeneratorReachesEveryReason(t *testing.T) {
	seen := map[Reason]int{}
	for seed := range uint64(1500) {
		seen[reasonOf(verify(generate(seed)))]++
	}
	t.Log(seen)
	for _, reason := range []Reason{
		"ok", Empty, MalformedJSON, NotCanonical, Schema, TimeDecreased, BadSeq, PrevMismatch, Misnamed, Misplaced,
		NewerVersion, UnknownKey, NoPower, BadSignature, BadKey, UnknownRef, SelfJudged, AlreadyResolved,
	} {
		if seen[reason] == 0 {
			t.Errorf("no ledger was %s", reason)
		}
	}
}
