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
		// go test hides why a test was skipped, so scripts/test collects the reasons.
		if list, err := os.OpenFile(os.Getenv("BAILIFF_TEST_SKIPPED"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = list.WriteString(missing + "\n")
			_ = list.Close()
		}
		t.Skip("skipped: " + missing)
	}
}
