//go:build linux

package shell_test

import (
	"os/exec"
	"testing"

	"bailiff/internal/shell"
	"bailiff/internal/testkit"
)

func TestAgainstZsh(t *testing.T) {
	_, err := exec.LookPath("zsh")
	testkit.Need(t, err == nil, "zsh")
	shell.AgainstZsh(t)
}
