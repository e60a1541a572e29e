package evidence

import (
	"errors"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func TestStoredAcknowledgementsOpen(t *testing.T) {
	h := home.Home(t.TempDir())
	const first = `{"version":1,"time":"2027-01-02T09:00:00Z","checkpoint":"a signed checkpoint"}` + "\n"
	testkit.WriteFiles(t, string(h), map[string]string{acknowledgedFile: first})
	all, err := Acknowledged(h)
	if err != nil || !all.Has(record.Seal{Checkpoint: "a signed checkpoint"}) || all.Has(record.Seal{Checkpoint: "a later one"}) {
		t.Errorf("it reads as %v (%v)", all, err)
	}
	testkit.WriteFiles(t, string(h), map[string]string{acknowledgedFile: first + `{"version":2}` + "\n"})
	_, err = Acknowledged(h)
	if _, newer := errors.AsType[*record.NewerError](err); !newer {
		t.Errorf("a newer line gives %v", err)
	}
}
