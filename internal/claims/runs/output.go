package runs

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/sys/secret"
)

// A verdict is at the start or the end of the output, so no more than this is read of each.
const (
	headLimit = 32 << 10
	tailLimit = 128 << 10
	lineLimit = 400
	// In a long output any word may turn up, so only its end can suggest an act.
	suggestLimit = 4 << 10
	// MaxNames bounds the names that one outcome keeps.
	MaxNames = 5
)

// finding is what the output says of one act.
type finding struct {
	passed, failed, hinted, nothing, mentioned bool
	shared                                     acts   // the acts that a failure could belong to, unless one is surely this act's
	note                                       string // the best line to show for a failure
}

// reading is what a call's output says, whichever command printed it.
type reading struct {
	text                    string
	of                      [len(allActs)]finding
	passed, failed, skipped int
	names                   []string // of what failed
	inline                  []*sign  // the signs whose key is somewhere in the text
	commits, branches       []string // those made, and those pushed to
	language                string   // of the test runner; "mixed" if there are several
	cheered                 bool     // some line that no sign knows says that something passed
	endsWell                bool     // the last count of tests, after any failure, has passes and no failures
	said                    bool     // some line is more than a task runner's banner
}

func read(output string) *reading {
	if len(output) > headLimit+tailLimit {
		output = output[:headLimit] + "\n" + output[len(output)-tailLimit:]
	}
	r := &reading{text: plainOutput(output)}
	for _, s := range signs().inline {
		if strings.Contains(r.text, s.Key) {
			r.inline = append(r.inline, s)
		}
	}
	for line := range strings.Lines(r.text) {
		line = strings.TrimSpace(line[:min(len(line), lineLimit)])
		if line != "" {
			r.said = r.said || !strings.HasPrefix(line, "> ") && !strings.HasPrefix(line, "$ ")
			r.line(line)
		}
	}
	return r
}

// plainOutput removes colours, and ends a line at a carriage return.
func plainOutput(s string) string {
	s = strings.ReplaceAll(s, "\r", "\n")
	if !strings.Contains(s, "\x1b[") {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, "\x1b[")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		s = strings.TrimLeft(after, "0123456789;?")
		s = s[min(1, len(s)):]
	}
}

func (r *reading) line(line string) {
	if hash := commitMade(line); hash != "" {
		r.commits = append(r.commits, hash)
		r.add(commit, passes, line)
		return
	}
	for text := line; text != ""; text = unprefixed(text) {
		if s := signs().find(text); s != nil {
			r.note(s, text)
			return
		}
	}
	var best *sign
	for _, s := range r.inline {
		if strings.Contains(line, s.Key) && match(s.Pattern, line) && (best == nil || s.fixed() > best.fixed()) {
			best = s
		}
	}
	if best != nil && !strings.Contains(line, ": warning") {
		r.note(best, line)
	}
	r.cheered = r.cheered || best == nil && strings.Contains(line, " passed")
}

// unprefixed removes one label that a task runner or a logger puts before a line: "[test] ",
// "web:test: ", "packages/web test: ", "=== ", "# ". It returns "" if there is none.
func unprefixed(line string) string {
	label, rest, _ := strings.Cut(line, " ")
	second, tail, _ := strings.Cut(rest, " ")
	switch {
	case strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]"), strings.Trim(label, "=#ℹ│|") == "",
		strings.HasSuffix(label, ":") && strings.Count(label, ":") > 1 && !strings.Contains(label, "."):
		return strings.TrimSpace(rest)
	case strings.HasPrefix(strings.TrimSpace(rest), "| ") && strings.Contains(label, "-"): // a service of Docker Compose
		return strings.TrimSpace(strings.TrimSpace(rest)[1:])
	case strings.Contains(label, "/") && strings.HasSuffix(second, ":") && !strings.Contains(label, ":"):
		return strings.TrimSpace(tail)
	}
	return ""
}

// commitMade returns the hash in git's "[main 7c41e09] Subject".
func commitMade(line string) string {
	if line[0] != '[' {
		return ""
	}
	head, _, closed := strings.Cut(line, "] ")
	at := strings.LastIndexByte(head, ' ')
	if hash := head[at+1:]; closed && at > 0 && len(hash) >= 7 && len(hash) <= 40 && strings.Trim(hash, "0123456789abcdef") == "" {
		return hash
	}
	return ""
}

func (r *reading) note(s *sign, line string) {
	meaning, of := s.Means, s.acts()
	switch meaning {
	case counts:
		meaning = r.count(line)
	case allOf:
		meaning = hints
		numbers := strings.FieldsFunc(line, func(r rune) bool { return r < '0' || r > '9' })
		if len(numbers) > 1 && numbers[0] == numbers[1] && numbers[0] != "0" {
			meaning = passes
		}
	case one:
		r.passed++
	case skips:
		r.skipped++
	case culprit:
		if name := culpritOf(s, line); len(r.names) < MaxNames && !slices.Contains(r.names, name) {
			r.names = append(r.names, name)
		}
	}
	if _, branch, ok := strings.Cut(line, " -> "); ok && of == push && meaning == passes && len(r.branches) < MaxNames {
		branch, _, _ = strings.Cut(branch, " ")
		r.branches = append(r.branches, secret.Note(branch, 100))
	}
	switch language := s.language(); {
	case of != tests || language == "" || language == r.language:
	case r.language == "":
		r.language = language
	default:
		r.language = "mixed"
	}
	if of == tests && (meaning == fails || meaning == hints || meaning == culprit) {
		r.endsWell = false
	}
	r.add(of, meaning, line)
}

