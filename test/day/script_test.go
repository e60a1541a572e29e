//go:build unix

package day

import (
	"strings"
	"testing"
)

// The first word of a script's line. A line that starts with "|" goes on with the line before it.
const (
	prompt     = ">"       // the user types to the agent
	succeeds   = "$"       // the agent runs a command, which must succeed
	fails      = "!"       // the same, for one that must fail
	read       = "read"    // PATH
	write      = "write"   // PATH, and the text on the lines after it
	edit       = "edit"    // PATH OLD => NEW, where \n is a new line
	helper     = "helper"  // a subagent takes the lines up to the next reply
	reply      = "<"       // the agent, or the subagent, ends its turn
	switchTo   = "session" // NAME [FOLDER]: the lines that follow are that session's. One that has quit is resumed
	quit       = "quit"    // the launcher exits
	terminal   = "you"     // the user runs a command between turns, which must succeed. $SUGGESTED is the last `bailiff …` that they were shown
	expectSaid = "expect"  // TEXT: Bailiff has just said this, to the user or the agent. Anything else that it says fails the test
)

type step struct {
	line       int
	verb, text string
}

func parse(t *testing.T, script string) (steps []step) {
	for i, line := range strings.Split(script, "\n") {
		verb, text, _ := strings.Cut(line, " ")
		switch verb {
		case "", "#":
		case "|":
			steps[len(steps)-1].text += "\n" + text
		case prompt, succeeds, fails, read, write, edit, helper, reply, switchTo, quit, terminal, expectSaid:
			steps = append(steps, step{i + 1, verb, text})
		default:
			t.Fatalf("line %d: unknown word %q", i+1, verb)
		}
	}
	return steps
}

// written returns a write's path and text.
func (s step) written() (path, text string) {
	path, text, _ = strings.Cut(s.text, "\n")
	return path, text + "\n"
}

// edited returns an edit's path, and what it replaces with what.
func (s step) edited() (path, old, replacement string) {
	path, change, _ := strings.Cut(strings.ReplaceAll(s.text, `\n`, "\n"), " ")
	old, replacement, _ = strings.Cut(change, " =>")
	return path, old, strings.TrimPrefix(replacement, " ")
}
