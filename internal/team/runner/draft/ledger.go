package draft

import (
	"fmt"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Entry is one draft in the cost ledger.
type Entry struct {
	Version      int         `json:"version"`
	N            int         `json:"n"` // a later line with the same number replaces an earlier one
	Time         time.Time   `json:"time"`
	Step         string      `json:"step"`
	About        string      `json:"about"`
	Writer       string      `json:"writer"`
	Prompt       record.Hash `json:"prompt"`
	Outcome      string      `json:"outcome"`
	InputTokens  int64       `json:"input_tokens,omitempty"`
	OutputTokens int64       `json:"output_tokens,omitempty"`
	USD          float64     `json:"usd"`
	Estimated    bool        `json:"estimated,omitempty"` // from its tokens, as the provider reported no cost
	Until        time.Time   `json:"until,omitzero"`      // nothing is drafted before this
}

const (
	ledgerFile    = "drafts.jsonl"
	ledgerVersion = 1
	outcomeAsked  = "asked" // and no more is known, as after a crash
	// StepReview is a reading that nobody asked for, which has a daily limit of its own.
	StepReview = "review"
)

// Ledger returns every draft, oldest first.
func Ledger(h home.Home) ([]Entry, error) {
	lines, err := files.ReadJSON[Entry](h.Path(ledgerFile))
	entries := []Entry{}
	for _, line := range lines {
		switch {
		case line.Version > ledgerVersion:
			return nil, &record.NewerError{What: h.Path(ledgerFile), Version: line.Version}
		case line.N >= 1 && line.N <= len(entries):
			entries[line.N-1] = line
		default:
			entries = append(entries, line)
		}
	}
	return entries, err
}

// Spending is the last 24 hours of the ledger, beside its limits.
type Spending struct {
	USD       float64   `json:"usd"`
	Cap       float64   `json:"cap"`
	Drafts    int       `json:"drafts"`
	MaxDrafts int       `json:"max_drafts"`
	Reviews   int       `json:"reviews"`
	Until     time.Time `json:"until,omitzero"`
}

// Spending adds up the last 24 hours. Lines dated ahead count too, so that setting the clock back frees nothing.
func (d Desk) Spending(entries []Entry) Spending {
	s, now := Spending{Cap: setting(d.Config.DailyCap, defaultCap), MaxDrafts: setting(d.Config.DailyDrafts, defaultDrafts)}, d.Now()
	for _, e := range entries {
		if now.Sub(e.Time).Abs() >= 24*time.Hour {
			continue
		}
		s.USD, s.Drafts = s.USD+e.USD, s.Drafts+1
		if e.Step == StepReview {
			s.Reviews++
		}
		if e.Until.After(now) && e.Until.After(s.Until) {
			s.Until = e.Until
		}
	}
	return s
}

func (d Desk) reserve(line *Entry) error {
	return d.write(func(entries []Entry) error {
		line.N, line.Time = len(entries)+1, d.Now()
		switch s := d.Spending(entries); {
		case !s.Until.IsZero():
			return fmt.Errorf("%w until %s, after a provider's limit", ErrWait, s.Until.Format(time.DateTime))
		case s.USD+line.USD > s.Cap:
			return fmt.Errorf("%w: $%.2f is spent of the daily cap of $%.2f, and this could cost $%.2f", ErrWait, s.USD, s.Cap, line.USD)
		case s.Drafts >= s.MaxDrafts:
			return fmt.Errorf("%w: the daily limit of %d drafts is reached", ErrWait, s.MaxDrafts)
		case line.Step == StepReview && s.Reviews >= setting(d.Config.DailyReads, defaultReadings):
			return fmt.Errorf("%w: the daily limit of reviews is reached", ErrWait)
		}
		return nil
	}, line)
}

// write adds a line to the ledger, if allow lets it.
func (d Desk) write(allow func([]Entry) error, line *Entry) error {
	if err := d.Home.Mkdir(d.Home.Path(Folder)); err != nil {
		return err
	}
	unlock, err := files.Lock(d.Home.Path(ledgerFile+".lock"), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := Ledger(d.Home)
	if err != nil {
		return err
	}
	if err := allow(entries); err != nil {
		return err
	}
	return files.AppendJSON(d.Home.Path(ledgerFile), line)
}
