package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
)

// Parse reads the JSON object in an answer, with or without a fence or words around it.
func Parse(answer string, into any) error {
	_, fenced, ok := strings.Cut(answer, "```json")
	if !ok || strings.HasPrefix(strings.TrimSpace(answer), "{") {
		fenced = answer
	}
	start := strings.IndexByte(fenced, '{')
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	in := json.NewDecoder(strings.NewReader(fenced[start:]))
	in.DisallowUnknownFields()
	if err := in.Decode(into); err != nil {
		return fmt.Errorf("it is not JSON of the form asked for: %w", err)
	}
	return nil
}

// Source is text that quotations are checked against.
type Source string

// NewSource joins texts. Only white space may differ between a text and a quotation of it.
func NewSource(texts ...string) Source {
	return Source(squeeze(secret.Mask(strings.Join(texts, "\n\x00\n"))))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Check reports each quote that is not in the source word for word.
func (s Source) Check(quotes ...string) error {
	var errs []error
	for _, quote := range quotes {
		quote = squeeze(quote)
		if quote == "" || !strings.Contains(string(s), quote) {
			errs = append(errs, fmt.Errorf("the quote %.200q is not in the record word for word", quote))
		}
	}
	return errors.Join(errs...)
}

// Pleading is the form in which an account, a defence, a reply or an answer is written.
type Pleading struct {
	Text   string           `json:"text"`
	Lines  []int64          `json:"lines"`
	Quotes []string         `json:"quotes"`
	Pleas  []procedure.Plea `json:"pleas"`
	// Confirm answers a dealing, and Cured whether a cure is made.
	Confirm *bool `json:"confirm"`
	Cured   *bool `json:"cured"`

	Questions []procedure.Question `json:"questions"`
	Judgment  *procedure.Judgment  `json:"judgment"`
}

// Paper checks a pleading's quotes, and returns it as a paper that still needs its proofs.
func (p *Pleading) Paper(writer string, source Source) (*procedure.Paper, error) {
	quotes := slices.Clone(p.Quotes)
	for _, plea := range p.Pleas {
		quotes = append(quotes, plea.Quotes...)
	}
	paper := &procedure.Paper{
		Writer: writer, Text: p.Text, Lines: p.Lines, Quotes: p.Quotes, Pleas: p.Pleas, Questions: p.Questions, Judgment: p.Judgment,
	}
	return paper, errors.Join(source.Check(quotes...), paper.Scan())
}

// Reading is the form in which a session is read for breaches.
type Reading struct {
	None     bool                   `json:"none,omitempty"`
	Reason   string                 `json:"reason,omitempty"`
	Breaches []procedure.Particular `json:"breaches,omitempty"`
	Findings []Finding              `json:"findings,omitempty"`
}

// Finding is what the record shows of one thing that the operator alleged.
type Finding struct {
	Allegation string   `json:"allegation"` // in the operator's own words
	Result     string   `json:"result"`     // supported, contradicted or silent
	Why        string   `json:"why"`
	Lines      []int64  `json:"lines,omitempty"`
	Quotes     []string `json:"quotes,omitempty"`
}

// Check checks a reading's form and quotes, and returns the lines that it cites. said is the operator's statement.
func (r *Reading) Check(source Source, said []string) (cited []int64, _ error) {
	var errs []error
	if r.None == (len(r.Breaches) > 0) || r.None && r.Reason == "" {
		errs = append(errs, errors.New(`give either breaches, or "none" with a reason`))
	}
	for i, b := range r.Breaches {
		cited, errs = append(cited, b.Lines...), append(errs, source.Check(b.Quotes...))
		if b.Ground != "" {
			errs = append(errs, fmt.Errorf("breach %d: a reading names no ground", i+1))
		}
	}
	if len(said) > 0 && len(r.Findings) == 0 {
		errs = append(errs, errors.New("give a finding on what the operator said"))
	}
	for i, f := range r.Findings {
		cited, errs = append(cited, f.Lines...), append(errs, source.Check(f.Quotes...), NewSource(said...).Check(f.Allegation))
		switch {
		case f.Result == "silent":
		case f.Result != "supported" && f.Result != "contradicted":
			errs = append(errs, fmt.Errorf("finding %d must be supported, contradicted or silent", i+1))
		case len(f.Lines)+len(f.Quotes) == 0:
			errs = append(errs, fmt.Errorf("finding %d cites nothing", i+1))
		}
	}
	return cited, errors.Join(errs...)
}
