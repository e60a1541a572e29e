package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// These bound what is searched for each sentence. No real list of checks, and no real file's commands, come near them.
const (
	longestList = 50
	mostCode    = 2000
)

// A document is an instruction file, as sentences.
type document struct {
	project   *folder
	sentences []*sentence
	code      []string        // each piece of code, and each bare word that is plainly a path
	programs  map[string]bool // those that its blocks of code run
}

// A sentence is one sentence of running text, or one line of a block of code, with what stands around it.
type sentence struct {
	*document
	index int // in the document's sentences
	line  int
	text  string // for the user to read
	// words is the text in lower case, in one spelling, and with §N in place of code[N].
	// A line of code reads as a list item would: "§N - its comment".
	words string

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
	asTitle *title
	asLead  *bearing
}

func readDocument(text, dir string) *document {
	d := &document{project: newFolder(dir), programs: map[string]bool{}}
	ends := map[int]*sentence{} // the last sentence of each passage, by the passage's line
	for p, over := range prose.Passages(text) {
		var lead *sentence
		if len(over) > 0 {
			lead = ends[over[len(over)-1].Line]
		}
		if p.Form == prose.Heading {
			lead = d.overSections(lead)
		}
		if p.Form == prose.Code {
			d.readCode(p, lead)
			continue
		}
		var last *sentence
		for _, found := range p.Sentences() {
			s := &sentence{line: found.Line, text: found.Text, words: d.wordsOf(found.Tokens), form: p.Form, lead: lead, previous: last}
			s.crossedOut = mentionsAny(found.Text[:min(len(found.Text), 8)], "❌", "🚫", "⛔")
			if p.Form == prose.Row { // the cells after a command are remarks on it
				s.words = cellAfterCode.replace(s.words, "$1 - ")
			}
			d.add(s)
			last = s
		}
		ends[p.Line] = last
	}
	return d
}

// overSections returns what a section stands under. That is its parent's heading, unless the parent's
// text ends in a colon, as in "run the following:", and so introduces the sections.
func (d *document) overSections(heading *sentence) *sentence {
	if heading == nil {
		return nil
	}
	last := d.sentences[len(d.sentences)-1]
	wholeFile := heading.lead == nil && momentIn(last.words).kind == "" // a stray colon under the title does not govern every section
	if last.lead == heading && last.form == prose.Paragraph && strings.HasSuffix(last.words, ":") && !wholeFile {
		heading.opener = last
	}
	return cmp.Or(heading.opener, heading)
}

var cellAfterCode = pattern(`(§): `)

var stress = pattern("(`[^`]*`)|\\*\\*|\\]\\([^)]*\\)|\\[")

// forReading puts a sentence on one line, without its emphasis or the targets of its links.
func forReading(text string) string {
	return strings.Join(strings.Fields(stress.replace(text, "$1")), " ")
}

func (d *document) add(s *sentence) {
	s.document, s.index = d, len(d.sentences)
	d.sentences = append(d.sentences, s)
	switch {
	case s.previous != nil:
		s.previous.next = s
	case s.lead != nil:
		s.lead.under = append(s.lead.under, s)
		s.lead.introduces = s.lead.introduces || s.inCode || strings.HasSuffix(s.lead.words, ":")
	}
}

// Blocks in these languages, or in none, hold commands or the layout of a project.
const plainLanguages words.Set = "sh bash shell zsh console text txt plain plaintext"

var (
	treeLines  = pattern(`^[│├└─|+\s-]+|^\$ `)
	opensQuote = pattern(`^[^']* '[^']*$`)
	commentary = pattern(`(?:^|\s+)#+\s*|\s+(?:←|<-+|—|-)\s+(?:[A-Z(])`)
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
	var above *sentence
	lead, inQuotes := blockLead, false
	for i, line := range joinedLines(p.Text) {
		line = strings.Join(strings.Fields(treeLines.replace(strings.TrimSpace(line), "")), " ")
		code := commentary.upTo(line)
		s := &sentence{line: p.Line + i, text: line, form: prose.Item, inCode: true, lead: lead}
		s.words = d.wordsOf(prose.Tokens(line[len(code):]))
		switch {
		case inQuotes || opensQuote.has(code): // these lines are one argument, such as a script for a container
			inQuotes = inQuotes != (strings.Count(code, "'")%2 == 1)
		case line == "":
			lead = blockLead
		case code == "":
			s.lead, lead = blockLead, s
			d.add(s)
		default:
			program, _, _ := strings.Cut(code, " ")
			d.programs[program] = true
			s.words = strings.TrimSuffix(d.mark(code)+" - "+strings.TrimPrefix(s.words, "- "), " - ")
			s.above, above = above, s
			d.add(s)
		}
	}
}

