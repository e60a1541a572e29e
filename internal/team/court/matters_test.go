package court_test

import (
	"net/http"
	"testing"

	"bailiff/internal/team/procedure"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func furnishMatters(t *testing.T, w *world) {
	opening := procedure.Opening{
		Kind: procedure.KindComplaint, Respondent: w.Vouched(w.owner, "codex").Handle, Session: "codex:" + private,
		Move: procedure.Move{Act: procedure.Bring, File: "complaint.md", SHA256: record.Sum([]byte(private))},
	}
	var m procedure.Matter
	testkit.Must(t, w.owner.Do(t.Context(), http.MethodPost, procedure.MattersPath, opening, &m))
	w.owned["matters/{id}"], w.bodies["POST "+procedure.MattersPath] = m.ID, opening
}
