package launchers

import (
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
	"bailiff/internal/testkit/courttest"
)

func TestJoinedOverTLS(t *testing.T) {
	t.Parallel()
	agents.Each(t, func(t *testing.T, name launcher.Name) {
		w := newWorld(t, name)
		certificate, key := courttest.Certificate(t)
		court := courttest.Serve(testkit.NewMachine(t), "", "--tls-cert", certificate, "--tls-key", key)
		court.Join(w.Machine, "ann@example.com", "--ca", certificate)
		court.Court("rules", "add", "no-write: migrations/**", "shadow no-write: notes.md").Want(0) // and no sync

		run := w.agent.Run(w.project, "Migrate.", agents.Shell("touch notes.md"), agents.Shell("mkdir migrations && touch migrations/1.sql"), agents.Reply("Stopped."))
		w.check(run, w.has("notes.md") && !w.has("migrations/1.sql") && run.Told("no-write: migrations/**") > 0, "the company's rules did not hold")
		var row gjson.Result
		courttest.Eventually(t, "the background told the Court of the hold", func() bool {
			row = court.JSON("fleet").Get("0")
			return row.Get("holds").Int() > 0 && row.Get("sessions").Int() > 0
		})
		w.check(run, row.Get("[guarded,sessions,holds,shadow_hits]").Raw == "[true,1,1,1]", "the fleet has %s", row)
		w.Bailiff(w.project, "sync").Want(0)
		w.Bailiff(w.project, "verify", run.ID.ID).Want(0).Says("all sealed")
		court.Court("unwitnessed").Want(0).Says(run.ID.String()) // which lists what the Court holds a seal of
	})
}
