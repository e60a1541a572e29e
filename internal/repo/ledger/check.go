package ledger

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/parallel"
	"bailiff/record"
)

// Reason is why an entry is refused.
type Reason string

// The reasons, in the order they are tested.
const (
	Empty           Reason = "empty"
	MalformedJSON   Reason = "malformed_json"
	NotCanonical    Reason = "not_canonical"
	Schema          Reason = "schema"
	TimeDecreased   Reason = "time_decreased"
	BadSeq          Reason = "bad_seq"
	PrevMismatch    Reason = "prev_mismatch"
	Misnamed        Reason = "misnamed"
	Misplaced       Reason = "misplaced"
	NewerVersion    Reason = "newer_version"
	UnknownKey      Reason = "unknown_key"
	NoPower         Reason = "no_power"
	BadSignature    Reason = "bad_signature"
	BadKey          Reason = "bad_key"
	UnknownRef      Reason = "unknown_ref"
	SelfJudged      Reason = "self_judged"
	AlreadyResolved Reason = "already_resolved"
)

// Failure is the first bad entry of a ledger.
type Failure struct {
	File   string `json:"file"`
	Line   int64  `json:"line"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s, line %d: %s (%s)", f.File, f.Line, f.Detail, f.Reason)
}

// Result is what a checker prints.
type Result struct {
	OK      bool `json:"ok"`
	Entries int  `json:"entries,omitzero"`
	*Failure
}

// Check verifies a ledger's files by docs/reference/ledger.md. Its error is a *Failure.
func Check(files Files) (*Ledger, error) {
	l, failure := check(files)
	if failure != nil {
		return nil, failure
	}
	return l, nil
}

// candidate is a line on its way to being an entry.
type candidate struct {
	Entry
	line     int64
	early    Reason // it failed a test that needs no other line, up to the envelope's
	late     Reason // or one of its body's, which are reported after its place is tested
	detail   string
	sig      []byte
	signer   *publicKey
	anchor   int64 // the line of the key file whose table is in force
	refs     []reference
	unsigned bool
}

type reference struct {
	to   record.Hash
	kind string
}

func (c *candidate) fail(reason Reason, format string, args ...any) *Failure {
	return &Failure{c.File, c.line, reason, fmt.Sprintf(format, args...)}
}

// check does on every core what needs only one line, and the rest in order.
func check(files Files) (*Ledger, *Failure) {
	lines := split(files)
	forEach(lines, (*candidate).parse)
	l := newLedger(files)
	var failure *Failure
	for i := 0; i < len(lines) && failure == nil; i++ {
		failure = l.place(lines[i], lines[max(i-1, 0)])
	}
	forEach(lines, (*candidate).verify)
	for _, c := range lines { // only lines up to the first other failure have a signer
		if c.unsigned {
			return nil, c.fail(BadSignature, "the signature is not %s's", c.By)
		}
	}
	if failure != nil {
		return nil, failure
	}
	for _, c := range lines {
		failure = l.link(c)
		if failure != nil {
			return nil, failure
		}
		l.Entries = append(l.Entries, &c.Entry)
	}
	slices.SortStableFunc(l.Entries, func(a, b *Entry) int { return a.Time.Compare(b.Time) })
	for _, e := range l.Entries {
		l.byKind[e.Kind] = append(l.byKind[e.Kind], e)
	}
	return l, nil
}

func split(files Files) (lines []*candidate) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == KeyFile || !IsFile(name) })
	for _, name := range append([]string{KeyFile}, names...) {
		n := int64(0)
		for raw := range bytes.Lines(files[name]) {
			n++
			c := &candidate{Entry: Entry{File: name}, line: n}
			var whole bool
			c.Raw, whole = bytes.CutSuffix(raw, []byte("\n"))
			if !whole {
				c.early, c.detail = MalformedJSON, "the line has no end"
			}
			lines = append(lines, c)
		}
		if n == 0 {
			lines = append(lines, &candidate{Entry: Entry{File: name}, line: 1, early: Empty, detail: "the file is missing or empty"})
		}
	}
	return lines
}

// forEach checks the lines on every processor.
func forEach(lines []*candidate, do func(*candidate)) {
	parallel.Each(lines, func(_ int, c *candidate) { do(c) })
}

func (c *candidate) parse() {
	if c.early != "" {
		return
	}
	value, reason := parseLine(c.Raw)
	c.early = reason
	switch {
	case reason == MalformedJSON:
		c.detail = "the line is not well-formed JSON"
	case reason == NotCanonical && bytes.HasSuffix(c.Raw, []byte("\r")):
		c.detail = "the line ends were changed to CRLF"
	case reason == NotCanonical:
		c.detail = "the line is not in canonical form"
	default:
		if fault := schema().envelope.fault(value); fault != "" {
			c.early, c.detail = Schema, "in the envelope, "+fault
		}
	}
	if c.early != "" {
		return
	}
	e := as[map[string]any](value)
	body, stamp := as[map[string]any](e["body"]), as[string](e["time"])
	c.Hash, c.By, c.Kind, c.Seq = record.Sum(c.Raw), as[string](e["by"]), as[string](e["kind"]), as[int64](e["seq"])
	// The schema has tested these three.
	c.Prev, _ = record.ParseHash(as[string](e["prev"]))
	c.Time, _ = time.Parse(record.TimeFormat, stamp)
	c.sig, _ = hex.DecodeString(as[string](e["sig"]))
	c.Body = c.Raw[len(`{"body":`):bytes.LastIndex(c.Raw, []byte(`,"by":"`))]

	version := as[int64](body["version"])
	c.detail = bodyFault(c.Kind, stamp, body)
	if c.Kind == "genesis" && version > Version {
		c.late, c.detail = NewerVersion, (&record.NewerError{What: "the ledger", Version: int(version)}).Error()
	} else if c.detail != "" {
		c.late = Schema
	}
	for _, m := range schema().kinds[c.Kind] {
		if value := body[m.name]; m.refers != "" && value != nil {
			hashes, list := value.([]any)
			if !list {
				hashes = []any{value}
			}
			for _, text := range hashes {
				hash, _ := record.ParseHash(as[string](text))
				c.refs = append(c.refs, reference{hash, m.refers})
			}
		}
	}
}

func (c *candidate) verify() {
	c.unsigned = c.signer != nil && !c.signer.verify(message(c.Raw), c.sig)
}

// place is pass 1 but for the signature. before is read only if c is not a first line.
func (l *Ledger) place(c, before *candidate) *Failure {
	if c.early != "" {
		return c.fail(c.early, "%s", c.detail)
	}
	first, inKeys, follows := c.line == 1, c.File == KeyFile, false
	switch anchor := l.byHash[c.Prev]; {
	case inKeys && first:
		c.anchor, follows = 1, c.Prev == record.Hash{}
	case inKeys:
		c.anchor, follows = c.line-1, c.Prev == before.Hash
	case !first:
		c.anchor, follows = before.anchor, c.Prev == before.Hash
	case anchor != nil && anchor.File == KeyFile:
		c.anchor, follows = anchor.Seq, true
	}
	switch {
	case !first && c.Time.Before(before.Time):
		return c.fail(TimeDecreased, "its time is before that of the line before")
	case c.Seq != c.line:
		return c.fail(BadSeq, "it says it is line %d", c.Seq)
	case !follows:
		return c.fail(PrevMismatch, "it does not follow the entry before it")
	case first && !inKeys && c.File != c.fileName():
		return c.fail(Misnamed, "the file should be named %s", c.fileName())
	case (c.Kind == "genesis") != (inKeys && first), (c.Kind == "key") != (inKeys && !first):
		return c.fail(Misplaced, "an entry of kind %s cannot stand here", c.Kind)
	case c.late != "":
		return c.fail(c.late, "%s", c.detail)
	}
	return l.authorise(c)
}

func (l *Ledger) authorise(c *candidate) *Failure {
	power := c.Kind
	if c.Kind == "genesis" {
		power = "key"
		if fault := l.keys.apply(1, decode[Genesis](&c.Entry).Keys...); fault != "" {
			return c.fail(BadKey, "%s", fault)
		}
	}
	signer, known := l.keys.at(c.By, c.anchor)
	switch {
	case !known:
		return c.fail(UnknownKey, "no key is declared as %s", c.By)
	case !signer.Can(power):
		return c.fail(NoPower, "%s does not have the power %q", c.By, power)
	}
	c.signer, c.Principal, c.Pubkey = signer.key, signer.Principal, signer.Pubkey
	c.signer.uses++
	if c.Kind == "key" {
		if fault := l.keys.apply(c.line, decode[Declaration](&c.Entry)); fault != "" {
			return c.fail(BadKey, "%s", fault)
		}
	}
	if c.File == KeyFile {
		l.lastKey = c
	}
	l.byHash[c.Hash] = &c.Entry
	return nil
}

type resolvedIn struct {
	file     string
	forecast record.Hash
}

// link is pass 2.
func (l *Ledger) link(c *candidate) *Failure {
	for _, ref := range c.refs {
		if target := l.byHash[ref.to]; target == nil || ref.kind != "any" && target.Kind != ref.kind {
			return c.fail(UnknownRef, "the ledger has no %s with the hash %s", strings.Replace(ref.kind, "any", "entry", 1), ref.to)
		}
	}
	resolves := c.Kind == "resolution" || c.Kind == "void"
	if !resolves && c.Kind != "review" && c.Kind != "approval" {
		return nil
	}
	judged := l.byHash[c.refs[0].to]
	if judged.Principal == c.Principal {
		return c.fail(SelfJudged, "%s cannot judge their own %s", c.Principal, judged.Kind)
	}
	if resolves {
		once := resolvedIn{c.File, judged.Hash}
		if l.resolved[once] {
			return c.fail(AlreadyResolved, "this file has already resolved that forecast")
		}
		l.resolved[once] = true
	}
	return nil
}
