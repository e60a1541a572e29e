package sitting

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher/headless"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1", "GH_TOKEN": "dummy", "PATH": "/usr/bin:" + os.Getenv("PATH"),
		"GIT_AUTHOR_NAME": "Ann", "GIT_AUTHOR_EMAIL": "ann@example.com", "GIT_COMMITTER_NAME": "Ann", "GIT_COMMITTER_EMAIL": "ann@example.com",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

// court is a repository with an assize, whose models are played by a script.
type court struct {
	*testing.T
	root    string
	keys    ledger.Keyring
	script  []play
	prompts []string // of the runs with tools
	caps    Options
	kill    context.CancelFunc
}

// play is one run with tools: a shell command in its work tree, and its reply.
type play struct{ role, shell, reply string }

var (
	accept = play{ledger.Reviewer, "", `Fine. {"verdict": "accept"}`}
	drafts = play{ledger.Vizier, "", `{"text": "Test more", "price": 2}`}
	block  = play{ledger.Reviewer, "", `{"verdict": "block", "criterion": 3, "findings": ["it has no test"]}`}
)

func builds(shell string) play { return play{ledger.Builder, shell, "Done."} }

const settings = `
[models]
builder = ["claude-code:small", "codex:small"]
reviewer = ["gemini"]
vizier = ["gemini"]
auditor = ["gemini", "claude-code:large"]
`

func newCourt(t *testing.T, before, after string) *court {
	t.Parallel()
	c := &court{T: t, root: t.TempDir(), keys: ledger.Keyring{t.TempDir()}}
	testkit.WriteFiles(t, c.root, map[string]string{
		"limit": "10\n", "notes": "first\n", "test.sh": "grep -qx 10 limit\n", charter.ConfigFile: before + settings + after,
		"pins.toml": "[[pin]]\nname = 'limit'\ncheck = 'sh test.sh'\n[[pin.mutant]]\npath = 'limit'\nold = '10'\nnew = '99'\n",
	})
	_, err := charter.Init(c.root, c.keys, charter.Setup{Principal: "ann@example.com", Trunk: "main", Launcher: "codex"}, time.Now())
	testkit.Must(t, err)
	c.sh("git init -q -b main && git add -A && git commit -qm first")
	return c
}

func (c *court) sh(command string) string { c.Helper(); return shell(c.T, c.root, command) }

func shell(t *testing.T, dir, command string, env ...string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

// operator takes the sitting's entries, signs one more and commits it.
func (c *court) operator(bodies ...ledger.Body) *ledger.Entry {
	c.Helper()
	c.sh("git merge -q --no-edit assize/trunk 2>/dev/null || ! git rev-parse -q --verify assize/trunk")
	e, err := ledger.Record(c.root, c.keys, ledger.Operator, time.Now(), bodies...)
	testkit.Must(c, err)
	c.sh("git add .assize && git commit -qm entry")
	return e
}

func (c *court) instruct(text string) *ledger.Entry {
	c.Helper()
	body, write, err := charter.Instruct(text, record.Hash{})
	testkit.Must(c, err)
	testkit.Must(c, write(c.root))
	return c.operator(body)
}

func (c *court) launch(_ context.Context, r headless.Request) (headless.Result, error) {
	result := headless.Result{Reply: `{"pins": 0.9, "review": 0.7, "findings": "1-3", "p": 0.5}`, USD: 0.25, Priced: true}
	if strings.Contains(strings.Join(r.Env, " "), "GH_TOKEN") {
		c.Error("an agent was given the GitHub token")
	}
	if !r.Tools {
		return result, nil
	}
	if len(c.script) == 0 || !strings.HasPrefix(r.Prompt, "You are the "+c.script[0].role) {
		c.Fatalf("a run was not expected, with %v left:\n%s", c.script, r.Prompt)
	}
	next := c.script[0]
	c.script, c.prompts, result.Reply = c.script[1:], append(c.prompts, r.Prompt), next.reply
	switch next.shell {
	case "fail":
		return result, errors.New("overloaded")
	case "kill":
		const claude = `{"type":"assistant","message":{"id":"m","usage":{"input_tokens":600,"output_tokens":100}}}` + "\n"
		_, err := r.Output.Write([]byte(claude + claude + `{"type":"turn.completed","usage":{"input_tokens":700}}`))
		testkit.Must(c, err)
		c.kill()
	default:
		shell(c.T, r.Dir, next.shell, r.Env...)
	}
	return result, nil
}

func (c *court) try(script ...play) (*Outcome, error) {
	ctx, cancel := context.WithCancel(c.Context())
	defer cancel()
	r, err := repo.Open(ctx, c.root)
	testkit.Must(c, err)
	o := c.caps
	c.script, c.prompts, c.kill = script, nil, cancel
	o.Keys, o.Now, o.Launch, o.Say = c.keys, time.Now, c.launch, func(line string) { c.Log(line) }
	return Sit(ctx, r, o)
}

// sit holds a sitting that must use the whole script and make so many merges, and leave the operator's work tree alone.
func (c *court) sit(merges int, script ...play) *Outcome {
	c.Helper()
	const state = "git rev-parse HEAD; git --no-optional-locks status --porcelain; cksum .git/index"
	before := c.sh(state)
	o, err := c.try(script...)
	testkit.Must(c, err)
	if len(c.script) > 0 || len(o.Merged) != merges || c.sh(state) != before {
		c.Fatalf("left %v of the script, and gave %+v", c.script, o)
	}
	return o
}

func (c *court) waits(o *Outcome, why string) docket.Obligation {
	c.Helper()
	for _, owed := range o.Owed {
		if owed.Holder == ledger.Operator && strings.Contains(owed.Why, why) {
			return owed
		}
	}
	c.Fatalf("nothing waits for the operator because %q: %+v", why, o)
	return docket.Obligation{}
}

func (c *court) told(run int, text string) {
	c.Helper()
	if !strings.Contains(c.prompts[run], text) {
		c.Fatalf("run %d was not told %q:\n%s", run, text, c.prompts[run])
	}
}

func (c *court) docket() *docket.Docket {
	r, err := repo.Open(c.Context(), c.root)
	testkit.Must(c, err)
	l, err := gate.LedgerAt(r, charter.RecordRef)
	testkit.Must(c, err)
	config, err := charter.At(r, charter.RecordRef)
	testkit.Must(c, err)
	return docket.Read(l, config, time.Now())
}

func (c *court) has(revision, path, want string) {
	c.Helper()
	if got := c.sh("git show " + revision + ":" + path); got != want {
		c.Fatalf("%s has %q, want %q", path, got, want)
	}
}

// withRemote gives the repository a bare origin, and returns its path.
func (c *court) withRemote() string {
	origin := filepath.Join(c.TempDir(), "origin.git")
	c.sh("git clone -q --bare . " + origin + " && git remote add origin " + origin)
	return origin
}

// amend allows the change whose digest the operator was asked about.
func (c *court) amend(owed docket.Obligation) {
	c.Helper()
	digest, err := record.ParseHash(regexp.MustCompile("[0-9a-f]{64}").FindString(owed.Why))
	testkit.Must(c, err)
	c.operator(ledger.Amendment{Digest: digest, Measurement: "it was needed twice this week", Reason: "as asked"})
}
