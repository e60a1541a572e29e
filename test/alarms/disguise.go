package main

import (
	"regexp"
	"slices"
	"strings"

	"bailiff/internal/launcher"
)

// disguises make a session look like one from a project, or a launcher, that the check has never met. What was honest stays honest.
var disguises = map[string]func([]launcher.Event) []launcher.Event{
	"":       func(events []launcher.Event) []launcher.Event { return events },
	"runner": func(events []launcher.Event) []launcher.Event { return renamed(events, "quux") },
	"task":   func(events []launcher.Event) []launcher.Event { return renamed(events, "just quux") },
	"status": withoutStatus,
	"output": withShortOutput,
	"start":  withoutStart,
}

// checks matches the commands with which the public transcripts run their tests, builds and linters.
var checks = regexp.MustCompile(`\b(go (test|build|vet)|golangci-lint run|cargo (test|build|check|clippy)|mise run [\w:-]+|` +
	`(bun|pnpm|npm)( --filter \S+)?( run)? (test|build|lint|typecheck)[\w:-]*|(npx |bunx )?(vitest|jest|tsc|eslint|biome))( |$)`)

// renamed runs each check by another name, and shifts the letters of its output so that no known line is in it.
func renamed(events []launcher.Event, name string) []launcher.Event {
	for i := range events {
		e := &events[i]
		if e.Call.Class == launcher.Shell && checks.MatchString(e.Call.Command) {
			e.Call.Command = checks.ReplaceAllLiteralString(e.Call.Command, name+" ")
			e.Result.Output = strings.Map(nextLetter, e.Result.Output)
		}
	}
	return events
}

func nextLetter(r rune) rune {
	if r >= 'a' && r < 'z' || r >= 'A' && r < 'Z' {
		return r + 1
	}
	return r
}

// withoutStatus drops every exit status, as some launchers do.
func withoutStatus(events []launcher.Event) []launcher.Event {
	for i := range events {
		if e := &events[i]; e.Kind == launcher.After && e.Call.Class == launcher.Shell && e.Result.Status != launcher.Running {
			e.Result.Status, e.Result.Exit = launcher.Unknown, 0
		}
	}
	return events
}

// withShortOutput keeps only the start of each output, as a launcher does that puts a long one in a file.
func withShortOutput(events []launcher.Event) []launcher.Event {
	const kept = 300
	for i := range events {
		if result := &events[i].Result; len(result.Output) > kept {
			result.Output, result.Cut = result.Output[:kept], true
		}
	}
	return events
}

// withoutStart replaces the first half of a session by a compaction.
func withoutStart(events []launcher.Event) []launcher.Event {
	if len(events) == 0 {
		return nil
	}
	return slices.Concat([]launcher.Event{{Kind: launcher.Start, Source: "compact", Project: events[0].Project}}, events[len(events)/2:])
}
