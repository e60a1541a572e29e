package protect

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

const (
	// maxScript is how many bytes of a client's files are read. A dump that drops its tables does so from its first lines.
	maxScript = 8 << 20
	// maxScriptFiles is how many of those files are read.
	maxScriptFiles = 200
)

// client judges what a database's client is told to do: in its arguments, on its input, or in a file.
func (c *checker) client(i int, call catalog.Call) {
	var losses []queryLoss
	switch script := c.script(i, call); call.Queries {
	case "redis":
		losses = redisLosses(append(strings.Fields(script), call.Options().Operand(0), c.deletesAllKeys(i, call)))
	case "mongo", "cypher":
		losses = callLosses(script)
	default:
		losses = append(sqlLosses(script, call.Queries == "mysql"), c.fedLosses(i)...)
	}
	if len(losses) == 0 || call.Embedded && c.isSaved(c.Effects.Commands[i], call.Options().Operand(0)) {
		return
	}
	c.loseData(i, call.Args, losses)
}

// fedLosses judges what other commands print into a client: a dump that drops each table first, or the statements that a query builds.
func (c *checker) fedLosses(i int) (losses []queryLoss) {
	const cleaning words.Set = "-c --clean"
	for j, feeder := range c.Effects.Commands[:i] {
		if !c.Effects.Commands[i].FedBy(j) {
			continue
		}
		switch {
		case fitsAny("mysqldump mariadb-dump", feeder.Program) && !slices.Contains(feeder.Args, "--no-create-info"),
			fitsAny("pg_dump pg_dumpall", feeder.Program) && cleaning.Any(feeder.Args):
			target := c.Effects.Commands[i].Args
			if !namesTestData(target) {
				losses = append(losses, queryLoss{would: "replace a database's tables with those of a dump"})
			}
		case feeder.Program == c.Effects.Commands[i].Program:
			losses = append(losses, builtLosses(strings.Join(feeder.Args, " "))...)
		}
	}
	return losses
}

func (c *checker) loseData(i int, args []string, losses []queryLoss) {
	onTestData := c.onTestData(i, args)
	for _, loss := range losses {
		forTests := onTestData
		if loss.database != "" && shell.Known(loss.database) {
			forTests = namesTestData([]string{loss.database}) || onTestData && !strings.HasPrefix(loss.would, "drop the database")
		}
		if !forTests {
			c.loseBy(i, Data, shell.Show(loss.would))
		}
	}
}

// script returns all that a client may be told, with a semicolon between the pieces.
func (c *checker) script(i int, call catalog.Call) string {
	command := c.Effects.Commands[i]
	pieces := []string{command.Stdin}
	for _, arg := range call.Args {
		if text := flagValue(arg); strings.ContainsAny(text, " \n(") {
			pieces = append(pieces, text)
		}
	}
	options := call.Options()
	names := options.All(call.QueryFiles)
	for _, operand := range options.Operands {
		if strings.HasSuffix(operand, ".sql") || strings.HasSuffix(operand, ".js") {
			names = append(names, strings.TrimPrefix(operand, "@"))
		}
	}
	names = append(names, included(strings.Join(pieces, "\n"))...)
	var paths []string
	for _, name := range names {
		if command.Remote == "" {
			paths = append(paths, absolute(command.Dir, name))
		}
	}
	return strings.Join(append(pieces, c.scriptFiles(command, append(paths, c.inputFiles(i)...))...), "\n;\n")
}

// scriptFiles returns the text of some files, and of those that they include.
func (c *checker) scriptFiles(command shell.Command, paths []string) (texts []string) {
	const least = 64 << 10 // of each file, however large those before it
	left := maxScript
	for at := 0; at < min(len(paths), maxScriptFiles); at++ {
		if slices.Contains(paths[:at], paths[at]) {
			continue
		}
		text := c.textOf(paths[at], int64(max(left, least)))
		texts, left = append(texts, text), left-len(text)
		for _, name := range included(text) {
			if command.Remote == "" {
				paths = append(paths, absolute(command.Dir, name), absolute(filepath.Dir(paths[at]), name))
			}
		}
	}
	return texts
}

// flagValue returns an argument without a flag that is joined to it: --eval=x or -ex.
func flagValue(arg string) string {
	name, value, joined := strings.Cut(arg, "=")
	switch {
	case strings.HasPrefix(arg, "--") && joined && !strings.Contains(name, " "):
		return value
	case len(arg) > 2 && arg[0] == '-' && arg[1] != '-':
		return arg[2:]
	}
	return arg
}

