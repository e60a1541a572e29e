package testkit_test

import (
	"os"
	"testing"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

func TestIdleWaitsForWorkThatHoldsNoLock(t *testing.T) {
	m := testkit.Installed(t)
	testkit.Must(t, os.Remove(m.Home.Bin(home.Program)))
	testkit.WriteFiles(t, m.Home.Path("bin"), map[string]string{home.Program: "#!/bin/sh\nsleep 0.5\ntouch done\n"})
	m.Start(m.Repo(nil))
	m.Idle()
	if _, err := os.Stat(m.Home.Path("done")); err != nil {
		t.Errorf("the work is still under way: %v", err)
	}
}
