package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// ask runs a hook on a payload, and returns what it printed.
func ask(ctx context.Context, cmd *exec.Cmd, payload string, wait time.Duration) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(payload), &stdout, &stderr
	switch result, err := child.Run(ctx, cmd, child.Options{Timeout: wait}); {
	case err != nil:
		return "", err
	case result.TimedOut:
		return "", fmt.Errorf("it took over %s", wait)
	case result.Exit != 0:
		return "", fmt.Errorf("it exits %d: %s", result.Exit, plain.Line(stderr.String(), 200))
	}
	return stdout.String(), nil
}

// powerShell is the program that launchers give a hook's command line to on Windows.
func powerShell() string {
	if _, err := exec.LookPath("pwsh"); err == nil {
		return "pwsh"
	}
	return "powershell"
}

// gitBash is the POSIX shell of Git for Windows. The "bash" on the PATH is often WSL's.
func gitBash() string {
	git, err := exec.LookPath("git")
	if err != nil {
		git = `C:\Program Files\Git\cmd\git.exe`
	}
	top := filepath.Dir(filepath.Dir(git))
	if filepath.Base(top) == "mingw64" { // as Git Bash itself finds git
		top = filepath.Dir(top)
	}
	return filepath.Join(top, "bin", "bash.exe")
}

// canaries runs each registered hook the way that its launcher would, and reports the first that does not answer.
func (m *Machine) canaries(ctx context.Context, s source) []Finding {
	spec, program := s.spec, cmp.Or(s.staged, s.program)
	registered, _ := spec.Registered(launcher.ReadText(s.file), s.program) // silencers reports a wrong file
	// PowerShell takes a second to start, and the lines differ only in their last word.
	parsed := false
	for _, r := range registered {
		if r.Fault != "" {
			continue
		}
		cmd := exec.Command(program, string(spec.Name), r.Event)
		switch handler := spec.Handler(program, r.Hook); {
		case handler.Line == "" && program == "": // a project's script, which looks for one of these two
			cmd = exec.Command(m.Home.Bin(home.HookProgram), string(spec.Name), r.Event)
			if !exists(cmd.Path) {
				cmd = exec.Command(home.Program, "hook", string(spec.Name), r.Event)
			}
		case handler.Line == "":
		case runtime.GOOS != "windows":
			cmd = exec.Command("/bin/sh", "-c", handler.Line)
		case handler.POSIX:
			cmd = exec.Command(gitBash(), "-c", handler.Line)
		case !parsed || program == "":
			cmd = exec.Command(powerShell(), "-NoProfile", "-NonInteractive", "-Command", handler.Line)
			parsed = true
		}
		cmd.Env = append(cmd.Environ(), s.env...)
		canary := launcher.Canary(rand.Text())
		answer, err := ask(ctx, cmd, canary, r.Wait())
		if err == nil && strings.TrimSpace(answer) != strings.TrimSpace(canary) { // PowerShell may end the line its own way
			err = fmt.Errorf("it printed %q", plain.Cut(answer, 100))
		}
		if err != nil {
			return []Finding{problem("the "+r.Event+" hook does not answer: "+err.Error(), s.mend)}
		}
	}
	return nil
}
