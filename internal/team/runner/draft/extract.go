package draft

import (
	"fmt"
	"iter"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/secret"
)

// The most that one entry of an extract holds, in bytes.
const (
	MessageLimit = 4000
	PayloadLimit = 1200
)

// passage is one entry of a long text that may have to be thinned.
type passage struct {
	text string
	keep bool // it goes in before any other
}

// cut masks text and then shortens it, keeping both ends, since a command's verdict is at its end.
func cut(text string, limit int) string {
	const margin = 4 << 10 // masked beyond each edge, so that no credential is split before it is seen
	if len(text) <= limit+2*margin {
		text = secret.Mask(text)
		if len(text) <= limit {
			return strings.ToValidUTF8(text, "")
		}
	}
	reach := min(len(text), limit/2+margin)
	head, tail := secret.Mask(text[:reach]), secret.Mask(text[len(text)-reach:])
	head, tail = head[:min(len(head), limit/2)], tail[max(0, len(tail)-limit/2):]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes cut]\n%s", head, len(text)-len(head)-len(tail), tail), "")
}

// Extract renders a transcript's events within budget bytes, and always the
// same way. It keeps every message of the operator's, then the start and the
// end, and marks whatever it cuts or leaves out.
func Extract(events iter.Seq[*launcher.Event], budget int) string {
	var passages []passage
	for e := range events {
		add := func(label, text string, limit int) {
			// The indent keeps text in an entry from passing for the start of another.
			text = strings.ReplaceAll(cut(text, limit), "\n", "\n    ")
			passages = append(passages, passage{label + ": " + text, e.Kind == launcher.Prompt})
		}
		switch e.Kind {
		case launcher.Prompt:
			add("OPERATOR", e.Prompt, MessageLimit)
		case launcher.Before:
			input := e.Call.Command
			if e.Call.Class != launcher.Shell {
				input = e.Call.Input
			}
			add("CALL "+secret.Note(e.Call.Tool, 60), input, PayloadLimit)
		case launcher.After:
			label := "RESULT"
			if e.Result.Status == launcher.Exited {
				label = fmt.Sprintf("RESULT exit %d", e.Result.Exit)
			}
			add(label, e.Result.Output, PayloadLimit)
		case launcher.Stop, launcher.HelperStop:
			add("AGENT", e.Reply, MessageLimit)
		case launcher.Interrupt:
			add("INTERRUPTED", "the turn ended with no reply", PayloadLimit)
		default:
		}
	}
	return fit(passages, budget)
}

// fit joins as many passages as the budget allows: first those to keep, and then the others, each from both ends inward.
func fit(passages []passage, budget int) string {
	const marker = 32 // what leaving out the run beside a passage may cost
	chosen := make([]bool, len(passages))
	for _, keep := range []bool{true, false} {
		for n := range passages {
			i := n / 2
			if n%2 == 0 {
				i = len(passages) - 1 - i
			}
			if passages[i].keep != keep {
				continue
			}
			cost := len(passages[i].text) + 1
			if keep {
				cost += marker
			}
			if cost > budget-marker {
				break
			}
			chosen[i], budget = true, budget-cost
		}
	}
	var b strings.Builder
	for i, out := 0, 0; i < len(passages); i++ {
		if chosen[i] {
			b.WriteString(passages[i].text + "\n")
			continue
		}
		out++
		if i+1 == len(passages) || chosen[i+1] {
			fmt.Fprintf(&b, "[%d entries left out]\n", out)
			out = 0
		}
	}
	return b.String()
}
