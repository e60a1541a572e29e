package secret

import "strings"

// table is the scanner's place in a Markdown table. It goes by the bars alone, since a stored note has lost its line ends.
type table struct {
	columns int
	secret  uint64 // a bit for each column whose heading names a credential
	bar     int    // how many bars of the current row have been passed
	body    int    // where its first row may start
}

// maxRow is the longest row that is read, in bytes.
const maxRow = 2048

// cell finds a credential in the cell that starts after the bar at at. The column's heading or the cell before it names it.
func (s *scanner) cell(at int) (from, to int) {
	size := strings.IndexAny(s.text[at+1:min(at+maxRow, len(s.text))], "|\n")
	if size < 0 {
		size = min(maxRow, len(s.text)-at-1)
	}
	cell := s.text[at+1 : at+1+size]
	if at < s.table.body {
		return 0, 0
	}
	if isRule(cell) {
		s.table = s.heading(at)
		return 0, 0
	}
	value := strings.Trim(cell, " \t\r*`")
	from = at + 1 + strings.Index(cell, value)
	under := s.table.pass(cell)
	label := labelStrength(s.cellBefore(at))
	oneWord := value != "" && !strings.Contains(value, " ")
	if oneWord && (under || label >= likely && s.table.columns > 0) && (looksChosen(value) || looksIssued(value) && !isWord(value)) {
		return from, from + len(value)
	}
	return 0, 0
}

// pass moves past a bar, and reports whether the cell after it is in a column of credentials.
func (t *table) pass(cell string) bool {
	if t.columns == 0 {
		return false
	}
	column := t.bar
	t.bar = (t.bar + 1) % (t.columns + 1)
	if column == t.columns && strings.TrimSpace(cell) != "" { // text follows the row's last bar
		*t = table{}
	}
	return t.secret&(1<<column) != 0
}

// heading reads the table whose rule, such as |---|---|, starts at at.
func (s *scanner) heading(at int) table {
	rule := s.text[at : at+span(s.text[at:], func(c byte) bool { return strings.IndexByte("|-: ", c) >= 0 })]
	var t table
	t.body = at + 1
	for cell := range strings.SplitSeq(rule[1:], "|") {
		if !isRule(cell) {
			break
		}
		t.columns++
		t.body += len(cell) + 1
	}
	headings := strings.Split(strings.TrimSuffix(strings.TrimSpace(s.text[max(0, at-maxRow):at]), "|"), "|")
	for column, heading := range headings[max(0, len(headings)-t.columns):] {
		if labelStrength(heading) >= likely {
			t.secret |= 1 << column
		}
	}
	return t
}

func (s *scanner) cellBefore(at int) string {
	before := s.text[max(0, at-maxName):at]
	return before[strings.LastIndexAny(before, "|\n")+1:]
}

// labelStrength is the strength of a heading such as "Admin password".
func labelStrength(label string) strength {
	if strings.Count(strings.TrimSpace(label), " ") > 3 {
		return none
	}
	return nameStrength(label)
}

func isRule(cell string) bool {
	return strings.Contains(cell, "-") && strings.Trim(cell, " :-") == "" && len(strings.TrimSpace(cell)) >= 2
}
