package testkit

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts runs each testscript file in testdata/script on a machine of its own,
// whose HOME is $WORK/home. Beside the usual commands there are:
//
//	repo                       make the current folder a git repository, with everything committed
//	status N PROGRAM ARG...    like exec, for a program that must exit with N
//	agent ID start|end         Claude Code starts or ends session ID in the current folder
//	agent ID run COMMAND       it really runs COMMAND, unless held; stdout is what the hooks said
//	agent ID write FILE TEXT   it writes a file, unless held
//	agent ID prompt|stop TEXT  the operator types, or the agent gives its final reply
func Scripts(t *testing.T) {
	Bin(t)
	machine := func(ts *testscript.TestScript) *Machine {
		m, _ := ts.Value(machineKey{}).(*Machine)
		return m
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			sub, _ := env.T().(testing.TB)
			m := MachineIn(sub, env.WorkDir)
			env.Defer(func() { settle(m.Home) })
			env.Values[machineKey{}] = m
			env.Vars = append(env.Vars, m.Env...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("sh", "-c", `git init -q -b main && git add -A && git commit -q --allow-empty -m "$PWD"`))
			},
			"status": status,
			"agent":  func(ts *testscript.TestScript, _ bool, args []string) { agent(ts, machine(ts), args) },
		},
	})
}

type machineKey struct{}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func agent(ts *testscript.TestScript, m *Machine, args []string) {
	s := m.Unstarted(ts.MkAbs("."), args[0])
	text := strings.Join(args[2:], " ")
	var first, second Answer
	switch args[1] {
	case "start":
		first = s.Send("SessionStart", Fields{"source": "startup"})
		ts.Check(os.MkdirAll(filepath.Dir(s.Transcript()), 0o700))
		ts.Check(os.WriteFile(s.Transcript(), []byte("{}\n"), 0o600))
	case "run":
		first, second = s.Exec(text)
	case "write":
		first = s.Write(args[2], strings.Join(args[3:], " ")+"\n")
	case "prompt":
		first = s.Prompt(text)
	case "stop":
		first = s.Stop(text)
	case "end":
		s.End()
	default:
		ts.Fatalf("agent cannot %s", args[1])
	}
	_, _ = ts.Stdout().Write([]byte(first.Stdout + second.Stdout))
}
