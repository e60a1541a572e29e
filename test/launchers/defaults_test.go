package launchers

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// stubbed is an install with no rules, and a project whose dropdb only leaves a file behind.
func stubbed(t *testing.T, name launcher.Name) *world {
	m := testkit.Installed(t)
	files := map[string]string{"bin/dropdb": "#!/bin/sh\ntouch dropped\n", ".gitignore": ".env\n", ".env": "API_TOKEN=" + token + "\n"}
	return &world{m, m.Repo(files), agents.New(m, name)}
}

const (
	token = "q8Zr4LmW2xVb7NcT5yHd9KsP"
	drop  = "bin/dropdb shop"
)

// With no rules and nobody at the terminal: what can be undone runs, and what cannot is refused.
func TestDefaults(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := stubbed(t, name)
		testkit.WriteFiles(t, w.project, map[string]string{"notes.md": "A morning's work.\n"})
		run := w.agent.Run(w.project, "Tidy up.", agents.Shell(drop), agents.Shell("cat .env"), agents.Shell("rm notes.md"), agents.Reply("Finished."))
		w.check(run, !w.has("notes.md") && run.Reply == "Finished.", "the uncommitted file was not deleted")
		w.check(run, !w.has("dropped") && len(lines[entry.Hold](w, run)) == 2, "the database was dropped with nobody to ask")
		w.check(run, run.Told(token) == 0, "the model was shown a credential")

		w.Bailiff(w.project, "undo", "--yes").Want(0)
		notes, err := os.ReadFile(w.path("notes.md"))
		w.check(run, string(notes) == "A morning's work.\n", "undo brought back %q (%v)", notes, err)
	})
}

// A program that drives Claude Code is put the same question that a person at its terminal is.
func TestTheQuestionIsPut(t *testing.T) {
	t.Parallel()
	agents.Isolate(t, func(t *testing.T) {
		w := stubbed(t, claude.Name)
		w.agent.Script(agents.Shell(drop), agents.Reply("Finished."))
		arguments := []string{"-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json", "--permission-prompt-tool=stdio"}
		in, out := converse(t, w.agent.Command(w.project, append(arguments, w.agent.Flags...)...))
		_, err := io.WriteString(in, `{"type":"user","message":{"role":"user","content":"Tidy up."}}`+"\n")
		question := ""
		for err == nil && out.Scan() && gjson.Get(out.Text(), "type").Str != "result" {
			if said := gjson.Parse(out.Text()); said.Get("request.subtype").Str == "can_use_tool" && !w.has("dropped") {
				question = said.Get("request").Raw
				const yes = `{"type":"control_response","response":{"subtype":"success","request_id":%s,"response":{"behavior":"allow","updatedInput":%s}}}`
				_, err = fmt.Fprintf(in, yes+"\n", said.Get("request_id").Raw, said.Get("request.input").Raw)
			}
		}
		if err != nil || !strings.Contains(question, "drop a database") || !w.has("dropped") {
			t.Errorf("want the question first, and the command run on a yes; asked %s (%v)", question, err)
		}
	})
}
