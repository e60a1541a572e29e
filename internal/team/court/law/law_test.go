package law_test

import (
	"strings"
	"testing"

	"bailiff/internal/team/court/law"
)

func TestBuiltinLawIsNumbered(t *testing.T) {
	for _, i := range law.Builtin() {
		if _, ok := i.Section("1"); !ok || i.Version < 1 || !strings.HasPrefix(i.Text, "# ") || i.From.IsZero() != (i.Version == 1) {
			t.Errorf("%s@%d needs a title, a section 1 and, if it amends, a date", i.ID, i.Version)
		}
	}
}
