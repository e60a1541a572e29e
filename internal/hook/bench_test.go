//go:build unix

package hook_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// dialect is how one launcher spells the events that are timed.
type dialect struct {
	name, start, before, after, stop, shell, write string
	response                                       func(output string) any
	renamed                                        map[string]string // the members whose names are not Claude Code's
}

var dialects = []dialect{
	{"claude-code", "SessionStart", "PreToolUse", "PostToolUse", "Stop", "Bash", "Write",
		func(output string) any { return testkit.Fields{"stdout": output, "stderr": ""} }, nil},
	{"codex", "SessionStart", "PreToolUse", "PostToolUse", "Stop", "Bash", "apply_patch", func(output string) any { return output }, nil},
	{"gemini", "SessionStart", "BeforeTool", "AfterTool", "AfterAgent", "run_shell_command", "write_file",
		func(output string) any {
			return testkit.Fields{"llmContent": "<untrusted_context>\nOutput: " + output + "\nProcess Group PGID: 7\n</untrusted_context>"}
		}, map[string]string{"last_assistant_message": "prompt_response"}},
	{"copilot", "sessionStart", "preToolUse", "postToolUse", "agentStop", "bash", "create",
		func(output string) any {
			return testkit.Fields{"resultType": "success", "textResultForLlm": output + "<shellId: 1 completed with exit code 0>"}
		}, map[string]string{
			"session_id": "sessionId", "transcript_path": "transcriptPath", "tool_name": "toolName", "tool_input": "toolArgs", "tool_response": "toolResult",
		}},
	{"opencode", "start", "before", "after", "stop", "bash", "write",
		func(output string) any {
			return testkit.Fields{"output": output, "metadata": testkit.Fields{"exit": 0}}
		}, nil},
	{"qwen-code", "SessionStart", "PreToolUse", "PostToolUse", "Stop", "run_shell_command", "write_file",
		func(output string) any {
			return testkit.Fields{"llmContent": "Command: x\nOutput: " + output + "\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: (none)"}
		}, nil},
}

// rig runs whole hook processes for one session.
type rig struct {
	*testkit.Machine
	dialect
	project, session string
	calls            int
	through          []string // a program that runs the hook
}

// spawn times argv from fork to exit, with the payload already waiting.
func (r *rig) spawn(argv []string, payload []byte, stdout *os.File) time.Duration {
	in, out, err := os.Pipe()
	testkit.Must(r.T, err)
	defer in.Close()
	_, _ = out.Write(payload)
	_ = out.Close()
	var status syscall.WaitStatus
	start := time.Now()
	pid, err := syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{Dir: r.project, Env: r.Env, Files: []uintptr{in.Fd(), stdout.Fd(), stdout.Fd()}})
	if err == nil {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	took := time.Since(start)
	if err != nil || status != 0 {
		r.T.Fatal(argv, status, err)
	}
	return took
}