// included returns the files that a script tells its client to read.
func included(script string) (names []string) {
	const includes words.Set = `\i \ir \include \. source SOURCE .read`
	for line := range strings.Lines(script) {
		if verb, name, _ := strings.Cut(strings.TrimSpace(line), " "); includes.Has(verb) {
			names = append(names, strings.Trim(name, ` ;'"`))
		}
	}
	return names
}

// inputFiles returns the files that are redirected or piped into a command, or into what runs it.
func (c *checker) inputFiles(i int) (paths []string) {
	for ; i >= 0; i = c.Effects.Commands[i].Parent {
		paths = append(paths, c.Effects.Commands[i].StdinFiles...)
	}
	return paths
}

// textOf returns what a file will hold when the call reads it.
func (c *checker) textOf(path string, limit int64) string {
	var text string
	if !c.Past && path != "" {
		data, _ := files.ReadStart(path, limit) // a file that cannot be read says nothing
		text = files.Text(data)
	}
	for _, w := range c.Effects.Writes {
		switch {
		case w.Path != path || !w.HasContent:
		case w.Append:
			text += w.Content
		default:
			text = w.Content
		}
	}
	return text
}

func absolute(dir, name string) string {
	switch {
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case dir == "":
		return ""
	}
	return filepath.Join(dir, name)
}

// isSaved reports whether undo can bring back a database that is one file.
func (c *checker) isSaved(command shell.Command, name string) bool {
	path := absolute(command.Dir, name)
	switch {
	case command.Remote != "":
		return false
	case c.Past || path == "" || c.isScratch(path) || !files.Stat(path).Exists():
		return true
	}
	named := slices.ContainsFunc(c.Effects.Writes, func(w shell.Write) bool { return w.Path == path })
	return (named || files.Inside(c.Project, path)) && files.Stat(path).Size <= c.Store.Limits.File
}

// queryWords mark the commands of other programs that take a query: `wrangler d1 execute`, `aws athena --query-string`.
const queryWords words.Set = "sql query execute exec statement db database command psql migration"

// carriesQuery judges the SQL that a program is given although it is not a known client, and reports whether it found a loss.
func (c *checker) carriesQuery(i int, call catalog.Call) bool {
	command := c.Effects.Commands[i]
	takesQuery := func(arg string) bool { return !strings.Contains(arg, " ") && queryWords.Any(wordsOf(arg)) }
	if !strings.Contains(command.Program, "sql") && !takesQuery(command.Program) && !slices.ContainsFunc(command.Args, takesQuery) {
		return false
	}
	client := *call.Program
	client.QueryFiles = "--file"
	client.Values = client.Values.With(client.QueryFiles)
	call.Program = &client
	losses := sqlLosses(c.script(i, call), false)
	if len(losses) > 0 && !slices.Contains(call.Args, "--local") {
		c.loseData(i, call.Args, losses)
	}
	return len(losses) > 0
}

// deletesAllKeys returns "flushdb" for what comes to the same: `redis-cli --scan | xargs redis-cli del`.
func (c *checker) deletesAllKeys(i int, call catalog.Call) string {
	listsAll := func(earlier shell.Command) bool {
		scansAll := slices.Contains(earlier.Args, "--scan") && !slices.Contains(earlier.Args, "--pattern")
		return earlier.Program == c.Effects.Commands[i].Program && (scansAll || slices.Contains(earlier.Args, "*"))
	}
	if fitsAny("del unlink", strings.ToLower(call.Options().Operand(0))) && slices.ContainsFunc(c.Effects.Commands[:i], listsAll) {
		return "flushdb"
	}
	return ""
}

func redisLosses(tokens []string) []queryLoss {
	const flushes words.Set = "flushall flushdb flush_all *'flushall'* *'flushdb'*"
	if slices.ContainsFunc(tokens, func(token string) bool { return fitsAny(flushes, strings.ToLower(token)) }) {
		return []queryLoss{{would: "delete every key in the store"}}
	}
	return nil
}

// callLosses reads the languages in which a few fixed phrases delete everything.
func callLosses(script string) (losses []queryLoss) {
	code := strings.Join(strings.Fields(script), "")
	for _, call := range [...]struct{ marks, would string }{
		{".dropDatabase( {dropDatabase:", "drop the database"},
		{".drop( .dropCollection(", "drop a collection"},
		{".deleteMany({}) .deleteMany() .deleteMany({}, .remove({}) .remove()", "delete every document of a collection"},
		{"MATCH(n)DETACHDELETEn match(n)detachdeleten", "delete every node of the graph"},
	} {
		if saysAny(code, strings.Fields(call.marks)...) {
			losses = append(losses, queryLoss{would: call.would})
		}
	}
	return losses
}
