package reply

import "slices"

// row reads a row of a table as one sentence, "first cell: second: third". A count is given the word from its header, as in "12 passed".
func (l *layout) row(s statement) {
	var cells []tokens
	for rest := s.tokens[1:min(len(s.tokens), maxSentence)]; len(rest) > 0; {
		cell := rest.until(bar)
		cells, rest = append(cells, cell), rest[min(len(cell)+1, len(rest)):]
	}
	if l.columns == nil && l.header(s, cells) {
		return
	}
	nameChecks(s.tokens)
	ofTests := len(l.columns) > 0 && l.columns[0]&testName != 0 && !s.has(check)
	s.tokens = nil
	for i, cell := range cells {
		var column role
		if i > 0 && i < len(l.columns) {
			column = l.columns[i]
		}
		switch counts := len(cell) == 1 && cell[0].is(number); {
		case column&(earlier|past|prospect) != 0, len(cell) == 0, counts && column&(passed|failure|problem) == 0:
		case counts:
			s.tokens = slices.Concat(s.tokens, cell, tokens{{kind: word, meaning: meaning{roles: column & (passed | failure | problem)}}, divider(",")})
		case i == 0 && ofTests:
			s.tokens = slices.Concat(cell, tokens{{kind: word, text: "tests", meaning: english()["tests"]}, divider(":")})
		default:
			s.tokens = slices.Concat(s.tokens, cell, tokens{divider(":")})
		}
	}
	s.tokens = s.trimEnd(separator)
	l.each(s)
}

// header opens a table, and reports whether its first row is a header.
func (l *layout) header(s statement, cells []tokens) bool {
	l.columns = []role{}
	if len(cells) == 0 || s.has(tick|cross|number) || s.has(passed) && !s.has(failure) && cells[0].has(check) && len(cells) < 3 {
		return false
	}
	for _, cell := range cells {
		l.columns = append(l.columns, cell.roles())
	}
	if s.says("suite", "suites", "tests", "specs") || s.has(passed) && cells[0].says("package", "module", "crate", "project", "file", "test") {
		l.columns[0] |= testName // each row is some tests, though it may not say so
	}
	if s.has(prospect | condition | hearsay | recital) {
		l.list.frame = intended
	}
	return true
}
