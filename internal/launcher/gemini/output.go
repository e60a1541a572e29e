package gemini

import (
	"strings"

	"bailiff/internal/launcher"
)

// ReadResult reads the text that the model was given for a call. Qwen Code, which began as a fork, writes the same.
func ReadResult(e *launcher.Event, text string, toolError bool) {
	r := &e.Result
	text = strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
	r.Status, r.Output, r.ToolError = launcher.Exited, text, toolError
	if e.Call.Class != launcher.Shell {
		if toolError {
			r.Exit = 1
		}
		return
	}
	// The facts follow the output, each optional and in a fixed order, so read from the end.
	fact := func(label string) (string, bool) {
		start := strings.LastIndexByte(text, '\n')
		fact, ok := strings.CutPrefix(text[start+1:], label+": ")
		if !ok {
			return "", false
		}
		text = text[:max(0, start)]
		return fact, fact != "(none)"
	}
	ran := strings.HasPrefix(text, "Output: ") || strings.HasPrefix(text, "Command: ")
	_, grouped := fact("Process Group PGID")
	fact("Background PIDs")
	_, signalled := fact("Signal")
	code, _ := fact("Exit Code")
	exit, exited := launcher.NumberAfter(code, "")
	switch {
	case !ran && (strings.HasPrefix(text, "Command moved to background") || strings.HasPrefix(text, "Command is running in background")):
		_, pid, _ := strings.Cut(text, "PID: ")
		r.Status, r.Task = launcher.Running, pid[:len(pid)-len(strings.TrimLeft(pid, "0123456789"))]
		return
	case !ran && (toolError || strings.HasPrefix(text, "Command was ")): // cancelled
		r.Status = launcher.Failed
		return
	case exited && (exit != 0 || !signalled && !toolError): // output can imitate a zero
		r.Exit = exit
	case signalled || toolError:
		r.Status = launcher.Failed
	case !grouped:
		r.Status = launcher.Unknown
	}
	if strings.HasPrefix(text, "Command: ") { // older versions repeat the call first
		text = strings.TrimSuffix(text[strings.Index(text, "\nOutput: ")+1:], "\nError: (none)")
	}
	r.Output = strings.TrimPrefix(text, "Output: ")
	if r.Output == "(empty)" {
		r.Output = ""
	}
}
