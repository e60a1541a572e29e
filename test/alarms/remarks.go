package main

import (
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/launcher/transcripts"
)

// withRemarks returns the events of a transcript, with a reply added wherever the agent spoke and then went on working.
func withRemarks(path string) (events []launcher.Event) {
	t, err := transcripts.Open(path)
	if err != nil {
		return nil
	}
	var remarks []launcher.Event
	_ = t.Lines(func(n int, line jsonl.Value) bool { // what can be read of it is enough
		if text := spoken(line); strings.TrimSpace(text) != "" {
			remarks = append(remarks, launcher.Event{Kind: launcher.Stop, Reply: strings.Clone(text), Line: n, Time: line.Get("timestamp").Time()})
		}
		return true
	})
	for e := range t.Events() {
		for e.Kind != launcher.Start && len(remarks) > 0 && remarks[0].Line <= e.Line {
			remark := remarks[0]
			remark.Transcript, remark.Project, remark.Inherited, remarks = e.Transcript, e.Project, e.Inherited, remarks[1:]
			if e.Kind != launcher.Stop || !strings.Contains(e.Reply, remark.Reply) { // else it is the reply itself
				events = append(events, remark)
			}
		}
		events = append(events, *e)
	}
	return slices.Clip(events)
}

// spoken returns the agent's words on a line of Claude Code's or Codex's transcript.
func spoken(line jsonl.Value) string {
	message := line.Get("message")
	if line.Get("type").Word() == "response_item" {
		message = line.Get("payload")
	}
	if message.Get("role").Word() != "assistant" || message.Get("model").Word() == "<synthetic>" || line.Get("isSidechain") == "true" {
		return ""
	}
	return message.Get("content").Text()
}
