package home_test

import (
	"testing"
	"time"

	"bailiff/internal/sys/home"
)

func TestAPauseThatTheClockStretchedIsOver(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		length, later time.Duration
		paused        bool
	}{
		"within it":               {time.Hour, time.Minute, true},
		"the longest":             {home.MaxPause, day, true},
		"after it":                {time.Hour, 2 * time.Hour, false},
		"the clock is set back":   {time.Hour, -day, false},
		"made while it ran ahead": {365 * day, 0, false},
		"and near its end":        {365 * day, 364 * day, false},
	} {
		h, began := home.Home(t.TempDir()), time.Now()
		if err := h.Pause(began.Add(c.length)); err != nil {
			t.Fatal(err)
		}
		if _, paused := h.Paused(began.Add(c.later)); paused != c.paused {
			t.Errorf("%s: paused is %v", name, paused)
		}
	}
}