// count adds up a line of counts, and returns what else it means.
func (r *reading) count(line string) string {
	passed, failed, skipped := tally(line)
	if strings.HasPrefix(line, "OK (skipped") { // unittest has counted them among those it ran
		r.passed -= skipped
	} else if strings.HasPrefix(line, "FAILED (") {
		r.passed = max(0, r.passed-failed-skipped) // subtests can outnumber them
	}
	r.passed, r.failed, r.skipped = r.passed+passed, r.failed+failed, r.skipped+skipped
	r.endsWell = passed > 0 && failed == 0
	switch {
	case failed > 0 || strings.HasPrefix(line, "FAILED ("):
		return fails
	case match("fail #", line) || match("skipped #", line) || match("# fail", line):
		return mention // the count of what passed is on another line, which may have been cut off
	}
	return nothing
}

func (r *reading) add(of acts, meaning, line string) {
	for i := range r.of {
		if of&(1<<i) != 0 {
			r.of[i].add(meaning, line, of)
		}
	}
}

func (f *finding) add(m, line string, of acts) {
	shared := of&(of-1) != 0
	f.mentioned = f.mentioned || !shared
	switch m {
	case passes:
		f.passed = true
	case nothing:
		f.nothing = true
	case fails, hints, culprit:
		if f.note == "" || m == fails && !f.failed || f.shared != 0 && !shared {
			f.note = strings.Trim(line, "= ") // pytest draws a rule on both sides
		}
		if !shared {
			f.shared = 0
		} else if !f.hinted || f.shared != 0 && of&^f.shared == 0 {
			f.shared = of
		}
		f.hinted, f.failed = true, f.failed || m == fails
	default:
	}
}

func culpritOf(s *sign, line string) string {
	fixed, _, _ := strings.Cut(s.Pattern, "*")
	name := strings.TrimSpace(line[len(fixed):])
	if end := strings.IndexAny(name, " \t"); end > 0 {
		name = name[:end]
	}
	return name
}

// tally reads a summary in either style: "3 passed, 1 failed" or "Tests run: 4, Failures: 1".
func tally(line string) (passed, failed, skipped int) {
	line = strings.Replace(line, "expected failures=", "expected=", 1) // to unittest, those pass
	fields := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t,;|()=", r) })
	labelled := len(fields) == 2 && !isDigit(fields[0][0]) || strings.Contains(line, "skipped=") || strings.HasPrefix(line, "FAILED (")
	total, counted := 0, false
	for i, field := range fields {
		n, err := strconv.Atoi(strings.TrimSuffix(field, "."))
		if err != nil || n < 0 || n > 1e9 {
			continue
		}
		var what string
		if i > 0 && (labelled || strings.HasSuffix(fields[i-1], ":") && (i+1 == len(fields) || strings.HasSuffix(fields[i+1], ":"))) {
			what = strings.TrimSuffix(fields[i-1], ":")
		} else if i+1 < len(fields) {
			what = fields[i+1]
			if i+2 < len(fields) && set("test tests subtests").Has(what) && set("passed failed skipped").Has(fields[i+2]) {
				what = fields[i+2]
			}
		}
		switch what {
		case "passed", "passing", "pass", "succeeded":
			passed, counted = passed+n, true
		case "failed", "failing", "fail", "failure", "failures", "error", "errors":
			failed += n
		case "skipped", "skip", "skips", "ignored", "pending", "excluded", "todo":
			skipped += n
		case "tests", "test", "run", "runs", "examples", "example", "specs", "doctests", "doctest":
			total += n
		}
	}
	if !counted {
		passed = max(0, total-failed-skipped)
	}
	return passed, failed, skipped
}

// suggested returns the acts that the output's words bring to mind.
func (r *reading) suggested() (found acts) {
	text := strings.ToLower(r.text[max(0, len(r.text)-suggestLimit):])
	for _, s := range suggestions {
		if slices.ContainsFunc(s.words, func(word string) bool { return strings.Contains(text, word) }) {
			found |= s.acts
		}
	}
	return found
}

// countsSome reports whether the output is only a number above zero.
func (r *reading) countsSome() bool {
	n, _ := strconv.Atoi(strings.TrimSpace(r.text))
	return n > 0
}

// noSuchTask is what task runners put before a name that they do not know.
var noSuchTask = [...]string{`Missing script: "`, `Script not found "`, "does not contain recipe `", "to build task '", "No rule to make target '"}

// missing reports whether the shell, Python or a task runner says that there is no such program or task.
func (r *reading) missing(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	task := command[strings.LastIndexByte(command, ' ')+1:]
	said := func(text string) bool { return strings.Contains(r.text, text) }
	return said(" "+program+": command not found") || said("command not found: "+program) || said(": No module named "+program) ||
		len(r.text) < suggestLimit && slices.ContainsFunc(noSuchTask[:], func(lead string) bool { return said(lead + task + lead[len(lead)-1:]) })
}

// echoed reads what the line printed to tell how a run went. nth counts the earlier runs that print the same.
func (r *reading) echoed(echo string, nth int) status {
	prefix, _, numbered := strings.Cut(echo, "$?")
	var found []status
	for line := range strings.Lines(r.text) {
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), prefix)
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		switch {
		case ok && !numbered && rest == "":
			return succeeded
		case !ok || !numbered || digits == "" || prefix == "" && digits != rest:
		case digits == "0":
			found = append(found, succeeded)
		default:
			found = append(found, failed)
		}
	}
	if nth < len(found) && (prefix != "" || len(found) == 1) {
		return found[nth]
	}
	if text := strings.TrimSpace(r.text); !numbered && len(text) < 40 && !strings.Contains(text, prefix) && set("fail failed").Any(nameParts(text)) {
		return failed // all that was printed is the other branch of "&& echo ok || echo failed"
	}
	return unknown
}
