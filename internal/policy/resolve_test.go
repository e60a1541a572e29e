package policy

import (
	"strings"
	"testing"

	"bailiff/internal/finding"
	"bailiff/internal/session/entry"
	"bailiff/record"
)

// desk plays a session's calls to the resolver, and keeps its lifts.
type desk struct {
	project
	Terms
	rules []string
	last  Decision
}

func newDesk(t *testing.T, rules ...string) *desk {
	d := &desk{project: newProject(t, nil), rules: rules}
	d.Keyed = func(text string) string { return record.Sum([]byte(text)).String() }
	d.Show = func(path string) string { return path }
	return d
}

func (d *desk) expect(want Outcome, command string) {
	d.Helper()
	d.last = Resolve(Decide(d.facts("", command, d.rules...)).Findings, d.Terms)
	if d.last.Outcome != want {
		d.Fatalf("%s: outcome %d, want %d: %s", command, d.last.Outcome, want, d.last.Operator)
	}
	for _, code := range d.last.Spends {
		d.Allows = append(d.Allows, entry.Allow{Code: code, UsedBy: "call"})
	}
}

func (d *desk) allow(once bool) {
	hold := d.last.Holds[0]
	d.Allows = append(d.Allows, entry.Allow{Code: hold.Code, Frees: hold.Frees, Once: once})
}

func TestARefusalOutranksAQuestion(t *testing.T) {
	d := newDesk(t, "ask before-commit: ruff check", "before-commit: pytest")
	d.CanAsk = true
	d.expect(Refused, "git commit -am x")
	if !strings.Contains(d.last.Operator, "pytest") {
		t.Error(d.last.Operator)
	}
	d.expect(Asked, "pytest && git commit -am x")
	d.expect(Runs, "ruff check && pytest && git commit -am x")
	d.CanAsk = false
	d.expect(Refused, "pytest && git commit -am x")
}

func TestAQuestionNamesEveryRule(t *testing.T) {
	d := newDesk(t, "ask no-run: make", "ask no-write: tests/**")
	d.CanAsk = true
	d.expect(Asked, "make; touch tests/a")
	if !strings.Contains(d.last.Operator, "no-run: make") || !strings.Contains(d.last.Operator, "tests/a") {
		t.Error(d.last.Operator)
	}
}

func TestAOneTimeLiftIsForTheCallThatWasHeld(t *testing.T) {
	d := newDesk(t, "no-run: rm -rf *", "no-push")
	d.expect(Refused, "rm -rf build")
	d.allow(true)
	d.expect(Refused, "rm -rf src")
	d.expect(Refused, "rm -rf build; rm -rf src")
	d.expect(Refused, "rm -rf build && git push")
	d.Suspended = entry.ModePaused
	d.expect(Runs, "rm -rf build")
	d.Suspended = ""
	d.expect(Runs, "rm -rf build")
	d.expect(Refused, "rm -rf build")
}

func TestALiftFreesWhatWasHeld(t *testing.T) {
	d := newDesk(t, "no-write: tests/**", "no-push: main")
	d.expect(Refused, "sed -i s/a/b/ tests/test_a.py")
	ruleCode := d.last.Holds[0].RuleCode
	d.allow(false)
	d.expect(Runs, "echo x > tests/test_a.py")
	d.expect(Refused, "rm tests/test_a.py")
	d.expect(Refused, "rm -rf tests")
	d.Allows = append(d.Allows, entry.Allow{Code: ruleCode})
	d.expect(Runs, "rm -rf tests")

	d.expect(Refused, "git push origin main")
	d.allow(false)
	d.expect(Runs, "git push")
	d.expect(Refused, "git push --force origin main")
}

func TestWhatIsSuspendedIsOnlyRecorded(t *testing.T) {
	for _, mode := range []string{entry.ModePaused, entry.ModeObserve} {
		terms := Terms{Suspended: mode}
		soft, firm := finding.Finding{Check: "a", Advice: "one"}, finding.Finding{Check: "b", Lift: finding.Never, Advice: "two"}
		if d := Resolve([]finding.Finding{soft}, terms); d.Outcome != Runs || d.Holds[0].Mode != mode {
			t.Errorf("%+v", d)
		}
		if d := Resolve([]finding.Finding{soft, firm}, terms); d.Outcome != Refused || d.Holds[0].Check != "b" {
			t.Errorf("%+v", d)
		}
		if d := ResolveReply([]finding.Finding{soft}, terms); d.Outcome != Runs {
			t.Errorf("%+v", d)
		}
	}
}
