package judgecmd

import (
	"os"
	"testing"
	"time"

	"bailiff/internal/repo/judge/store"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/testkit"
)

func TestAVerdictGoesOnTheLedgerOnce(t *testing.T) {
	m := newMachine(t)
	root, ring := m.Repo(nil), ledger.KeyringOf(m.Home)[0]
	_, err := ledger.Init(root, ledger.KeyringOf(m.Home), "ann", time.Now())
	testkit.Must(t, err)
	m.Bailiff(root, "judge", "seal").Want(0)
	compare := []string{"judge", "compare", "random", "forager", "--id=first", "--commit=main"}

	testkit.Must(t, os.Rename(ring, ring+".away"))
	m.Bailiff(root, compare...).Want(1).Says("ADOPT", "is not on the ledger", "--id first")
	testkit.Must(t, os.Rename(ring+".away", ring))
	m.Bailiff(root, compare...).Want(0).Says("ledger   entry")
	m.Bailiff(root, append(compare, "--json")...).Want(0).Says(`"ledger_entry"`)
	m.Bailiff(root, "judge", "run", "random", "--episodes=1", "--training").Want(0)

	l, err := ledger.Open(root)
	testkit.Must(t, err)
	e, err := store.Beside(m.Home).Load("first")
	testkit.Must(t, err)
	verdicts := ledger.All[ledger.JudgeVerdict](l)
	if len(verdicts) != 1 {
		t.Fatalf("the ledger has %d verdicts", len(verdicts))
	}
	if v := verdicts[0].Says; v.Result != store.Adopt || !v.Sealed || v.Judge != e.Judge || v.Commit != m.Git(root, "rev-parse", "HEAD") || v.Figures["head"] != e.Head {
		t.Errorf("got %+v", v)
	}
}
