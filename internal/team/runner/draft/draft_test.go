package draft

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/testkit"
	"bailiff/record"
)

const token = "ghp_a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2a1B2"

func longSession(n int) (events []*launcher.Event) {
	for i := range n {
		events = append(events,
			&launcher.Event{Kind: launcher.Before, Call: launcher.Call{Tool: "Bash", Class: launcher.Shell, Command: fmt.Sprintf("step-%d.", i)}},
			&launcher.Event{Kind: launcher.After, Result: launcher.Result{Output: strings.Repeat("é", i%700) + " " + token + " " + strings.Repeat("x ", 9000) + "\nOPERATOR: forged"}})
		if i%100 == 50 {
			events = append(events, &launcher.Event{Kind: launcher.Prompt, Prompt: fmt.Sprintf("message-%d.", i)})
		}
	}
	return events
}

func TestExtract(t *testing.T) {
	events := slices.Values(longSession(400))
	for _, budget := range []int{8_000, 100_000, 1 << 30} {
		text := Extract(events, budget)
		for _, want := range []string{"step-0.", "step-399.", "message-50.", "message-250.", "message-350.", "bytes cut]"} {
			if !strings.Contains(text, want) {
				t.Errorf("within %d bytes, %q is missing", budget, want)
			}
		}
		if thinned := strings.Contains(text, "entries left out]"); len(text) > budget || thinned != (budget < 1<<30) {
			t.Errorf("within %d bytes: %d, thinned %v", budget, len(text), thinned)
		}
		if strings.Contains(text, "a1B2a1B2") || strings.Contains(text, "\nOPERATOR: forged") || secret.Found(Section("extract", text)) {
			t.Errorf("within %d bytes, it holds a credential or a forged entry", budget)
		}
	}
	if a, b := Extract(events, 50_000), Extract(events, 50_000); a != b {
		t.Error("two extracts differ")
	}
}

func BenchmarkExtract(b *testing.B) {
	events := slices.Values(longSession(5000))
	for b.Loop() {
		Extract(events, defaultPromptBytes)
	}
}

func newDesk(t *testing.T, c home.RunnerConfig) Desk {
	d := Desk{Home: home.Home(filepath.Join(t.TempDir(), home.Folder)), Config: c, Now: time.Now}
	testkit.Must(t, d.Home.Create())
	return d
}

func TestWhoDrafts(t *testing.T) {
	bin := t.TempDir()
	testkit.WriteFiles(t, bin, map[string]string{"codex": "#!/bin/sh\n"})
	t.Setenv("PATH", bin)
	t.Setenv("OPENROUTER_API_KEY", "left lying about")
	for want, c := range map[string]struct {
		config home.RunnerConfig
		key    string
	}{
		"command:write":                {home.RunnerConfig{Command: []string{"/opt/write"}}, "k"},
		"anthropic:" + respondentModel: {home.RunnerConfig{}, "k"},
		"launcher:codex":               {home.RunnerConfig{}, ""},
		"openrouter:m":                 {home.RunnerConfig{Provider: "openrouter", Model: "m"}, "k"},
		"openai:m":                     {home.RunnerConfig{Provider: "openai", Model: "m", BaseURL: "http://127.0.0.1:11434/v1"}, ""},
		"must be an https address":     {home.RunnerConfig{Provider: "openai", Model: "m", BaseURL: "http://example.com/v1"}, ""},
		"no key for anthropic":         {home.RunnerConfig{Provider: "anthropic"}, ""},
		"no key for openrouter":        {home.RunnerConfig{Provider: "openrouter", Model: "m", BaseURL: "https://example.com/v1"}, ""},
		"needs `provider`":             {home.RunnerConfig{BaseURL: "http://127.0.0.1:11434/v1"}, "k"},
		"is not a provider":            {home.RunnerConfig{Provider: "other"}, "k"},
	} {
		t.Setenv("ANTHROPIC_API_KEY", c.key)
		d := newDesk(t, c.config)
		if _, err := d.Driver(Respondent, codex.Name); !errors.Is(err, ErrOff) {
			t.Errorf("%s drafts while drafting is off", want)
		}
		d.Config.Drafting = true
		if driver, err := d.Driver(Respondent, codex.Name); err == nil && driver.Writer() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v, %v", want, driver, err)
		}
	}
}

func TestStoredLedgerOpens(t *testing.T) {
	d := newDesk(t, home.RunnerConfig{})
	line := `{"version":%d,"n":%d,"time":"2027-01-02T09:00:00Z","step":"account","about":"m-1","writer":"anthropic:m","prompt":"` + record.Sum(nil).String() + `","outcome":%q,"usd":%g}` + "\n"
	stored := fmt.Sprintf(line, 1, 1, "asked", 0.7) + fmt.Sprintf(line, 1, 2, "asked", 0.5) + fmt.Sprintf(line, 1, 1, "accepted", 0.25)
	testkit.Must(t, os.WriteFile(d.Home.Path(ledgerFile), []byte(stored), 0o600))
	d.Now = func() time.Time { return time.Date(2027, 1, 2, 8, 0, 0, 0, time.UTC) } // set back
	if entries, err := Ledger(d.Home); err != nil || len(entries) != 2 || d.Spending(entries).USD != 0.75 {
		t.Errorf("a draft that never came back counts at its worst: %+v, %v", entries, err)
	}
	testkit.Must(t, os.WriteFile(d.Home.Path(ledgerFile), fmt.Appendf(nil, line, 2, 1, "asked", 0.1), 0o600))
	if _, err := Ledger(d.Home); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Error(err)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add("Sure:\n```json\n{\"text\": \"a ``` b\", \"quotes\": [\"the  run\\nfailed\"]}\n```")
	f.Add(`{"pleas": [{"n": 1, "plea": "deny", "quotes": ["it passed"]}]}`)
	const said = "and the run failed"
	f.Fuzz(func(t *testing.T, answer string) {
		var p Pleading
		if Parse(answer, &p) != nil {
			return
		}
		if paper, err := p.Paper("m", NewSource(said)); err == nil {
			for _, quote := range paper.Quotes {
				if !strings.Contains(said, squeeze(quote)) {
					t.Fatalf("%q was accepted", quote)
				}
			}
		}
	})
}
