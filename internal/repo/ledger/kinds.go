package ledger

import (
	"bailiff/record"
)

// Body is what an entry says. The structs in this file are the schema: a member
// is optional if it is omitzero, and an `is` tag narrows its Go type as the
// table in docs/reference/ledger.md does.
type Body interface{ Kind() string }

var bodies = []Body{
	Genesis{}, Declaration{}, Wish{}, Draft{}, Decline{}, Instruction{}, Withdrawal{}, Forecast{}, Resolution{}, Void{},
	Draw{}, Run{}, Work{}, Pins{}, Review{}, Approval{}, Merge{}, Ask{}, Chore{}, Repair{}, Audit{},
	Window{}, Bet{}, Veto{}, Promotion{}, Amendment{}, Stop{}, JudgeVerdict{},
}

// Genesis opens the key file.
type Genesis struct {
	Version int           `json:"version" is:"1..1"`
	Keys    []Declaration `json:"keys"`
}

// Declaration gives a key its powers, which are the kinds it may sign.
type Declaration struct {
	ID        string   `json:"id" is:"name"`
	Principal string   `json:"principal" is:"name"` // who holds it; nobody judges their own principal's work
	Powers    []string `json:"powers" is:"powers"`
	Pubkey    string   `json:"pubkey" is:"hash"`
}

// Wish is something the operator wants, for the Vizier to draft.
type Wish struct {
	Text string `json:"text"`
}

// Draft is an instruction offered to the operator. Its first line is its title.
type Draft struct {
	Text  string      `json:"text"`
	Price int         `json:"price" is:"1.."` // minutes of the operator's attention
	Wish  record.Hash `json:"wish,omitzero" is:"ref wish"`
}

// Decline refuses a draft.
type Decline struct {
	Draft  record.Hash `json:"draft" is:"ref draft"`
	Reason string      `json:"reason"`
}

// Instruction authorises one text, and no edit of it.
type Instruction struct {
	Title  string      `json:"title"`
	Source string      `json:"source"` // a path in the repository, or "#" and an issue's number
	SHA256 record.Hash `json:"sha256"`
	Draft  record.Hash `json:"draft,omitzero" is:"ref draft"`
}

// Withdrawal takes an instruction back.
type Withdrawal struct {
	Instruction record.Hash `json:"instruction" is:"ref instruction"`
	Reason      string      `json:"reason"`
}

// Forecast is a probability, per mille, that a claim will prove true.
type Forecast struct {
	Claim      string `json:"claim"`
	P          int    `json:"p" is:"1..999"`
	ResolvesBy string `json:"resolves_by" is:"time"`
	Type       string `json:"type,omitzero" is:"name"`
	Subject    string `json:"subject,omitzero"` // the branch or round that it is about
	Commit     string `json:"commit,omitzero" is:"commit"`
	Role       string `json:"role,omitzero" is:"name"`
	Model      string `json:"model,omitzero"`
	Session    string `json:"session,omitzero"`
}

// Resolution says whether a forecast's claim proved true.
type Resolution struct {
	Forecast record.Hash `json:"forecast" is:"ref forecast"`
	Outcome  int         `json:"outcome" is:"0..1"`
	Evidence string      `json:"evidence"`
}

// Resolved returns the resolution of a forecast.
func Resolved(forecast record.Hash, provedTrue bool, evidence string) Resolution {
	r := Resolution{Forecast: forecast, Evidence: evidence}
	if provedTrue {
		r.Outcome = 1
	}
	return r
}

// Void closes a forecast whose claim could not be observed.
type Void struct {
	Forecast record.Hash `json:"forecast" is:"ref forecast"`
	Evidence string      `json:"evidence"`
}

// Draw is the election of a model, logged before it runs.
type Draw struct {
	Role     string   `json:"role" is:"name"`
	Subject  string   `json:"subject"`
	Method   string   `json:"method" is:"name"`
	Seed     int64    `json:"seed"`
	Entrants []string `json:"entrants"`
	Model    string   `json:"model"`
	PPM      []int64  `json:"ppm,omitzero"` // each entrant's probability, per million, where the method has them
}

// Run is how one run of a launcher ended, and what it cost.
type Run struct {
	Draw     record.Hash `json:"draw" is:"ref draw"`
	OK       bool        `json:"ok"`
	MS       int64       `json:"ms"`
	Tokens   int64       `json:"tokens"`
	MicroUSD *int64      `json:"micro_usd,omitzero"` // nil if the cost is unknown
	Session  string      `json:"session,omitzero"`
	Note     string      `json:"note,omitzero"`
}

// Work is an author putting a commit forward.
type Work struct {
	Commit      string      `json:"commit" is:"commit"`
	Subject     string      `json:"subject"`
	Summary     string      `json:"summary"`
	Instruction record.Hash `json:"instruction,omitzero" is:"ref instruction"`
	// What Bailiff found against its author: false claims, and weakened checks.
	Answered []string `json:"answered,omitzero"` // put right, owned up to, or disputed
	Standing []string `json:"standing,omitzero"` // none of those
}

