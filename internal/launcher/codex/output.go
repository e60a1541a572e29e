package codex

import (
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// isCut reports whether Codex took the middle out. The rare character makes the usual answer quick.
func isCut(output string) bool {
	return strings.Contains(output, "…") && strings.Contains(output, " truncated…")
}

// readExecution reads a transcript's record of a finished command, and reports whether item is one.
func readExecution(r *launcher.Result, item jsonl.Value) bool {
	var kind, code, output, duration jsonl.Value
	item.Each(func(key string, v jsonl.Value) bool {
		switch key {
		case "type":
			kind = v
		case "exit_code":
			code = v
		case "aggregated_output":
			output = v
		case "duration":
			duration = v
		}
		return true
	})
	if kind.Word() != "CommandExecution" && kind.Word() != "exec_command_end" {
		return false
	}
	if exit, ok := code.Int(); ok && exit >= 0 {
		r.Status, r.Exit = launcher.Exited, exit
	} else if ok {
		r.Status = launcher.Failed
	}
	if len(output) > len(`""`) {
		r.Output, r.Cut = output.Str(), false
	}
	secs, _ := duration.Get("secs").Int()
	nanos, _ := duration.Get("nanos").Int()
	r.Duration = time.Duration(secs)*time.Second + time.Duration(nanos)
	return true
}

// neverRan reports whether a command's result says that it never ran.
func neverRan(output string) bool {
	first := launcher.FirstLine(output)
	return strings.Contains(first, "rejected by user") || strings.Contains(first, "blocked by PreToolUse") ||
		strings.HasPrefix(first, "failed to parse") || strings.HasPrefix(first, "exec_command failed")
}

// readOutput reads a result as the model saw it: in JSON, or under a header of facts.
func readOutput(text string) launcher.Result {
	if exit, ok := jsonl.Value(text).Get("metadata", "exit_code").Int(); ok {
		return launcher.Result{Status: launcher.Exited, Exit: exit, Output: jsonl.Value(text).Get("output").Str()}
	}
	// A header may begin by repeating the command, which can say anything.
	start := 0
	if strings.HasPrefix(text, "Command: ") {
		start = max(0, strings.Index(text, "\nChunk ID: "))
	}
	header, output, ok := strings.Cut(text[start:], "\nOutput:\n")
	r := launcher.Result{Output: text}
	for line := range strings.SplitSeq(header, "\n") {
		exit, exited := launcher.NumberAfter(strings.Replace(line, "Process exited with code ", "Exit code: ", 1), "Exit code: ")
		task, running := strings.CutPrefix(line, "Process running with session ID ")
		switch {
		case ok && exited && exit >= 0:
			r = launcher.Result{Status: launcher.Exited, Exit: exit, Output: output}
		case ok && exited:
			r = launcher.Result{Status: launcher.Failed, Output: output}
		case ok && running:
			r = launcher.Result{Status: launcher.Running, Task: strings.Clone(task), Output: output}
		}
	}
	r.Cut = isCut(r.Output)
	return r
}
