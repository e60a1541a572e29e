package entry

// KindWitness is the kind of a Witness line. A session on a machine with no Clerk has none.
const KindWitness = "witness"

// LeafAttestation is the kind of the leaf that holds what a witnessing Clerk saw.
const LeafAttestation = "attestation"

// The states of a Witness line. A session's last one counts.
const (
	Witnessed      = "witnessed"
	WitnessRefused = "refused"
	WitnessPending = "pending" // the Clerk did not answer in time, and the background asks again
)

// Witness records the Clerk's inspection of the programs and the launcher's hooks.
type Witness struct {
	State   string `json:"state"`
	Saw     string `json:"saw,omitempty"`
	Profile string `json:"profile,omitempty"` // the folder of the launcher's settings
	Lodges
}

func (Witness) Kind() string { return KindWitness }
func (w Witness) Summary() string {
	switch w.State {
	case Witnessed:
		return "yes, the Clerk saw " + w.Saw
	case WitnessRefused:
		return "no, the Clerk refused: " + w.Saw
	}
	return "pending, as the Clerk did not answer in time"
}