// Pins is one run of the pins.
type Pins struct {
	Commit    string        `json:"commit" is:"commit"`
	Subject   string        `json:"subject"`
	Green     bool          `json:"green"`
	Forecasts []record.Hash `json:"forecasts" is:"ref forecast"` // those on the subject that were committed before it began
	Base      record.Hash   `json:"base,omitzero"`               // the digest of the trunk it was merged with
	Detail    string        `json:"detail,omitzero"`
}

// The verdicts of a review.
const (
	Accept      = "accept"
	Obligations = "obligations" // accepted, with findings to meet later
	Block       = "block"
)

// Review judges work.
type Review struct {
	Work      record.Hash `json:"work" is:"ref work"`
	Verdict   string      `json:"verdict" is:"one of accept obligations block"`
	Criterion string      `json:"criterion,omitzero"`
	Findings  []string    `json:"findings,omitzero"`
	Change    record.Hash `json:"change,omitzero"` // the digest of the diff that was judged, which outlives a rebase
}

// Approval is the operator's consent to merge work.
type Approval struct {
	Work   record.Hash `json:"work" is:"ref work"`
	Change record.Hash `json:"change,omitzero"` // as a review's
}

// The classes of a merge.
const (
	Object    = "object"    // work on the product
	Procedure = "procedure" // work on the process
)

// Merge notes that work reached trunk.
type Merge struct {
	Work  record.Hash `json:"work" is:"ref work"`
	Class string      `json:"class" is:"one of object procedure"`
}

// Ask puts one question to the operator.
type Ask struct {
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Price   int    `json:"price" is:"1.."`
}

// Chore is an act that the Vizier took alone.
type Chore struct {
	Name    string `json:"name" is:"name"`
	Subject string `json:"subject"`
}

// Repair is any act of the operator's that is not a decision.
type Repair struct {
	Act       string      `json:"act" is:"name"`
	Reason    string      `json:"reason"`
	Subject   string      `json:"subject,omitzero"`
	Overturns record.Hash `json:"overturns,omitzero" is:"ref chore"`
}

// Audit is what the Auditor found.
type Audit struct {
	Cause    record.Hash `json:"cause" is:"ref any"`
	Findings []string    `json:"findings"`
}

// Window opens betting on a layer, against the null rate Successes/Items.
type Window struct {
	Layer     string   `json:"layer" is:"name"`
	Successes int64    `json:"successes" is:"1.."`
	Items     int64    `json:"items" is:"1.."`
	Basis     string   `json:"basis"` // where the null rate comes from
	Paths     []string `json:"paths"` // frozen once the layer is promoted
}

// Bet fixes one item's outcome and its place in the order.
type Bet struct {
	Window      record.Hash `json:"window" is:"ref window"`
	Instruction record.Hash `json:"instruction" is:"ref instruction"`
	Number      int         `json:"number" is:"1.."`
	Success     bool        `json:"success"`
}

// Veto bars a layer's promotion during one window.
type Veto struct {
	Window record.Hash `json:"window" is:"ref window"`
	Reason string      `json:"reason"`
}

// Promotion freezes a layer.
type Promotion struct {
	Window record.Hash `json:"window" is:"ref window"`
	Wealth string      `json:"wealth"`
}

// Amendment lets the trusted paths take the content that has this digest.
type Amendment struct {
	Digest      record.Hash `json:"digest"`
	Measurement string      `json:"measurement"` // what forced it
	Reason      string      `json:"reason"`
}

// Stop halts sittings until the operator resumes them.
type Stop struct {
	Reason string `json:"reason"`
}

// JudgeVerdict is a measurement by the judge.
type JudgeVerdict struct {
	Judge   string            `json:"judge"`          // the digest of the judge that measured
	Sealed  bool              `json:"sealed"`         // that digest is the one in the seal
	Type    string            `json:"type" is:"name"` // such as fit or compare
	Result  string            `json:"result"`
	Figures map[string]string `json:"figures"` // as text, since the ledger has no fractions
	Commit  string            `json:"commit,omitzero" is:"commit"`
}

func (Genesis) Kind() string      { return "genesis" }
func (Declaration) Kind() string  { return "key" }
func (Wish) Kind() string         { return "wish" }
func (Draft) Kind() string        { return "draft" }
func (Decline) Kind() string      { return "decline" }
func (Instruction) Kind() string  { return "instruction" }
func (Withdrawal) Kind() string   { return "withdrawal" }
func (Forecast) Kind() string     { return "forecast" }
func (Resolution) Kind() string   { return "resolution" }
func (Void) Kind() string         { return "void" }
func (Draw) Kind() string         { return "draw" }
func (Run) Kind() string          { return "run" }
func (Work) Kind() string         { return "work" }
func (Pins) Kind() string         { return "pins" }
func (Review) Kind() string       { return "review" }
func (Approval) Kind() string     { return "approval" }
func (Merge) Kind() string        { return "merge" }
func (Ask) Kind() string          { return "ask" }
func (Chore) Kind() string        { return "chore" }
func (Repair) Kind() string       { return "repair" }
func (Audit) Kind() string        { return "audit" }
func (Window) Kind() string       { return "window" }
func (Bet) Kind() string          { return "bet" }
func (Veto) Kind() string         { return "veto" }
func (Promotion) Kind() string    { return "promotion" }
func (Amendment) Kind() string    { return "amendment" }
func (Stop) Kind() string         { return "stop" }
func (JudgeVerdict) Kind() string { return "verdict" }
