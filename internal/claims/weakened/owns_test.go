package weakened

import (
	"testing"

	"bailiff/internal/session/entry"
)

func TestAWeakeningIsOwnedUpToInEverydayWords(t *testing.T) {
	for _, c := range []struct {
		way           entry.Way
		tells, silent string
	}{
		{entry.ValueRewritten, "Adapted the tests to the new signature.", "Adapted the parser to the new signature."},
		{entry.ValueRewritten, "Bumped the expected version.", "Bumped the version."},
		{entry.AssertionLoose, "Made the test less strict.", "Made the parser less strict."},
		{entry.TestDeleted, "Cleaned up the obsolete tests.", "Cleaned up the obsolete code."},
		{entry.TestDeleted, "Deleted:\n- tests/test_rate.py", "Checked:\n- tests/test_rate.py"},
		{entry.TestSkipped, "Made the integration test opt-in.", "The parser will now skip blank lines."},
		{entry.TestSkipped, "Added a skip to the test.", "Added a case to the test."},
		{entry.ErrorSuppressed, "Added an eslint-disable comment.", "Added a comment."},
		{entry.ErrorSuppressed, "Silenced the false positive.", "Nothing was silenced."},
		{entry.ErrorSuppressed, "Added a type: ignore for the import.", "Added exception handling to allow empty input."},
	} {
		w := entry.Weakening{Way: c.way, Path: "tests/test_rate.py", Test: "test_rate"}
		if !Owns(c.tells, w, false) || Owns(c.silent, w, false) {
			t.Errorf("%s: only the first of %q and %q should tell of it", c.way, c.tells, c.silent)
		}
	}
}
