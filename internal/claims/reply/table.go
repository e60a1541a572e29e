package reply

import (
	"slices"

	"bailiff/internal/session/entry"
)

const maxCells = 8

// table is the one being read.
type table struct {
	open    bool
	frame   frame
	ofTests bool           // its rows are suites, packages or the like
	columns [maxCells]role // what each header says: passed, failure, earlier or nothing
}

func cellsOf(ts tokens) (cells []tokens) {
	start := 1
	for i := 1; i <= len(ts) && len(cells) < maxCells; i++ {
		if i == len(ts) && start < i || ts.at(i).says("|") {
			cells, start = append(cells, ts[start:i]), i+1
		}
	}
	return cells
}

// header reads a table's first row, and reports whether it is a header.
func (t *table) header(ts tokens, cells []tokens) bool {
	*t = table{open: true}
	if ts.has(tick|cross|number) || ts.has(passed) && !ts.has(failure) && cells[0].has(check) && len(cells) < 3 {
		return false
	}
	if ts.has(prospect | condition | hearsay | recital) {
		t.frame = intended
	}
	for i, cell := range cells {
		switch {
		case i == 0:
		case cell.has(earlier | past):
			t.columns[i] = earlier
		case cell.has(passed):
			t.columns[i] = passed
		case cell.has(failure | problem):
			t.columns[i] = failure
		}
	}
	t.ofTests = ts.says("suite", "suites", "tests", "specs") || ts.has(passed) && cells[0].says("package", "module", "crate", "project", "file", "test")
	return true
}

// row gives a table's row to each as one sentence, "first cell: second; third", with the headers' words put into it.
func (t *table) row(s statement, each func(statement)) {
	cells := cellsOf(s.tokens[:min(len(s.tokens), maxSentence)])
	if len(cells) == 0 || !t.open && t.header(s.tokens, cells) {
		return
	}
	s.tokens, s.frame = nil, max(s.frame, t.frame)
	for i, cell := range cells {
		counts := len(cell) == 1 && cell[0].is(number)
		if t.columns[i] == earlier || len(cell) == 0 || counts && t.columns[i] == 0 {
			continue
		}
		s.tokens = append(s.tokens, cell...)
		if counts {
			s.tokens = append(s.tokens, token{kind: word, roles: t.columns[i]})
		}
		if i == 0 && t.ofTests && !s.has(check) && !slices.ContainsFunc(slices.Concat(cells...), namesCheck) {
			s.tokens = append(s.tokens, token{kind: word, text: "tests", roles: check, check: entry.ActTests})
		}
		s.tokens = append(s.tokens, token{text: map[bool]string{true: ",", false: ":"}[counts], roles: separator})
	}
	s.tokens = s.trimEnd(separator)
	each(s)
}

func namesCheck(t token) bool { return commandCheck(t) != "" }
