package agents

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// hang is how long a launcher may take on a very busy machine.
const hang = 4 * time.Minute

// Agent is one launcher with a scripted model of its own. It does one run at a
// time: for two at once, make two.
type Agent struct {
	Launcher launcher.Name
	// Env is the machine's environment with the launchers on PATH and this model as their own.
	Env []string
	// Flags let the agent use its tools with nobody to approve them. A test may change them.
	Flags []string
	// Tokens is the size of context that Codex or Gemini is told with the next answer. A large one makes it compact.
	Tokens atomic.Int64

	machine            *testkit.Machine
	mu                 sync.Mutex
	steps, helperSteps []Step
	requests           []Request
	running            bool
}

// Request is what the model was sent once: the text of the whole conversation so far.
type Request struct {
	Helper bool
	Text   string
}

// New points the machine's launcher at a scripted model. The test must be isolated: see Isolate.
func New(m *testkit.Machine, name launcher.Name) *Agent {
	m.T.Helper()
	node, err := exec.LookPath("node")
	testkit.Must(m.T, err)
	if !isolated() {
		m.T.Fatal("a real launcher runs only within agents.Isolate or agents.Each")
	}
	key, url, tmp := "sk-ant-dummy-"+rand.Text(), server().URL, filepath.Join(m.Dir, "tmp")
	a := &Agent{Launcher: name, machine: m, Env: slices.Clone(m.Env)}
	for i, variable := range a.Env {
		if strings.HasPrefix(variable, "PATH=") {
			a.Env[i] += ":" + os.Getenv(binVariable) + ":" + filepath.Dir(node)
		}
	}
	a.Env = append(a.Env, "SHELL=/bin/bash", "XDG_RUNTIME_DIR="+tmp)
	switch name {
	case claude.Name:
		a.Flags = []string{"--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,Agent,Skill"}
		a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY="+key, "CLAUDE_CODE_TMPDIR="+tmp, "CLAUDE_CODE_MAX_RETRIES=0",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
	case codex.Name:
		a.Flags = []string{"-s", "workspace-write", "--dangerously-bypass-hook-trust"}
		a.Env = append(a.Env, "OPENAI_API_KEY="+key)
		a.configure(".codex/config.toml", func(old string) string {
			return "model_provider = \"scripted\"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n" +
				"features.plugins = false\nfeatures.daemon_auto_start = false\nfeatures.daemon_updates = false\n" +
				`model_providers.scripted = { name = "scripted", base_url = "` + url + `/v1", wire_api = "responses", ` +
				`env_key = "OPENAI_API_KEY", request_max_retries = 0, stream_max_retries = 0 }` + "\n" + old
		})
	case gemini.Name:
		a.Flags = []string{"--approval-mode", "yolo"}
		a.Env = append(a.Env, "GEMINI_API_KEY="+key, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_MODEL=gemini-2.5-pro",
			"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
			"GEMINI_CLI_SYSTEM_SETTINGS_PATH="+filepath.Join(tmp, "none"), "GEMINI_CLI_SYSTEM_DEFAULTS_PATH="+filepath.Join(tmp, "none"))
		a.configure(".gemini/settings.json", func(old string) string {
			return strings.Replace(cmp.Or(old, `{"hooks":{}}`), "{", `{"scripted":true,"security":{"auth":{"selectedType":"gemini-api-key"}},`+
				`"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},`+
				`"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false},`, 1)
		})
	}
	byKey.Store(key, a)
	m.T.Cleanup(func() { byKey.Delete(key) })
	return a
}

// configure edits one of the user's files, once.
func (a *Agent) configure(name string, edit func(old string) string) {
	if old, _ := os.ReadFile(filepath.Join(a.machine.User, name)); !bytes.Contains(old, []byte(`"scripted"`)) {
		testkit.WriteFiles(a.machine.T, a.machine.User, map[string]string{name: edit(string(old))})
	}
}

// Script gives the model its answers, for a launcher that the test or the product starts with Env.
func (a *Agent) Script(steps ...Step) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.steps, a.helperSteps, a.requests = steps, nil, nil
}

