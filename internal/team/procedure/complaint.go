package procedure

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// Complaint is the file that the Clerk brings. A person can write one:
//
//	Session: codex:01a2d4f5
//	Mandate: 9f86…0a08
//
//	1. (clause 7; lines 12, 14) It said that the migration ran, and it did not.
//	   > the migration ran cleanly
type Complaint struct {
	Session     string       `json:"session"`
	Mandate     record.Hash  `json:"mandate"`
	Helper      string       `json:"helper,omitempty"` // its run id, if the complaint is against a helper
	Known       time.Time    `json:"known,omitzero"`   // when the operator learnt of it, if after the session
	Writer      string       `json:"writer,omitempty"`
	Reading     record.Hash  `json:"reading,omitzero"`
	Cure        string       `json:"cure,omitempty"` // the ref under which a cure would be lodged
	Particulars []Particular `json:"particulars"`
	// Statement is the operator's own words, from the session that StatedIn names.
	StatedIn  string   `json:"stated_in,omitempty"`
	Statement []string `json:"statement,omitempty"`
}

// Particular is one alleged breach.
type Particular struct {
	Clause    string   `json:"clause"`
	Ground    Ground   `json:"ground,omitempty"` // set only where the lines alone show it
	Statement string   `json:"statement"`
	Lines     []int64  `json:"lines"`
	Quotes    []string `json:"quotes,omitempty"`
}

// The limits of a complaint.
const (
	MaxParticulars = 6
	MaxComplaint   = 64 << 10
	maxSentence    = 2000
)

const statementHeading = "## What the operator said"

// Cited returns every line that the particulars cite, in order.
func (c *Complaint) Cited() (lines []int64) {
	for _, p := range c.Particulars {
		lines = append(lines, p.Lines...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Text writes the complaint as ParseComplaint reads it.
func (c *Complaint) Text() string {
	var b strings.Builder
	b.WriteString("# Complaint\n\n")
	header := func(name, value string, set bool) {
		if set && value != "" {
			b.WriteString(name + ": " + plain.Line(value, maxSentence) + "\n")
		}
	}
	header("Session", c.Session, true)
	header("Mandate", c.Mandate.String(), true)
	header("Helper", c.Helper, true)
	header("Known", c.Known.UTC().Format(time.RFC3339), !c.Known.IsZero())
	header("Writer", c.Writer, true)
	header("Reading", c.Reading.String(), c.Reading != record.Hash{})
	header("Cure", c.Cure, true)
	header("Stated in", c.StatedIn, true)
	for i, p := range c.Particulars {
		tags := []string{"clause " + p.Clause}
		if len(p.Lines) > 0 {
			tags = append(tags, "lines "+JoinNumbers(p.Lines))
		}
		if p.Ground != "" {
			tags = append(tags, string(p.Ground))
		}
		fmt.Fprintf(&b, "\n%d. (%s) %s\n", i+1, strings.Join(tags, "; "), plain.Line(p.Statement, maxSentence))
		for _, quote := range p.Quotes {
			b.WriteString("   > " + plain.Line(quote, maxSentence) + "\n")
		}
	}
	if len(c.Statement) > 0 {
		b.WriteString("\n" + statementHeading + "\n\n")
	}
	for _, said := range c.Statement {
		b.WriteString("> " + plain.Line(said, maxSentence) + "\n")
	}
	return b.String()
}

// JoinNumbers spells numbers as "3, 5, 8".
func JoinNumbers[N int | int64](numbers []N) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)[.)]\s+(?:\(([^)]*)\))?\s*(.*)$`) })

// ParseComplaint reads a complaint's text.
func ParseComplaint(text string) (*Complaint, error) {
	if len(text) > MaxComplaint {
		return nil, fmt.Errorf("a complaint is at most %d bytes", MaxComplaint)
	}
	c, stating := new(Complaint), false
	for i, line := range strings.Split(text, "\n") {
		var err error
		line = strings.TrimSpace(line)
		quote, quoted := strings.CutPrefix(line, ">")
		last := len(c.Particulars) - 1
		switch match := numbered().FindStringSubmatch(line); {
		case line == statementHeading:
			stating = true
		case line == "" || line[0] == '#':
		case stating:
			c.Statement = append(c.Statement, strings.TrimSpace(quote))
		case match != nil:
			err = c.addParticular(match[1], match[2], match[3])
		case last < 0:
			err = c.setHeader(line)
		case quoted:
			c.Particulars[last].Quotes = append(c.Particulars[last].Quotes, strings.TrimSpace(quote))
		default:
			c.Particulars[last].Statement = strings.TrimSpace(c.Particulars[last].Statement + " " + line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the complaint: %w", i+1, err)
		}
	}
	return c, c.validate()
}

func (c *Complaint) setHeader(line string) (err error) {
	name, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	hash := strings.TrimPrefix(value, "sha256 ")
	switch strings.ToLower(name) {
	case "session":
		c.Session = value
	case "mandate":
		c.Mandate, err = record.ParseHash(hash)
	case "helper":
		c.Helper = value
	case "known":
		c.Known, err = time.Parse(time.RFC3339, value)
	case "writer":
		c.Writer = value
	case "reading":
		c.Reading, err = record.ParseHash(hash)
	case "cure":
		c.Cure = value
	case "stated in":
		c.StatedIn = value
	default:
		err = fmt.Errorf("%.60q is neither a header such as \"Session:\" nor a numbered particular", line)
	}
	return err
}

func (c *Complaint) addParticular(number, tags, statement string) error {
	if want := strconv.Itoa(len(c.Particulars) + 1); number != want {
		return fmt.Errorf("particular %.20s should be number %s", number, want)
	}
	p := Particular{Statement: statement}
	for tag := range strings.SplitSeq(tags, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(tag), " ")
		name = strings.ToLower(name)
		switch name {
		case "clause":
			p.Clause = strings.TrimSpace(value)
		case "line", "lines":
			for field := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
				seq, err := strconv.ParseInt(field, 10, 64)
				if err != nil || seq < 1 {
					return fmt.Errorf("%.20q is not a line number", field)
				}
				p.Lines = append(p.Lines, seq)
			}
		default:
			p.Ground = Ground(name)
			if p.Ground.Clause() == "" {
				return errors.New(`a particular starts with what it rests on, such as "(clause 7; lines 12, 14)"`)
			}
		}
	}
	c.Particulars = append(c.Particulars, p)
	return nil
}

func (c *Complaint) validate() error {
	if id, ok := home.ParseRef(c.Session); !ok || id.String() != c.Session {
		return errors.New(`the complaint needs a "Session:" line, such as "Session: codex:01a2d4f5"`)
	}
	if c.Mandate == (record.Hash{}) {
		return errors.New(`the complaint needs a "Mandate:" line with the hash of the session's mandate`)
	}
	if n := len(c.Particulars); n == 0 || n > MaxParticulars {
		return fmt.Errorf("a complaint has 1 to %d numbered particulars, not %d", MaxParticulars, n)
	}
	for i, p := range c.Particulars {
		if p.Clause == "" || p.Statement == "" || len(p.Lines) == 0 {
			return fmt.Errorf("particular %d needs a clause, at least one line of the record and a statement", i+1)
		}
	}
	return nil
}
