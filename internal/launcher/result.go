package launcher

import (
	"cmp"
	"strconv"
	"strings"

	"bailiff/internal/launcher/jsonl"
)

// MaxOutput bounds what is read of a command's output file. A test run's verdict is at the end.
const MaxOutput = 1 << 20

// ReadOutput replaces Output with the end of the file that holds all of it, if that is still there.
func (r *Result) ReadOutput(path string) {
	if path == "" {
		return
	}
	if text, all, err := jsonl.Tail(path, MaxOutput); err == nil && (all || text != "") {
		r.Output, r.Cut = text, !all
	}
}

// ToolOutput is the output of a tool other than a shell. Only an unknown tool's is worth unescaping.
func ToolOutput(class Class, response jsonl.Value) string {
	if class == Other {
		if text := cmp.Or(response.Get("content"), response).Text(); text != "" || response.IsString() {
			return text
		}
	}
	return string(response)
}

// NumberAfter reads a text that is prefix and a number.
func NumberAfter(text, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	n, err := strconv.Atoi(digits)
	return n, ok && err == nil
}

// FirstLine returns text up to its first line end.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Between returns the text from the first opening to the next closing.
func Between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return inside
}

// AnyRunning reports whether a stop's list of background tasks has one that is not over.
func AnyRunning(tasks jsonl.Value) bool {
	for task := range tasks.Items() {
		if task.Get("status").Word() == "running" {
			return true
		}
	}
	return false
}
