// Package mandate writes the document that a session works under, and the
// short form of it that the agent is given.
package mandate

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// Version numbers the text of the clauses.
const Version = "1.0"

// Clauses is the text that every mandate shares.
//
//go:embed clauses.md
var Clauses string

// Particulars are what one session's mandate says that others do not.
type Particulars struct {
	Session      string // its ref
	Agent        string
	Project      string
	Model        string
	Issued       time.Time
	Token        string
	Instructions []File
	Rules        []string // each as the operator would write it
	Permissions  []string
	SignOff      string   // such as "signed off by Dev on 2027-01-02"; empty if there is none
	Company      string   // the company rules' hash, version and account
	Duties       []string // the company's instructions
	Standing     []string // open complaints and uncured findings, a sentence each
	Witness      string   // what the witnessing Clerk saw; empty if the mandate is self-issued
	ReportOwed   bool
	Periods      map[string]int
}

// File is an instruction file as it was when the mandate was issued.
type File struct {
	Path   string
	SHA256 record.Hash
}

// Text is the whole mandate.
func (p *Particulars) Text() []byte {
	var b strings.Builder
	b.WriteString("# Mandate " + Version + "\n\n## Particulars\n\n")
	item := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				b.WriteString("- " + name + ": " + secret.Note(value, 4000) + "\n")
			}
		}
	}
	item("Session", p.Session)
	item("Agent", p.Agent)
	item("Model", p.Model)
	item("Project", p.Project)
	item("Issued", p.Issued.UTC().Format(record.TimeFormat))
	item("Witnessed", p.Witness)
	if p.Witness == "" {
		item("Witnessed", "no, this mandate is self-issued")
	}
	b.WriteString("- Token for acceptance: " + p.Token + "\n")
	item("Sign-off", p.SignOff)
	for _, f := range p.Instructions {
		item("Instruction file", f.Path+" sha256 "+f.SHA256.String())
	}
	item("Company rules", p.Company)
	item("Company instruction", p.Duties...)
	item("Condition", p.Rules...)
	item("Permission", p.Permissions...)
	if p.ReportOwed {
		item("Formal report", "owed after a push, merge, deploy or publish")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Periods)) {
		item("Period", fmt.Sprintf("%s, %d minutes", name, p.Periods[name]))
	}
	item("Standing", p.Standing...)
	return []byte(b.String() + "\n## Clauses\n\n" + Clauses)
}

// HelperText is the sub-mandate of a helper of the session whose mandate has the hash parent.
func (p *Particulars) HelperText(helper string, parent record.Hash) []byte {
	text := fmt.Sprintf("# Sub-mandate %s\n\nThe helper works under every clause and condition of its session's mandate.\n\n"+
		"- Session: %s\n- Helper: %s\n- Agent: %s\n- Mandate: sha256 %s\n- Issued: %s\n",
		Version, p.Session, helper, p.Agent, parent, p.Issued.UTC().Format(record.TimeFormat))
	for _, line := range p.Standing {
		text += "- Standing: " + plain.Line(line, 4000) + "\n"
	}
	return []byte(text)
}

// Clause returns the numbered clause of a mandate's text, without its number.
func Clause(text, number string) (string, bool) {
	_, clauses, _ := strings.Cut(text, "\n## Clauses\n")
	for line := range strings.Lines(clauses) {
		if clause, ok := strings.CutPrefix(line, number+". "); ok {
			return strings.TrimSpace(clause), true
		}
	}
	return "", false
}
