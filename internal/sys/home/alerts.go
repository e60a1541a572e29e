package home

import (
	"os"
	"slices"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
)

const alertsDir = "alerts"

// Alert leaves one line for the operator, who sees it once, when a session next
// starts. It is for the background, whose output nobody reads. A later line on
// the same topic replaces one that is still waiting.
func (h Home) Alert(topic, line string) error {
	return h.Into(h.Path(alertsDir, SafeName(topic)), func(path string) error { return files.Replace(path, []byte(line)) })
}

// TakeAlerts returns the waiting lines. No other caller gets the same ones.
func (h Home) TakeAlerts() (lines []string) {
	topics, _ := names(h.Path(alertsDir))
	slices.Sort(topics)
	for _, topic := range topics {
		path := h.Path(alertsDir, topic)
		if line, err := files.Read(path, 1<<16); err == nil && os.Remove(path) == nil {
			lines = append(lines, plain.Line(string(line), 600))
		}
	}
	return lines
}
