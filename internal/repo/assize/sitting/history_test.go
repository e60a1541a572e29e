package sitting

import (
	"testing"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/testkit"
)

// repairs returns the acts that the operator's report shows, and whether the one layer may be promoted.
func (c *court) repairs() (acts string, promotes bool) {
	r, err := repo.Open(c.Context(), c.root)
	testkit.Must(c, err)
	d, err := assize.Docket(r, time.Now())
	testkit.Must(c, err)
	report := d.Report(time.Time{})
	for _, repair := range report.Repairs {
		acts += repair.Act
	}
	if report.Attention.Repairs != 1+len(report.Repairs) { // opening the window is one
		c.Errorf("%q is counted as %d", acts, report.Attention.Repairs)
	}
	_, refused := report.Layers[0].Promotion()
	return acts, refused == nil
}

func TestWhatAPersonDoesInGitIsClassed(t *testing.T) {
	const later = "GIT_COMMITTER_DATE=$(($(date +%s) + 3000000)) "
	for name, want := range map[string]struct{ shell, act string }{
		"git revert":        {"git revert --no-edit $(git log -1 --format=%H -- greeting)", docket.Undo},
		"restored by hand":  {"git rm -q greeting; echo first >notes; git commit -qam tidy", docket.Undo},
		"mostly rewritten":  {"printf 'hi\\nho\\nhum\\nfour\\n' >greeting; git commit -qam mend", docket.Undo},
		"a late revert":     {later + "git revert --no-edit $(git log -1 --format=%H -- greeting)", docket.Undo},
		"reset":             {"git reset -q --hard ORIG_HEAD", docket.Reset},
		"squashed":          {"git reset -q --soft ORIG_HEAD; git commit -qm squashed", ""},
		"built upon":        {"echo five >>greeting; echo third >>notes; git commit -qam more", ""},
		"moved, and spaced": {"git mv greeting hello; sed -i 's/^/  /' hello; git commit -qam move", ""},
		"replaced later":    {"git rm -q greeting; " + later + "git commit -qm redesign", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCourt(t, "", "")
			c.operator(ledger.Window{Layer: "one", Successes: 1, Items: 100, Basis: "it never worked"})
			c.instruct("Add a greeting")
			c.sit(1, builds(`printf 'one\ntwo\nthree\nfour\n' >greeting; echo second >>notes`), accept)
			c.sh("git merge -q assize/trunk; " + want.shell)
			for _, when := range []string{"before", "after"} {
				if acts, promotes := c.repairs(); acts != want.act || promotes != (want.act == "") {
					t.Errorf("%s the next sitting: the repairs are %q, and promotion is %v", when, acts, promotes)
				}
				c.sit(0)
			}
			if want.act != "" && !c.docket().HasRepair(c.docket().Items[0], want.act) {
				t.Error("the sitting did not enter it")
			}
		})
	}
}

func TestMergingBlockedWorkByHandIsARepair(t *testing.T) {
	c := newCourt(t, "", "")
	c.operator(ledger.Window{Layer: "one", Successes: 1, Items: 100, Basis: "it never worked"})
	item := c.instruct("Add a greeting")
	c.caps.MaxRuns = 3
	c.sit(0, builds("echo hi >greeting"), block)
	c.sh("git merge -q assize/" + item.ID())
	c.sit(1)
	if acts, promotes := c.repairs(); acts != docket.HandMerge || promotes {
		t.Errorf("the repairs are %q, and promotion is %v", acts, promotes)
	}
}
