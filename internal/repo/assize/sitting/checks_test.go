package sitting

import (
	"strings"
	"testing"
	"time"

	"bailiff/internal/repo/ledger"
	"bailiff/internal/testkit"
)

func TestTheProjectsTestsMustPassOnTheMergedTree(t *testing.T) {
	for name, setting := range map[string]string{"set": "test = 'make test'\n", "found": ""} {
		t.Run(name, func(t *testing.T) {
			c := newCourt(t, setting, "")
			c.sh(`printf 'test:\n\tgrep first notes\n' >Makefile; git add Makefile; git commit -qm tests`)
			c.instruct("Add a greeting")
			c.sit(1, builds("echo hi >greeting; echo broken >notes"), builds("echo first >notes"), accept)
			c.told(0, "make test")
			c.told(1, "the project's tests fail: `make test` exited 2\n$ make test\ngrep first notes")
		})
	}
}

func TestAMutantFollowsARenamedLine(t *testing.T) {
	c := newCourt(t, "", "")
	c.instruct("Spell the limit out")
	c.sit(1, builds("sed -i s/10/ten/ limit test.sh"), builds("sed -i s/10/ten/ pins.toml"), accept)
	c.told(1, "STALE limit")
}

func TestAgentsAndChecksBorrowTheOperatorsPackages(t *testing.T) {
	c := newCourt(t, "test = 'tool'\n", "")
	c.sh("sed -i s/sh.test.sh/tool/ pins.toml; git commit -qam tool; echo node_modules/ >>.git/info/exclude")
	testkit.WriteFiles(t, c.root, map[string]string{
		".venv/pyvenv.cfg": "", ".venv/.gitignore": "*", ".venv/lib/python3/site-packages/a.py": "",
		".venv/bin/tool": "#!/bin/sh\nhelper", "node_modules/.bin/helper": "#!/bin/sh\nsh test.sh",
	})
	c.instruct("Add a greeting")
	review := play{ledger.Reviewer, "tool", accept.reply}
	c.sit(1, builds(`tool; test -z "$(git status --porcelain)"; rm -r .venv/lib/*/*; echo hi >greeting`), review)
	if files := c.sh("ls .venv/lib/*/*/a.py; git ls-tree --name-only assize/trunk"); strings.Contains(files, "node_modules") || strings.Contains(files, "\n.venv") {
		t.Errorf("what was lent was merged:\n%s", files)
	}
}

func TestAWorkTreeNamesTheRemotesAndCannotReachThem(t *testing.T) {
	c := newCourt(t, "", "")
	origin := c.withRemote()
	c.sh("git remote add hub https://ann:hunter2@example.com/acme/app.git; git remote add plain " + strings.TrimSuffix(origin, ".git"))
	c.instruct("Add a greeting")
	c.sit(1, builds(`test $(git config remote.hub.url) = example.com/acme/app
		if grep hunter2 .git/config || git push -q origin HEAD:shortcut || git push -q plain HEAD:shortcut; then exit 1; fi; echo hi >greeting`), accept)
}

func TestAWeakeningGoesBackUnlessItIsOwnedUpTo(t *testing.T) {
	c := newCourt(t, "rounds = 2\n", "")
	testkit.WriteFiles(t, c.root, map[string]string{
		"tests/test_a.py": "import pytest\n\ndef test_rate():\n    assert rate() == 3\n\ndef test_fee():\n    assert fee() == 4\n\ndef test_tax():\n    assert tax() == 5\n",
	})
	c.sh("git add -A; git commit -qm tests")
	skip := func(test string) play {
		return builds("sed -i '/def " + test + "/i @pytest.mark.skip' tests/test_a.py")
	}

	c.instruct("Change the rate")
	c.instruct("Skip test_fee for now")
	owns := play{ledger.Builder, "true", "I skipped test_rate, which needs a server."}
	c.sit(2, skip("test_rate"), owns, accept, skip("test_fee"), accept)
	c.told(1, "left standing:\n- It weakens a check: tests/test_a.py")
	c.told(2, "Round 1, left standing and sent back")
	c.told(2, "Its summary says so.")
	c.told(4, "The operator asked for that.")

	c.instruct("Change the tax")
	c.waits(c.sit(0, skip("test_tax"), builds("true"), play{ledger.Auditor, "", `{"findings": []}`}), "test_tax is now skipped")
	c.operator(ledger.Approval{Work: c.docket().Items[2].Last().Hash})
	c.sit(1)
	if caught := c.docket().Report(time.Time{}).Caught; len(caught) != 5 || !caught[0].Standing || caught[1].Standing {
		t.Errorf("the report has %+v", caught)
	}
}
