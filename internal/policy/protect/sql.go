package protect

import (
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// queryLoss is what one statement would destroy.
type queryLoss struct {
	would    string
	database string // set if the statement names the database that it drops
}

// sqlLosses returns what a script would destroy. What it makes itself or rolls back is no loss.
func sqlLosses(script string, isMySQL bool) (losses []queryLoss) {
	losses = spelledLosses(script, isMySQL)
	if lower := strings.ToLower(script); saysAny(lower, "execute '", "execute format(", `\gexec`) {
		losses = append(losses, builtLosses(script)...)
	}
	return losses
}

// builtLosses judges the strings in a script as statements, or as their beginnings.
func builtLosses(script string) (losses []queryLoss) {
	for at, text := range strings.Split(script, "'") {
		if at%2 == 1 && fitsAny("drop truncate", strings.ToLower(strings.SplitN(text, " ", 2)[0])) {
			losses = append(losses, spelledLosses(text+" …", false)...)
		}
	}
	return losses
}

func spelledLosses(script string, isMySQL bool) (losses []queryLoss) {
	created := map[string]bool{}
	begun := -1 // how many losses came before the open transaction
	for s := range statements(script, isMySQL) {
		switch {
		case s.starts("begin"), s.starts("start", "transaction"):
			begun = len(losses)
		case s.starts("commit"):
			begun = -1
		case s.starts("rollback") && begun >= 0 && !slices.Contains(s, "to"):
			losses, begun = losses[:begun], -1
		case s.starts("create") && !slices.Contains(s, "exists") && !s.starts("create", "or"):
			created[s.after("table", "database", "schema")] = true
		}
		loss, names := s.loss()
		precious := func(name string) bool { return !created[name] && !isScratchTable(name) }
		if loss.would != "" && slices.ContainsFunc(names, precious) {
			losses = append(losses, loss)
		}
	}
	return losses
}

func isScratchTable(name string) bool {
	const scratch words.Set = "tmp temp scratch"
	return strings.HasPrefix(name, "#") || scratch.Any(wordsOf(name))
}

// statement is the tokens of one SQL statement, in small letters. A string is the token "'".
type statement []string

func (s statement) starts(tokens ...string) bool {
	return len(s) >= len(tokens) && slices.Equal(s[:len(tokens)], tokens)
}

// after returns the token that follows the first of the keywords.
func (s statement) after(keywords ...string) string {
	at := slices.IndexFunc(s, func(token string) bool { return slices.Contains(keywords, token) })
	if at < 0 || at+1 == len(s) {
		return ""
	}
	return s[at+1]
}

const (
	// droppedData are the things that hold rows. An index, a view or a function can be made again.
	droppedData words.Set = "database schema table keyspace tablespace dataset collection catalog owned"
	fillers     words.Set = "if exists only table from by low_priority quick ignore"
)

// loss returns what the statement destroys, and the names of those things.
func (s statement) loss() (loss queryLoss, names []string) {
	s = s.main()
	if len(s) < 2 {
		return loss, nil
	}
	names = s.names(1)
	switch verb := s[0]; {
	case verb == "drop" && droppedData.Has(s[1]):
		names = s.names(2)
		loss.would = "drop the " + strings.Replace(s[1], "owned", "tables of", 1) + " " + strings.Join(names, ", ")
		if s[1] != "table" {
			loss.database = strings.Join(names, " ")
		}
	case s.starts("create", "or", "replace", "table"):
		names = s.names(4)
		loss.would = "replace the table " + strings.Join(names, ", ")
	case verb == "truncate":
		loss.would = "empty the table " + strings.Join(names, ", ")
	case verb == "delete" && slices.Contains(s, "from") && s.reachesAll():
		loss.would = "delete every row of " + strings.Join(names, ", ")
	case verb == "update" && slices.Contains(s, "set") && s.reachesAll():
		loss.would = "overwrite every row of " + strings.Join(names, ", ")
	case s.starts("alter", "table") && s.dropsColumn():
		loss.would = "drop part of the table " + strings.Join(names, ", ")
	}
	return loss, names
}

// main returns the statement without a prefix that still runs it: WITH …, EXPLAIN ANALYZE, IF …, or the start of a block.
func (s statement) main() statement {
	if !s.starts("with") && !s.starts("explain", "analyze") && !s.starts("do") && !s.starts("begin") && !s.starts("if") {
		return s
	}
	const verbs words.Set = "delete truncate drop"
	if at := slices.IndexFunc(s, verbs.Has); at >= 0 {
		return s[at:]
	}
	return nil
}

// names returns the list of names that starts at from: "if exists a, b cascade" gives a and b.
func (s statement) names(from int) (names []string) {
	for from < len(s) && fillers.Has(s[from]) {
		from++
	}
	for ; from < len(s); from += 2 {
		names = append(names, s[from])
		if from+1 == len(s) || s[from+1] != "," {
			break
		}
	}
	return names
}

// reachesAll reports whether nothing narrows a DELETE or an UPDATE.
func (s statement) reachesAll() bool {
	const narrowing, alwaysTrue words.Set = "limit top join using", "true 1 1=1 0=0 '=' idisnotnull id>0 id>=0"
	at := slices.Index(s, "where")
	if at < 0 {
		return !narrowing.Any(s)
	}
	condition := s[at+1:]
	if end := slices.Index(condition, "returning"); end >= 0 {
		condition = condition[:end]
	}
	return alwaysTrue.Has(strings.Trim(strings.Join(condition, ""), "()"))
}

func (s statement) dropsColumn() bool {
	const holdsNoData words.Set = "constraint index key primary foreign check default not identity expression unique"
	for at, token := range s[:len(s)-1] {
		if token == "drop" && !holdsNoData.Has(s[at+1]) {
			return true
		}
	}
	return false
}
