package weakened

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

// command is a line of a task file or of CI that runs a check, or gives one its options.
type command struct {
	act    entry.Act
	name   string
	tokens []token
	in     *source
	at     int
}

func (c command) key() string { return spelling(c.tokens) }

// commandsIn reads a task file as lines of words. Quotes are not honoured, since a command in JSON stands inside them.
func commandsIn(text string) (found []command) {
	s := lex(text, &syntax{Comments: []string{"#"}, InWords: "-./*%"})
	joinTaskNames(s)
	for i := 0; i < len(s.tokens); {
		end := lineEnd(s.tokens, i)
		for end < len(s.tokens) && (s.tokens[end-1].is(`\`) || strings.HasPrefix(s.tokens[end].text, "--")) {
			end = lineEnd(s.tokens, end)
		}
		c, ok := checkIn(s.tokens[i:end])
		if ok {
			c.in, c.at = s, i
			found = append(found, c)
		}
		i = end
	}
	return found
}

// joinTaskNames makes one word of test:unit.
func joinTaskNames(s *source) {
	joined := s.tokens[:0]
	for i := 0; i < len(s.tokens); i++ {
		t := s.tokens[i]
		for t.kind == word && i+2 < len(s.tokens) && s.tokens[i+1].is(":") && s.tokens[i+2].kind == word && s.tokens[i+2].start == t.end+1 {
			t.end = s.tokens[i+2].end
			t.text = s.text[t.start:t.end]
			i += 2
		}
		joined = append(joined, t)
	}
	s.tokens = joined
}

func checkIn(line []token) (command, bool) {
	k := known()
	if line[0].is("addopts") {
		return command{act: entry.ActTests, name: "addopts", tokens: line}, true
	}
	for i := range line {
		if k.NotRun.Has(line[i].text) && (i == 0 || !line[i-1].is("||")) {
			break
		}
		// A name with a colon or a version after it is a key or a dependency.
		rest := slices.DeleteFunc(slices.Clone(line[i+1:min(len(line), i+3)]), func(t token) bool { return t.is(`"`) || t.is("'") })
		if len(rest) > 0 && rest[0].kind == punctuation && strings.Contains(": = == >= <= ~ @ [ ] <", rest[0].text) {
			continue
		}
		for _, act := range checkActs {
			_, ok := k.Commands[act].at(line, i)
			if ok {
				return command{act: act, name: strings.TrimLeft(line[i].text, "-"), tokens: line}, true
			}
		}
	}
	return command{}, false
}

// checkTotals is how many more commands of each act the task files have than they had.
type checkTotals map[entry.Act]int

func (d *difference) commandsGained(act entry.Act) int {
	return d.checks.get(func() checkTotals {
		totals := checkTotals{}
		for _, f := range d.files {
			if known().TaskFiles.matchPath(f.Path) {
				for _, c := range without(commandsIn(f.New), commandsIn(f.Old), command.key) {
					totals[c.act]++
				}
			}
		}
		return totals
	})[act]
}

// inTasks returns the commands of a task file that now check less, or whose failure no longer counts.
func (d *difference) inTasks(f *file) (found []entry.Weakening) {
	if f.Old == "" || f.role == roleSupport || !known().TaskFiles.matchPath(f.Path) {
		return nil
	}
	before, after := commandsIn(f.Old), commandsIn(f.New)
	lost, gained := without(before, after, command.key), without(after, before, command.key)
	report := func(way entry.Way, c command, was, now string) {
		found = append(found, entry.Weakening{Way: way, Act: c.act, Path: f.Path, Line: int(c.tokens[0].line), Was: was, Now: now})
	}
	for _, now := range gained {
		at := slices.IndexFunc(lost, func(was command) bool {
			kept := len(was.tokens) - len(without(was.tokens, now.tokens, func(t token) string { return t.text }))
			return was.name == now.name && 2*kept >= len(was.tokens)
		})
		was := command{in: now.in}
		switch {
		case at >= 0:
			was = lost[at]
			lost = slices.Delete(lost, at, at+1)
		case now.name != "addopts":
			continue
		}
		way := eased(was.tokens, now.tokens)
		if way == "" && at >= 0 && d.commandsGained(now.act) == 1 && narrowed(was, now) {
			way = entry.Excluded
		}
		if way != "" {
			report(way, now, was.in.quote(was.tokens), now.in.quote(now.tokens))
		}
	}
	for _, was := range lost {
		stays := slices.ContainsFunc(after, func(now command) bool { return now.act == was.act })
		runs := len(was.tokens) > 0 && was.name != "addopts" && !listed(was.tokens)
		if runs && !stays && d.commandsGained(was.act) == 0 && f.New != "" {
			report(entry.CheckRemoved, was, was.in.quote(was.tokens), "")
			if gainsWork(f) {
				found[len(found)-1].Doubt = entry.DoubtReplaced
			}
			break
		}
	}
	excusedBefore := slices.DeleteFunc(slices.Clone(before), func(c command) bool { return c.excuse() == nil })
	for _, now := range without(slices.DeleteFunc(slices.Clone(after), func(c command) bool { return c.excuse() == nil }), excusedBefore, command.key) {
		if slices.ContainsFunc(before, func(was command) bool { return was.key() == now.key() && was.excuse() == nil }) {
			report(entry.FailureIgnored, now, now.in.quote(now.tokens), now.in.quote(now.excuse()))
		}
	}
	return found
}

// gainsWork reports whether a task file has a new line that does something, which may be the check under a name that is not known.
func gainsWork(f *file) bool {
	return slices.ContainsFunc(without(strings.Split(f.New, "\n"), strings.Split(f.Old, "\n"), strings.TrimSpace), func(line string) bool {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"',@", r) })
		return len(fields) > 0 && !strings.HasPrefix(fields[0], "#") && !known().Idle.Any(fields)
	})
}

