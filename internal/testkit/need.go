package testkit

import (
	"os"
	"testing"
)

// Need skips a test that lacks something beyond Go and git. With
// BAILIFF_TEST_ALL=1, as in CI, it fails instead.
func Need(t testing.TB, have bool, missing string) {
	t.Helper()
	switch {
	case have:
	case os.Getenv("BAILIFF_TEST_ALL") == "1":
		t.Fatal(missing)
	default:
		t.Skip("skipped: " + missing)
	}
}
