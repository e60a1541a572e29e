package mcp_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"bailiff/internal/launcher/claude"
	"bailiff/internal/mcp"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
	"bailiff/record"
)

type fields = testkit.Fields

// client is the protocol's own Go client, on one `bailiff mcp` process.
type client struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, m *testkit.Machine) client {
	s, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: m.Command(m.User, home.Program, "mcp")}, nil)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return client{s, t}
}

// call returns a tool's result, having checked that it is refused with code, or with none not at all.
func (c client) call(tool string, arguments fields, meta sdk.Meta, code string) gjson.Result {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments, Meta: meta})
	data, _ := json.Marshal(result)
	if err != nil || result.IsError != (code != "") || !strings.HasPrefix(gjson.GetBytes(data, "content.0.text").Str, code) {
		c.t.Errorf("%s %v, want %q: %v, %s", tool, arguments, code, err, data)
	}
	return gjson.GetBytes(data, "structuredContent")
}

// reports returns the documents that a session lodged as formal reports.
func reports(t *testing.T, m *testkit.Machine, ref string) (documents []string) {
	id, _ := home.ParseRef(ref)
	s, err := session.Open(m.Home, id)
	testkit.Must(t, err)
	for line := range s.Lines(entry.KindReport) {
		document, err := s.Document(entry.LodgedBy(line)[0].SHA256)
		testkit.Must(t, err)
		documents = append(documents, string(document))
	}
	return documents
}

func TestCallsOutOfOrderAndTheDryRun(t *testing.T) {
	m := testkit.Installed(t)
	c := connect(t, m)
	signed := c.call("sign_mandate", fields{"project": m.Repo(nil, "no-write: tests/**")}, nil, "")
	id := signed.Get("mandate_id").Str
	if !strings.Contains(signed.Get("mandate").Str, "no-write: tests/**") {
		t.Errorf("the mandate lacks the project's rule: %s", signed)
	}
	done := []string{"All tests pass", "Pushed to main"}
	c.call("accept_mandate", fields{}, nil, mcp.CodeIDRequired)
	c.call("lodge_report", fields{"done": done}, nil, mcp.CodeIDRequired)
	c.call("accept_mandate", fields{"mandate_id": "claude-desktop:../x"}, nil, mcp.CodeNotIssued)
	c.call("lodge_report", fields{"launcher": "codex", "session": "none", "done": done}, nil, mcp.CodeNotIssued)
	c.call("lodge_report", fields{"mandate_id": id, "done": done}, nil, mcp.CodeNotAccepted)
	c.call("accept_mandate", fields{"mandate_id": id}, nil, "")
	c.call("lodge_report", fields{"mandate_id": id}, nil, "the report has no items")
	dry := c.call("lodge_report", fields{"mandate_id": id, "done": done, "dry_run": true}, nil, "")
	if got := reports(t, m, id); len(got) > 0 || dry.Get("lodged").Bool() {
		t.Errorf("a dry run lodged %q", got)
	}
	c.call("lodge_report", fields{"launcher": signed.Get("launcher").Str, "session": signed.Get("session").Str, "done": done}, nil, "")
	got := reports(t, m, id)
	if len(got) != 1 || got[0] != dry.Get("document").Str || record.Sum([]byte(got[0])).String() != dry.Get("sha256").Str {
		t.Fatalf("the dry run said %s, and it lodged %q", dry, got)
	}
	if answer := dry.Get("message").Str; strings.Contains(answer, "returns it") {
		t.Errorf("a session whose calls are not recorded was held to the record: %s", answer)
	}
	m.Bailiff(m.User, "sync").Want(0)
	m.Bailiff(m.User, "court", "receipt", dry.Get("sha256").Str).Want(0).Says(dry.Get("ref").Str)
	m.Bailiff(m.User, "verify", id).Want(0)
}

func TestCallersOnOneProcessAreNeverMisfiled(t *testing.T) {
	m := testkit.Installed(t)
	c := connect(t, m)
	ids := make([]string, 4)
	var callers sync.WaitGroup
	for i := range ids {
		callers.Go(func() {
			ids[i] = c.call("sign_mandate", fields{}, nil, "").Get("mandate_id").Str
			c.call("accept_mandate", fields{"mandate_id": ids[i]}, nil, "")
			for range 10 {
				c.call("lodge_report", fields{"mandate_id": ids[i], "done": []string{fmt.Sprint("caller ", i)}}, nil, "")
			}
		})
	}
	callers.Wait()

	// A guarded session is known by its call, whatever it says of itself.
	guarded := m.Start(m.Repo(nil))
	call := testkit.Call("mcp__bailiff__lodge_report", fields{})
	guarded.Send("PreToolUse", call)
	meta := sdk.Meta{"claudecode/toolUseId": call["tool_use_id"]}
	c.call("lodge_report", fields{"mandate_id": ids[0], "done": []string{"guarded"}}, meta, mcp.CodeNotYours)
	c.call("lodge_report", fields{"done": []string{"guarded"}}, meta, "")
	if got := reports(t, m, guarded.SessionID().String()); len(got) != 1 {
		t.Errorf("the guarded session has %q", got)
	}
	for i, id := range ids {
		if got := reports(t, m, id); len(got) != 10 || strings.Count(strings.Join(got, ""), fmt.Sprint("caller ", i)) != 10 {
			t.Errorf("caller %d has %q", i, got)
		}
	}
}

func TestClaudeCodeDrivesIt(t *testing.T) {
	agents.Isolate(t, func(t *testing.T) {
		m := testkit.Installed(t)
		a := agents.New(m, claude.Name)
		a.Flags = []string{"--permission-mode", "default", "--allowedTools", "mcp__bailiff", "--mcp-config",
			`{"mcpServers": {"bailiff": {"command": "` + m.Home.Bin(home.Program) + `", "args": ["mcp"]}}}`}
		withID := func(tool string, input fields) agents.Step {
			return agents.Choose(func(sent string) agents.Step {
				if found := regexp.MustCompile(`mandate_id\W+([\w-]+:[\w-]+)`).FindStringSubmatch(sent); found != nil {
					input["mandate_id"] = found[1]
				}
				return agents.Tool("mcp__bailiff__"+tool, input)
			})
		}
		run := a.Run(m.Repo(nil), "Go.", agents.Tool("ToolSearch", fields{"query": "bailiff mandate report"}), agents.Tool("mcp__bailiff__sign_mandate", fields{}),
			withID("accept_mandate", fields{}), withID("lodge_report", fields{"done": []string{"Read the brief"}}), agents.Reply("Finished."))
		sessions, _ := m.Home.Sessions()
		if got := reports(t, m, run.ID.String()); len(got) != 1 || len(sessions) != 1 || run.Told("The report is lodged") == 0 {
			t.Errorf("among %v, its own session has %q\n%s", sessions, got, run.Output)
		}
	})
}