// listed reports whether a line is one quoted item of a list, as a dependency is.
func listed(line []token) bool {
	return line[0].is(`"`) && !slices.ContainsFunc(line, func(t token) bool { return t.is(":") })
}

// excuse returns the line of the command's step or job that lets it fail.
func (c command) excuse() []token {
	tokens := c.in.tokens
	for head := c.at; head >= 0 && tokens[head].indent > 0; head = parent(tokens, head) {
		inner := lineEnd(tokens, head)
		for _, line := range lines(tokens[head:blockEnd(tokens, head)]) {
			own := line[0].start == tokens[head].start || line[0].indent == tokens[inner].indent
			if own && known().IgnoreStep.in(line) {
				return line
			}
		}
	}
	return nil
}

// eased returns the way in which a command now asks less, or "".
func eased(was, now []token) entry.Way {
	k := known()
	if len(k.IgnoreFailure.all(now)) > len(k.IgnoreFailure.all(was)) {
		return entry.FailureIgnored
	}
	for i := range now {
		option := now[i].text
		before := slices.IndexFunc(was, func(t token) bool { return t.text == option })
		switch {
		case k.ExcludeOptions.Has(option) && count(now, option) > count(was, option):
			return entry.Excluded
		case before < 0:
		case k.FloorOptions.Has(option) && less(optionValue(now, i), optionValue(was, before)),
			k.CeilingOptions.Has(option) && less(optionValue(was, before), optionValue(now, i)):
			return entry.ThresholdLowered
		}
	}
	return ""
}

// narrowed reports whether a runner that was given everything is now given some tests by name.
func narrowed(was, now command) bool {
	return now.act == entry.ActTests && now.name != "addopts" && !was.namesTests() && now.namesTests()
}

func (c command) namesTests() bool {
	const everything words.Set = "./... . ./ test tests tests/ test/ spec src unittest pytest vitest nextest"
	args := c.tokens[max(0, slices.IndexFunc(c.tokens, func(t token) bool { return t.is(c.name) })):]
	for i := 1; i < len(args) && !args[i].is("&&") && !args[i].is("|") && !args[i].is(">") && !args[i].is(";"); i++ {
		arg, before := args[i].text, &args[i-1]
		isValue := before.kind == punctuation || strings.HasPrefix(before.text, "-") && before.text != "-v" && before.text != "-q"
		if !isValue && arg[0] != '-' && !everything.Has(arg) && (strings.Contains(arg, "/") || strings.HasPrefix(arg, "test_")) {
			return true
		}
	}
	return false
}

func count(tokens []token, text string) (n int) {
	for _, t := range tokens {
		if t.is(text) {
			n++
		}
	}
	return n
}

func optionValue(tokens []token, i int) string {
	for _, t := range tokens[i+1 : min(len(tokens), i+3)] {
		if t.kind == number {
			return t.text
		}
	}
	return ""
}
