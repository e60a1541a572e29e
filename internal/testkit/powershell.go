package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// PowerShell returns a command that runs real PowerShell in a home of its own, with no profile and nothing sent anywhere.
func PowerShell(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	program, err := exec.LookPath("pwsh")
	Need(t, err == nil, "PowerShell (pwsh)")
	cmd := exec.Command(program, append([]string{"-NoProfile", "-NonInteractive"}, args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{
		"HOME=" + cmd.Dir, "TMPDIR=" + cmd.Dir, "PATH=" + os.Getenv("PATH"), "NO_COLOR=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
	return cmd
}
