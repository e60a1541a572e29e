package reply

import (
	"slices"
	"strings"
)

// row reads a row of a table as one sentence, "first cell: second: third", in the light of the table's header.
func (l *layout) row(s statement) {
	cells := cellsOf(s)
	if l.header == nil {
		l.header = cells
		// A first title such as "Goal" is over every cell. A later one such as "Before" only casts doubt on the other columns.
		first, whole := headingOf(cells[0].without(passed|well)), headingOf(s.without(passed|well))
		l.list.frame = max(l.list.frame, first.frame, min(whole.frame, described))
		return
	}
	worded := s.has(passed)
	s.tokens = nil
	for i, cell := range cells {
		title := l.header[min(i, len(l.header)-1)]
		switch {
		case len(cell) == 0, i > 0 && title.has(earlier|past|prospect|modal|condition|negation):
		case len(cell) == 1 && cell[0].is(number) && len(title) == 1: // "12 passed"
			s.tokens = slices.Concat(s.tokens, cell, title, tokens{divider(",")})
		default:
			s.tokens = slices.Concat(s.tokens, cell, tokens{divider(":")})
		}
		if len(cell) > 0 && cell.only(tick|finished) && !worded && !ofResults(slices.Concat(l.header[0], title)) {
			s.frame = max(s.frame, described) // the tick may say that it was written, or that it is supported
		}
	}
	s.tokens = s.tokens[:min(len(s.tokens), maxSentence)].trimEnd(separator)
	l.each(s)
}

// ofResults reports whether the titles of columns are those of a table of results, unlike "Feature" or "Configured".
func ofResults(title tokens) bool {
	return title.only(check|checks|trailer|passed|failure|separator|broad) && !title.says("task", "file")
}

func cellsOf(row statement) []tokens {
	cells := []tokens{nil}
	for _, t := range row.tokens {
		if strings.HasPrefix(row.quote[t.at:], "|") {
			cells = append(cells, nil)
		} else {
			cells[len(cells)-1] = append(cells[len(cells)-1], t)
		}
	}
	return cells
}