// Requests returns what the model has been sent since its script was set.
func (a *Agent) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Command prepares the launcher with the given arguments, in dir.
func (a *Agent) Command(dir string, args ...string) *exec.Cmd {
	cmd := a.machine.Command(dir, filepath.Join(os.Getenv(binVariable), adapters.For(a.Launcher).Program), args...)
	cmd.Env = a.Env
	return cmd
}

// Run is one run of a launcher, from a prompt to its exit.
type Run struct {
	ID       home.SessionID
	Dir      string
	Reply    string // the last one
	Output   string // all that the launcher printed
	Requests []Request
}

// Told counts how often text is in the conversation that the main agent was last sent.
func (r *Run) Told(text string) int { return r.told(false, text) }

// HelperTold is Told for the last subagent.
func (r *Run) HelperTold(text string) int { return r.told(true, text) }

func (r *Run) told(helper bool, text string) int {
	for _, request := range slices.Backward(r.Requests) {
		if request.Helper == helper {
			return strings.Count(request.Text, text)
		}
	}
	return 0
}

// Run starts a session in dir and waits for the launcher to exit.
func (a *Agent) Run(dir, prompt string, steps ...Step) *Run {
	a.machine.T.Helper()
	return a.start(dir, "", prompt, steps)()
}

// Start is Run that returns at once. Call wait from the test's goroutine.
func (a *Agent) Start(dir, prompt string, steps ...Step) (wait func() *Run) {
	a.machine.T.Helper()
	return a.start(dir, "", prompt, steps)
}

// Resume goes on with an earlier run's session.
func (a *Agent) Resume(earlier *Run, prompt string, steps ...Step) *Run {
	a.machine.T.Helper()
	return a.start(earlier.Dir, earlier.ID.ID, prompt, steps)()
}

func (a *Agent) arguments(session, prompt string) []string {
	resume := func(word string) []string {
		if session == "" {
			return nil
		}
		return []string{word, session}
	}
	switch a.Launcher {
	case codex.Name:
		return slices.Concat([]string{"exec", "--json", "--skip-git-repo-check"}, a.Flags, resume("resume"), []string{prompt})
	case gemini.Name:
		return slices.Concat([]string{"-o", "stream-json", "-p", prompt}, a.Flags, resume("--resume"))
	default:
		return slices.Concat([]string{"-p", prompt, "--output-format", "stream-json", "--verbose"}, a.Flags, resume("--resume"))
	}
}

func (a *Agent) setRunning(running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = running
}

func (a *Agent) start(dir, session, prompt string, steps []Step) func() *Run {
	t := a.machine.T
	t.Helper()
	a.Script(steps...)
	a.setRunning(true)
	var stdout, stderr bytes.Buffer
	cmd := a.Command(dir, a.arguments(session, prompt)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	process, err := child.Start(t.Context(), cmd, child.Options{Timeout: hang})
	testkit.Must(t, err)
	return func() *Run {
		t.Helper()
		result, err := process.Wait()
		a.setRunning(false)
		r := &Run{Dir: dir, Output: stdout.String() + stderr.String(), Requests: a.Requests()}
		if err != nil || result.Exit != 0 {
			t.Fatalf("%s: exit %d, %v\n%s", cmd, result.Exit, err, r.Output)
		}
		for line := range strings.Lines(stdout.String()) {
			event := gjson.Parse(line)
			session = cmp.Or(session, event.Get("session_id").Str, event.Get("thread_id").Str)
			switch kind := event.Get("type").Str; {
			case kind == "result" && a.Launcher == claude.Name:
				r.Reply = event.Get("result").Str
			case kind == "message" && event.Get("role").Str == "assistant":
				r.Reply = event.Get("content").Str
			case event.Get("item.type").Str == "agent_message":
				r.Reply = event.Get("item.text").Str
			}
		}
		r.ID = home.NewSessionID(string(a.Launcher), session)
		return r
	}
}
