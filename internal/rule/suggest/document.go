package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// A document is an instruction file, as sentences.
type document struct {
	name      string // its path from the project's folder
	project   *folder
	sentences []*sentence
	programs  map[string]bool // those that its blocks of code run
	skipped   int             // columns of the table that is being read
	shown     []shownCommand  // see commandsShown
	forAPart  bool            // its header has it read only for one part of the project
}

// A sentence is one sentence of running text, or one line of a block of code, with what stands around it.
type sentence struct {
	*document
	index int // in the document's sentences
	line  int
	text  string // for the user to read
	// words is all of it, and clauses is the same in parts. A line of code reads as a list item would: "`code` - its comment".
	words   phrase
	clauses []*clause

	previous, next *sentence // in its passage
	above          *sentence // for a line of code, the one before it in its block
	opener         *sentence // for a heading, the words that introduce its sections
	// lead is what it stands under: the end of what introduces its list or its block, or else its heading.
	lead       *sentence
	under      []*sentence // the first sentence of each passage that it leads
	form       prose.Form
	inCode     bool
	crossedOut bool // it starts with a sign such as ❌
	introduces bool // it leads a block of code, or ends in a colon and leads a list

	// What is worked out once for all that stands under it.
	asTitle *[]ban
	asLead  *bearing
}

func readDocument(text, dir, name string) *document {
	d := &document{name: name, project: newFolder(dir), programs: map[string]bool{}, forAPart: isForAPart(text)}
	ends := map[int]*sentence{} // the last sentence of each passage, by the passage's line
	for p, over := range prose.Passages(text) {
		var lead *sentence
		if len(over) > 0 {
			lead = ends[over[len(over)-1].Line]
		}
		switch {
		case p.Form == prose.Code || d.isUnfencedCode(p):
			lead = d.overCode(p, lead)
			d.readCode(p, lead)
			ends[p.Line] = lead
		case p.Form == prose.Heading:
			ends[p.Line] = d.readText(p, d.overSections(lead))
		case p.Form == prose.Row:
			p.Text = d.fromForbiddingColumn(p.Text)
			d.readText(p, d.overRows(lead))
		default:
			ends[p.Line] = d.readText(p, lead)
		}
	}
	return d
}

var (
	pathsInHeader = pattern(`\A---\r?\n(?:.+\n)*?paths:((?:.*\n)+?)---`)
	allTheCode    = pattern(`(?m)(?:^|[\s"'\[,])(?:\*|(?:src|lib|app|pkg|internal|packages|crates)/\*)`)
)

func isForAPart(text string) bool {
	found := pathsInHeader().FindStringSubmatch(text)
	return found != nil && !allTheCode.has(found[1])
}

// isUnfencedCode tells commands that are only indented, or only stand on lines of their own, from a paragraph.
func (d *document) isUnfencedCode(p prose.Passage) bool {
	if p.Form != prose.Paragraph {
		return false
	}
	lines := strings.Split(strings.TrimSpace(p.Text), "\n")
	isCommand := func(line string) bool {
		return !strings.Contains(line, "`") && d.knowsProgram(strings.TrimPrefix(line, "$ "))
	}
	if strings.HasPrefix(p.Text, "    ") || strings.HasPrefix(p.Text, "\t") {
		return isCommand(lines[0])
	}
	isProse := func(line string) bool { return !isCommand(line) || d.project.bareCommand(prose.Tokens(line)) == 0 }
	return len(d.sentences) > 0 && d.sentences[len(d.sentences)-1].endsInColon() && !slices.ContainsFunc(lines, isProse)
}

// tags finds those of HTML or XML outside code. Some people wrap their orders in them.
var tags = pattern("(`[^`]*`)|</?[A-Za-z][\\w-]*>")

// readText adds a passage's sentences, and returns the last.
func (d *document) readText(p prose.Passage, lead *sentence) (last *sentence) {
	p.Text = tags().ReplaceAllString(p.Text, "$1")
	for _, found := range p.Sentences() {
		s := &sentence{line: found.Line, text: found.Text, words: d.project.phraseOf(found.Tokens), form: p.Form, lead: lead, previous: last}
		s.crossedOut = strings.IndexAny(found.Text, "❌🚫⛔") == len(found.Text)-len(strings.TrimLeft(found.Text, "* "))
		d.add(s)
		last = s
	}
	return last
}

// overSections returns what a section stands under. That is its parent's heading, unless the parent's
// text ends in a colon, as in "run the following:", and so introduces the sections.
func (d *document) overSections(heading *sentence) *sentence {
	if heading == nil {
		return nil
	}
	last := d.sentences[len(d.sentences)-1]
	wholeFile := heading.lead == nil && d.momentIn(last.words).kind == "" // a stray colon under the title does not govern every section
	if last.lead == heading && last.form == prose.Paragraph && last.endsInColon() && !wholeFile {
		heading.opener = last
	}
	return cmp.Or(heading.opener, heading)
}

// overCode returns what a block of code stands under. With no fence and no indentation, that is the sentence before it.
func (d *document) overCode(p prose.Passage, lead *sentence) *sentence {
	if p.Form == prose.Code || strings.IndexAny(p.Text, " \t") == 0 {
		return lead
	}
	return d.sentences[len(d.sentences)-1]
}

