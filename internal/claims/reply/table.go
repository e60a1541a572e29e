package reply

import (
	"slices"

	"bailiff/internal/session/entry"
)

// column is what a table's header makes of the cells under it.
type column uint8

const (
	result    column = iota
	passCount        // how many passed
	failCount        // how many failed
	former           // how things were
)

// table is the one being read.
type table struct {
	open, muted bool
	ofTests     bool // its rows are suites, packages or the like
	columns     [maxCells]column
}

func cellsOf(ts tokens) (cells []tokens) {
	for rest := ts[min(1, len(ts)):]; len(rest) > 0 && len(cells) < maxCells; {
		cell := rest.until("|")
		cells, rest = append(cells, cell), rest[min(len(cell)+1, len(rest)):]
	}
	return cells
}

// header reads a table's first row, and reports whether it is a header.
func (t *table) header(ts tokens, cells []tokens) bool {
	*t = table{open: true, muted: ts.any("expected required goal target gate criteria criterion scenario when if condition ci claim claimed said meaning")}
	counts := false
	for i, cell := range cells {
		switch {
		case i == 0, cell.holds(number):
		case cell.any("before baseline previously was"):
			t.columns[i] = former
		case cell.any("pass passed passing"):
			t.columns[i] = passCount
		case cell.any("fail failed failing failures errors"):
			t.columns[i], counts = failCount, true
		}
	}
	if !counts && (ts.holds(tick) || ts.any("passed passes passing") && (len(cells) < 3 || ts.holds(number)) && !cells[0].any("suite package")) {
		t.columns = [maxCells]column{}
		return false
	}
	t.ofTests = ts.any("suite suites tests specs") || slices.Contains(t.columns[:], passCount) && cells[0].any("package module crate project file test")
	return true
}

// row reads a table's row as "first cell: result".
func (r *reader) row(line string, ts tokens) {
	ts = ts[:min(len(ts), maxSentence)]
	cells := cellsOf(ts)
	if !r.table.open && r.table.header(ts, cells) {
		return
	}
	r.quote, r.silent = line, r.silent || r.table.muted
	var now tokens
	for i, cell := range cells {
		counted := len(cell) == 1 && cell[0].kind == number
		switch kind := r.table.columns[i]; {
		case kind == former:
			cells[i] = nil
		case kind == passCount && counted && (r.table.ofTests || slices.ContainsFunc(cells[0], isCheck)):
			cells[i] = tokens{cell[0], {kind: word, text: "passed"}}
		case kind == failCount && counted:
			now, cells[i] = append(now, cell[0], token{kind: word, text: "failed"}), nil
		}
		now = append(append(now, cells[i]...), token{kind: mark, text: "|"})
	}
	if len(cells) > 0 && r.table.ofTests && !slices.ContainsFunc(cells[0], func(t token) bool { return checkOf(t) != "" }) {
		tests := token{kind: word, text: string(entry.ActTests)}
		now = append(now, tests)
		if now.holds(number) {
			cells[0] = append(slices.Clone(cells[0].until("( total")), tests)
		}
	}
	if now.cues()&doubtCue != 0 {
		r.doubts = append(r.doubts, now)
	}
	if len(cells) < 2 || r.work >= maxWork || now.holds(cross) || !zeroFailures(now) {
		return
	}
	for i, label := range cells[:len(cells)-1] {
		if i == 0 || len(label) == 1 && label[0].kind == code || len(cells[0]) == 0 && i == 1 {
			for _, cell := range cells[i+1:] {
				r.sentence(slices.Concat(label, tokens{{kind: mark, text: ":"}}, cell))
			}
		}
	}
}
