package court_test

import (
	"net/http"
	"testing"

	"bailiff/internal/core/procedure"
	"bailiff/internal/testkit"
)

func init() { furnishers = append(furnishers, furnishMatters) }

func furnishMatters(t *testing.T, w *world) {
	from, to := w.Vouched(w.owner, "gemini"), w.Vouched(w.owner, "aider")
	paper := &procedure.Paper{Writer: procedure.ByPerson, Facts: []string{private}}
	opening := procedure.Opening{Kind: procedure.KindClaim, Respondent: to.Handle, Move: procedure.NewMove(new(procedure.Matter), procedure.Bring, paper)}
	var m procedure.Matter
	testkit.Must(t, from.Do(t.Context(), http.MethodPost, procedure.MattersPath, opening, &m))
	w.owned["matters/{id}"], w.bodies["POST "+procedure.MattersPath] = m.ID, opening
}