var (
	barePath = pattern(`^(?:\.env[\w.*]*|--[a-z][a-z-]+|node_modules|[\w.*-]+/(?:[\w.*/-]*[*/]|[\w.*/-]*\.\w+)?|`,
		`[\w*-][\w.*-]*\.(?:json|ya?ml|toml|lock|md|sum|mod|sql|pbxproj|py|ts|go|rs))$`)
	spacing   = strings.NewReplacer(" ,", ",", " :", ":", " ;", ";", " ?", "?", "( ", "(", " )", ")", " .", ".", " !", "", " & ", " and ")
	spellings = strings.NewReplacer("don't", "do not", "dont ", "do not ", "can't", "can not", "cannot", "can not", "n't", " not",
		"force-push", "force push", "auto-generated", "generated", "autogenerated", "generated", "machine-generated", "generated",
		"lock file", "lockfile", "hand-edit", "manually edit", "hand edit", "manually edit", "hand- edit", "manually edit",
		"auto-commit", "commit", "re-run", "run", "rerun", "run",
		"e.g.,", "e.g.", "e.g,", "e.g.", "for example,", "e.g.", "for example", "e.g.", "pull request", "pr", "and/or", "or")
)

func (d *document) wordsOf(tokens []prose.Token) string {
	var all []string
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.Word == "" || strings.ContainsAny(t.Text, "./-_") && barePath.has(t.Text):
			all = append(all, d.mark(t.Text))
		case i+1 < len(tokens) && tokens[i+1].Word == "files" && shortEnding.has(t.Word):
			all = append(all, d.mark(t.Text))
		case i > 0 && i+1 < len(tokens) && isBareCommand(tokens[i-1].Word, t.Word, tokens[i+1].Word):
			all = append(all, d.mark(t.Word+" "+tokens[i+1].Word))
			i++
		default:
			all = append(all, strings.ReplaceAll(t.Word, "§", ""))
		}
	}
	return strings.TrimRight(spellings.Replace(spacing.Replace(strings.Join(all, " "))), ". ")
}

// isBareCommand finds a command that is typed without backticks, as in "never run cargo publish".
func isBareCommand(verb, program, subcommand string) bool {
	return words.Set("run running use").Has(verb) && subcommand != "" && program != "git" && !installers.Has(program) &&
		catalog.Lookup(program+" "+subcommand).Exists()
}

// mark puts a piece of code aside, and returns what stands for it.
func (d *document) mark(code string) string {
	d.code = append(d.code, code)
	return "§" + strconv.Itoa(len(d.code)-1)
}

// firstCode returns the code in which a command is looked up.
func (d *document) firstCode() []string { return d.code[:min(len(d.code), mostCode)] }

var aMark = pattern(`§`)

func (d *document) codeAt(mark string) string {
	i, err := strconv.Atoi(strings.TrimPrefix(mark, "§"))
	if err != nil || i >= len(d.code) {
		return ""
	}
	return d.code[i]
}

// codeIn returns the pieces of code that some words stand for.
func (d *document) codeIn(words string) (pieces []string) {
	for _, mark := range aMark.all(words) {
		pieces = append(pieces, d.codeAt(mark))
	}
	return pieces
}

// spelled returns words with the code put back.
func (d *document) spelled(words string) string {
	return aMark().ReplaceAllStringFunc(words, d.codeAt)
}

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

var pointsBack = pattern(`\b(?:these|both|them|above)\b|^all (?:checks |commands |three |four )?(?:must|should)\b`)

// pointsBackTo returns the code that starts each item of the list just before s, if s speaks of "these" or "both".
func (s *sentence) pointsBackTo() (pieces []string) {
	if s.form != prose.Paragraph || s.previous != nil || s.introduces || !pointsBack.has(s.words) {
		return nil
	}
	const most = 8 // a longer list is for looking things up
	for i := s.index - 1; i >= 0 && s.sentences[i].form == prose.Item; i-- {
		if len(pieces) == most || caveat.has(s.sentences[i].words) {
			return nil
		}
		if s.sentences[i].previous == nil {
			pieces = append(s.codeIn(listedThing().FindString(s.sentences[i].words)), pieces...)
		}
	}
	return pieces
}

// around returns the words of s, with those before and after it.
func (s *sentence) around() string {
	near := slices.DeleteFunc([]*sentence{s.previous, s, s.next}, func(other *sentence) bool { return other == nil })
	var all []string
	for _, other := range near {
		all = append(all, other.words)
	}
	return strings.Join(all, ". ")
}
