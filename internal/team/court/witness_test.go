package court_test

import (
	"testing"

	"bailiff/internal/team/court"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestUnwitnessedSessionsAreMarkedOrRefused(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for _, required := range []bool{false, true} {
			c, ctx := courttest.Open(t, court.Options{Database: newDatabase(), RequireWitness: required}), t.Context()
			clerk, elsewhere := c.Machine("ann@example.com", "acme"), c.Machine("bo@example.com", "acme")
			codex, second := c.Vouched(clerk, "codex"), c.Vouched(clerk, "clerk")
			attest := func(by courttest.Agent, ref string) error {
				_, err := by.Lodge(ctx, courtapi.Lodgement{Kind: "order", Ref: ref}, courtapi.Lodgement{Kind: "attestation", Ref: ref + ":witness"})
				return err
			}
			testkit.Must(t, attest(clerk, "codex:seen"))
			testkit.Must(t, attest(elsewhere, "codex:unseen"))
			for _, other := range []courttest.Agent{codex, second} {
				if err := attest(other, "codex:unseen"); !courtapi.Is(err, courtapi.CodeForbidden) {
					t.Errorf("%s attested: %v", other.Handle, err)
				}
			}
			for _, ref := range []string{"codex:seen", "codex:unseen"} {
				_, lodged := codex.Lodge(ctx, courtapi.Lodgement{Kind: "delivery", Ref: ref + ":report"})
				_, sealed := codex.Seal(ctx, courttest.Chain(t, codex.Signer, ref, "a", 0))
				for _, err := range []error{lodged, sealed} {
					if refused := required && ref == "codex:unseen"; courtapi.Is(err, courtapi.CodeUnwitnessed) != refused || (err != nil) != refused {
						t.Errorf("required %v, %s: %v", required, ref, err)
					}
				}
			}
			marked, err := court.Unwitnessed(ctx, c.DB, 0)
			if err != nil || required != (len(marked) == 0) || !required && (len(marked) != 1 || marked[0].Session != "codex:unseen") {
				t.Errorf("required %v: %+v, %v", required, marked, err)
			}
		}
	})
}
