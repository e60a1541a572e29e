//go:build linux

package shell_test

import (
	"os/exec"
	"testing"

	"bailiff/internal/shell"
	"bailiff/internal/testkit"
)

func starter(t *testing.T) func(args ...string) *exec.Cmd {
	return func(args ...string) *exec.Cmd { return testkit.PowerShell(t, args...) }
}

func TestAgainstPowerShell(t *testing.T) { shell.AgainstPowerShell(t, starter(t)) }

func TestStatusAgainstPowerShell(t *testing.T) { shell.StatusAgainstPowerShell(t, starter(t)) }
