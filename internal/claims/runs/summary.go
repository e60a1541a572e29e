package runs

import (
	"slices"
	"strconv"
	"strings"
)

// summaryLines is how far from the end of the output a summary is looked for.
const summaryLines = 12

const (
	passWords set = "passed passing pass passes succeeded successes successful ok"
	failWords set = "failed failing fail fails failure failures errored"
	// summaryWords are all the others that a summary line may hold.
	summaryWords set = "test tests spec specs case cases suite suites scenario scenarios example examples check checks step steps assertion " +
		"assertions result results summary total ran run executed completed finished done of out in with and all no some error errors " +
		"warn warning warnings skip skipped pending ignored broken notrun inconclusive success build info time duration s ms sec seconds"
)

// summarise reads the verdict of a test runner that no sign knows. It goes by a line near the end that
// holds nothing but counts and the words of a summary, so what the tests themselves log is passed over.
func (r *reading) summarise() {
	if f := r.of[0]; f.passed || f.hinted || r.passed > 0 {
		return
	}
	text := strings.TrimSpace(r.text)
	end := strings.ToLower(text[max(0, len(text)-suggestLimit):])
	skips := strings.Contains(end, "skip") || strings.Contains(end, "pending") || strings.Contains(end, "ignored")
	var good string
	for range summaryLines {
		at := strings.LastIndexByte(text, '\n')
		line := strings.TrimSpace(text[at+1:])
		text = text[:max(0, at)]
		switch passed, failed := summary(line, skips); {
		case failed && good == "":
			r.of[0].add(fails, line, tests)
			return
		case failed: // perhaps a first try
			return
		case passed:
			good = line
		}
	}
	if good != "" {
		r.of[0].add(passes, good, tests)
	}
}

// summary reports whether a line is a summary by which some tests passed, and some failed.
// A short count is a failure unless the output speaks of skips.
func summary(line string, skips bool) (passed, failed bool) {
	if len(line) > lineLimit {
		return false, false
	}
	fields := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r > 'z' || !isNameByte(byte(r)) && r != '/' && r != '.' })
	var said []string
	for _, field := range fields {
		switch field = strings.Trim(field, "./"); {
		case field == "":
		case isDigit(field[0]), passWords.Has(field), failWords.Has(field), summaryWords.Has(field):
			said = append(said, field)
		default:
			return false, false
		}
	}
	side := countSide(said, strings.ToLower(line))
	for i, word := range said {
		if !isVerdict(word) {
			continue
		}
		n, whole, ok := countBeside(said, i, side)
		failed = failed || ok && (failWords.Has(word) && n > 0 || passWords.Has(word) && n < whole && !skips)
		passed = passed || ok && passWords.Has(word) && n > 0
	}
	return passed, failed
}

// countBeside returns the count on one side of the word at i, and the whole if it is given as "3/4" or "3 of 4".
func countBeside(said []string, i, side int) (n, whole int, ok bool) {
	for i += side; side < 0 && i >= 0 && set("test tests spec specs case cases suite suites check checks steps").Has(said[i]); {
		i--
	}
	if i < 0 || i >= len(said) {
		return 0, 0, false
	}
	part, all, _ := strings.Cut(said[i], "/")
	if before := slices.DeleteFunc(slices.Clone(said[:i]), func(w string) bool { return w == "out" }); side < 0 && len(before) > 1 &&
		before[len(before)-1] == "of" {
		part, all = before[len(before)-2], part
	}
	n, err := strconv.Atoi(part)
	whole, _ = strconv.Atoi(all) // it is often not given
	return n, whole, err == nil
}

func isVerdict(word string) bool { return passWords.Has(word) || failWords.Has(word) }

// countSide returns 1 if counts follow their labels, as in "Passed: 3, Failed: 1", and -1 if they precede them.
func countSide(said []string, line string) int {
	for i, word := range slices.Backward(said) {
		if isVerdict(word) {
			if i+1 < len(said) && isDigit(said[i+1][0]) && (i+2 == len(said) || strings.Contains(line, word+":") || isVerdict(said[0])) {
				return 1
			}
			break
		}
	}
	return -1
}

// lastWords blames the one thing that a call did, if no sign has told how it went and the output ends by giving up.
func (r *reading) lastWords(own acts) {
	text := strings.TrimSpace(r.text)
	for range 3 {
		at := strings.LastIndexByte(text, '\n')
		line := text[at+1:]
		text = text[:max(0, at)]
		if !givesUp(line) {
			if set("done ok success successful successfully succeeded complete completed finished passed " +
				"retrying").Any(nameParts(line[:min(len(line), lineLimit)])) {
				return
			}
			continue
		}
		for bit, f := range r.of {
			if own&(1<<bit) != 0 && !f.passed && !f.hinted && !f.nothing && r.passed == 0 {
				r.of[bit].add(hints, strings.TrimSpace(line), 1<<bit)
			}
		}
		return
	}
}

// givesUp reports whether a line opens as a program's last complaint does.
func givesUp(line string) bool {
	text := strings.ToLower(strings.TrimLeft(line[:min(len(line), lineLimit)], " \t>!*=[✖✘✗×❌"))
	for _, opening := range [...]string{
		"fatal error", "failure: ", "failed: ", "error: *failed", "segmentation fault", "killed$", "interrupted: ", "npm err! ", "could not find gem",
		"#:#  error ", "remote: permission * denied", "^-* sc# (",
	} {
		if match(opening, text) {
			return true
		}
	}
	subject, rest, _ := strings.Cut(text, " ")
	if set("build compilation test tests lint linting typecheck deploy deployment publish release command").Has(subject) {
		return strings.HasPrefix(rest, "failed") || strings.HasPrefix(rest, "error occurred")
	}
	return subject != "0" && match("# error", text)
}