// fromForbiddingColumn leaves out the cells of a row that come before its table's column of things not to do.
func (d *document) fromForbiddingColumn(row string) string {
	cells := strings.Split(row, " | ")
	if len(d.sentences) == 0 || d.sentences[len(d.sentences)-1].form != prose.Row {
		d.skipped = max(0, slices.IndexFunc(cells, func(cell string) bool { return isForbiddingColumn(d.project.phraseOf(prose.Tokens(cell))) }))
		if d.skipped > 0 {
			return strings.Trim(cells[d.skipped], "| \r\n") + " | instead"
		}
	}
	return strings.Join(cells[min(d.skipped, len(cells)-1):], " | ")
}

// overRows returns what a row stands under. That is its table's head, if the first column is of things not to do.
func (d *document) overRows(lead *sentence) *sentence {
	if len(d.sentences) == 0 {
		return lead
	}
	last := d.sentences[len(d.sentences)-1]
	switch {
	case last.form != prose.Row:
		return lead
	case last.lead != nil && last.lead.form == prose.Row:
		return last.lead
	case len(last.clauses) > 1 && (isForbiddingColumn(last.clauses[0].words) || last.crossedOut):
		last.asTitle = &[]ban{{clause: last.clauses[0]}}
		return last
	}
	return lead
}

func (d *document) add(s *sentence) {
	s.document, s.index = d, len(d.sentences)
	s.takeApart()
	d.sentences = append(d.sentences, s)
	switch {
	case s.previous != nil:
		s.previous.next = s
	case s.lead != nil:
		s.lead.under = append(s.lead.under, s)
		s.lead.introduces = s.lead.introduces || s.inCode || s.lead.endsInColon()
	}
}

// Blocks in these languages, or in none, hold commands or the layout of a project.
const plainLanguages words.Set = "sh bash shell zsh fish powershell pwsh ps1 cmd shell-session console terminal text txt plain plaintext"

var (
	treeLines  = pattern(`^[│├└─|+\s-]*(?:\[[ x]\] |□ |\d+\. |\$ )?`)
	opensQuote = pattern(`^[^']* '[^']*$`)
	commentary = pattern(`(?:^|\s+)#+\s*|\s+(?:←|<-+|—)\s+|\s+-\s+[A-Z(]`)
)

// joinedLines yields each line of code by its index, with the lines that a backslash carries it on to.
func joinedLines(code string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var parts []string
		for i, line := range strings.Split(code, "\n") {
			part, goesOn := strings.CutSuffix(strings.TrimSpace(line), `\`)
			parts = append(parts, part)
			if goesOn {
				continue
			}
			if !yield(i+1-len(parts), strings.Join(parts, " ")) {
				return
			}
			parts = nil
		}
	}
}

// readCode makes a list of a block of code. A comment on a line of its own introduces the lines up to the next gap.
func (d *document) readCode(p prose.Passage, blockLead *sentence) {
	if p.Language != "" && !plainLanguages.Has(strings.ToLower(p.Language)) {
		return
	}
	var above, comment *sentence
	inQuotes := false
	for i, line := range joinedLines(p.Text) {
		line = strings.Join(strings.Fields(treeLines().ReplaceAllString(strings.TrimSpace(line), "")), " ")
		code := commentary().Split(line, 2)[0]
		s := &sentence{line: p.Line + i, text: line, form: prose.Item, inCode: true, lead: cmp.Or(comment, blockLead)}
		s.words = d.project.phraseOf(prose.Tokens(strings.ReplaceAll(line[len(code):], ". ", "; "))).skip("-")
		switch {
		case inQuotes || opensQuote.has(code): // these lines are one argument, such as a script for a container
			inQuotes = inQuotes != (strings.Count(code, "'")%2 == 1)
		case line == "":
			comment = nil
		case code == "":
			if comment != nil && len(comment.under) == 0 {
				s.previous = comment
			}
			s.lead, comment = blockLead, s
			d.add(s)
		default:
			program, _, _ := strings.Cut(code, " ")
			d.programs[program] = d.programs[program] || program != code
			s.words = append(phrase{{text: code, code: true}, {text: "-"}}, s.words...)
			s.above, above = above, s
			d.add(s)
		}
	}
}

func (s *sentence) endsInColon() bool { return s.words.last().is(":") }

// first returns the sentence that starts s's passage.
func (s *sentence) first() *sentence {
	for s.previous != nil {
		s = s.previous
	}
	return s
}

// leads returns all that s stands under, the nearest first.
func (s *sentence) leads() (leads []*sentence) {
	for lead := s.lead; lead != nil; lead = lead.lead {
		leads = append(leads, lead)
	}
	return leads
}

// opens reports whether s starts a list item, a row or a line of code, and so completes what its lead began.
func (s *sentence) opens() bool {
	return s.previous == nil && s.lead != nil && (s.form == prose.Item || s.form == prose.Row)
}

// around returns the words of s, with those of the sentences before and after it.
func (s *sentence) around() (all phrase) {
	for _, near := range []*sentence{s.previous, s, s.next} {
		if near != nil {
			all = append(append(all, near.words.whole()...), word{text: ";"})
		}
	}
	return all
}

// speaksOf reports whether one of some words is in s, beside it or in what it stands under.
func (s *sentence) speaksOf(set words.Set) bool {
	return s.around().has(set) || s.lead != nil && s.lead.words.has(set)
}

// listAbove returns the items of the short list that ends just before s, which may call them "these" or "both".
func (s *sentence) listAbove() (items []*sentence) {
	const most = 8 // a longer list is for looking things up
	if s.form != prose.Paragraph || s.previous != nil || s.introduces {
		return nil
	}
	for i := s.index - 1; i >= 0 && s.sentences[i].form == prose.Item; i-- {
		if len(items) == most {
			return nil
		}
		if s.sentences[i].previous == nil {
			items = append([]*sentence{s.sentences[i]}, items...)
		}
	}
	return items
}