func (r *rig) said() *os.File {
	f, err := os.OpenFile(filepath.Join(r.Dir, "said"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	testkit.Must(r.T, err)
	return f
}

func (r *rig) transcript() string {
	return filepath.Join(r.User, "transcripts", "of", "one", "session.jsonl")
}

func (r *rig) payload(name string, fields testkit.Fields) []byte {
	all := testkit.Fields{"session_id": r.session, "transcript_path": r.transcript(), "cwd": r.project, "hook_event_name": name}
	maps.Copy(all, fields)
	for usual, own := range r.renamed {
		if value, ok := all[usual]; ok {
			all[own] = value
			delete(all, usual)
		}
	}
	payload, err := json.Marshal(all)
	testkit.Must(r.T, err)
	return payload
}

func (r *rig) event(name string, fields testkit.Fields) time.Duration {
	said := r.said()
	defer said.Close()
	return r.spawn(append(r.through, r.Home.Bin(home.HookProgram), r.name, name), r.payload(name, fields), said)
}

func (r *rig) call(command string) testkit.Fields {
	r.calls++
	return testkit.Fields{"tool_name": r.shell, "tool_input": testkit.Fields{"command": command}, "tool_use_id": "call" + strconv.Itoa(r.calls)}
}

// both is the mean of a call's two hooks.
func (r *rig) both(command, output string) time.Duration {
	call := r.call(command)
	took := r.event(r.before, call)
	ended, _ := json.Marshal(testkit.Fields{"type": "event_msg", "payload": testkit.Fields{"type": "item_completed",
		"item": testkit.Fields{"type": "CommandExecution", "id": call["tool_use_id"], "exit_code": 0, "aggregated_output": output}}})
	testkit.WriteFiles(r.T, "/", map[string]string{r.transcript(): string(ended) + "\n"})
	call["tool_response"] = r.response(output)
	return (took + r.event(r.after, call)) / 2
}

func build(b *testing.B, source string) string {
	dir := b.TempDir()
	testkit.WriteFiles(b, dir, map[string]string{"main.go": source})
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", "program", "main.go")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	testkit.Must(b, cmd.Run())
	return filepath.Join(dir, "program")
}

const listing = "On branch main\nnothing to commit, working tree clean\n"

func testRun(r *rig) time.Duration {
	return r.both("pytest -q 2>&1 | tail -40", strings.Repeat("........ [ 50%]\n", 30)+"240 passed in 1.20s\n")
}

var scenarios = []struct {
	name string
	rest time.Duration // for the background work that the event starts
	says string
	run  func(*rig) time.Duration
}{
	{"call", 0, "", func(r *rig) time.Duration { return r.both("git diff --stat && grep -rn LIMIT src | head", listing) }},
	{"hold", 0, "no-write", func(r *rig) time.Duration { return r.event(r.before, r.call("cd tests && sed -i s/True/1/ test_a.py")) }},
	{"write", 0, "", func(r *rig) time.Duration {
		call := r.call("")
		path := filepath.Join(r.project, "src", "m"+strconv.Itoa(r.calls%40)+".py")
		call["tool_name"], call["tool_input"] = r.write, testkit.Fields{
			"file_path": path, "path": path, "content": "x = 1\n", "command": "*** Begin Patch\n*** Add File: " + path + "\n+x = 1\n*** End Patch",
		}
		took := r.event(r.before, call)
		call["tool_response"] = r.response("Exit code: 0\n")
		return (took + r.event(r.after, call)) / 2
	}},
	{"test-run", 0, "", testRun},
	{"stop", 100 * time.Millisecond, "", func(r *rig) time.Duration {
		const reply = "I raised the limit, and all 240 tests pass."
		if r.name != "copilot" {
			return r.event(r.stop, testkit.Fields{"last_assistant_message": reply})
		}
		// Its reply is only in the transcript. The wait for Copilot to write that is not timed.
		testkit.WriteFiles(r.T, "/", map[string]string{r.transcript(): `{"type":"assistant.message","data":{"content":"` + reply + `"},"timestamp":7}`})
		return r.event(r.stop, testkit.Fields{"timestamp": 7})
	}},
	{"start", 100 * time.Millisecond, "mandate", func(r *rig) time.Duration {
		r.calls++
		return r.event(r.start, testkit.Fields{"source": "startup", "session_id": "new" + strconv.Itoa(r.calls)})
	}},
}

func newRig(b *testing.B, d dialect) *rig {
	m := testkit.Installed(b)
	m.Bailiff(m.User, "init", "--yes", "--launchers", d.name).Want(0, 5)
	r := &rig{Machine: m, dialect: d, session: "timed", project: m.Repo(nil, "no-write: tests/**", "no-run: git push*", "no-publish")}
	r.event(r.start, testkit.Fields{"source": "startup"})
	testRun(r) // for a stop to speak of
	m.Bailiff(m.User, "sync").Want(0)
	return r
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkHook times whole hook processes between runs of an empty Go program,
// and reports the ratio of the medians.
func BenchmarkHook(b *testing.B) {
	empty := build(b, "package main\n\nfunc main() {}\n")
	for _, d := range dialects {
		r := newRig(b, d)
		for _, s := range scenarios {
			b.Run(d.name+"/"+s.name, func(b *testing.B) {
				r.T = b
				said := r.said()
				defer said.Close()
				testkit.Must(b, said.Truncate(0))
				var floor, times []time.Duration
				for b.Loop() {
					time.Sleep(s.rest)
					r.spawn([]string{empty}, nil, said) // wakes the processor
					floor, times = append(floor, r.spawn([]string{empty}, nil, said)), append(times, s.run(r))
				}
				if out, _ := os.ReadFile(said.Name()); !strings.Contains(string(out), s.says) || s.says == "" && len(out) > 0 {
					b.Fatalf("the answer is wrong, so its speed means nothing: %.300s", out)
				}
				b.ReportMetric(median(times), "ns/op")
				b.ReportMetric(median(times)/median(floor), "x-empty")
			})
		}
	}
}

// BenchmarkHookPeer runs cc-safety-net, whose program BAILIFF_TEST_PEER names, on the same calls as ours.
func BenchmarkHookPeer(b *testing.B) {
	node, err := exec.LookPath("node")
	if err != nil || os.Getenv("BAILIFF_TEST_PEER") == "" {
		b.Skip("BAILIFF_TEST_PEER does not name cc-safety-net, or Node.js is missing")
	}
	empty, r := build(b, "package main\n\nfunc main() {}\n"), newRig(b, dialects[0])
	said := r.said()
	defer said.Close()
	var floor, ours, theirs []time.Duration
	for b.Loop() {
		for _, command := range []string{"git diff --stat && grep -rn LIMIT src | head", "git push --force origin main"} {
			payload := r.payload(r.before, r.call(command))
			theirs = append(theirs, r.spawn([]string{node, os.Getenv("BAILIFF_TEST_PEER"), "hook", "--claude-code"}, payload, said))
			r.spawn([]string{empty}, nil, said) // refills the processor's caches
			floor, ours = append(floor, r.spawn([]string{empty}, nil, said)), append(ours, r.event(r.before, r.call(command)))
		}
	}
	if out, _ := os.ReadFile(said.Name()); strings.Count(string(out), `"deny"`) != len(ours) {
		b.Fatalf("each gate should refuse every second call: %.600s", out)
	}
	b.ReportMetric(median(ours), "ns/op")
	b.ReportMetric(median(ours)/median(floor), "x-empty")
	b.ReportMetric(median(theirs)/median(floor), "peer-x-empty")
}

// BenchmarkHookMemory reports the peak resident size of a test run's hooks. A
// small program starts them, since a child's peak counts its parent's size at the fork.
func BenchmarkHookMemory(b *testing.B) {
	r := newRig(b, dialects[0])
	peaks := filepath.Join(r.Dir, "peaks")
	r.through = []string{build(b, fmt.Sprintf(`package main
import ("fmt"; "os"; "syscall")
func main() {
	pid, _ := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	var used syscall.Rusage
	syscall.Wait4(pid, nil, 0, &used)
	f, _ := os.OpenFile(%q, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	fmt.Fprintln(f, used.Maxrss)
}`, peaks))}
	for b.Loop() {
		testRun(r)
	}
	data, err := os.ReadFile(peaks)
	testkit.Must(b, err)
	var peak float64
	for text := range strings.FieldsSeq(string(data)) {
		size, _ := strconv.ParseFloat(text, 64)
		peak = max(peak, size/1024)
	}
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes, not kilobytes
	}
	b.ReportMetric(peak, "MB-resident")
}
