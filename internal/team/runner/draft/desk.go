// Package draft has a model write a paper, and decides whether to accept it.
// It holds the rules on spending, the prompts, and the record as a model sees it.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/headless"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/model"
	"bailiff/record"
)

// Seat is whose side a draft is written for. Each can have its own model.
type Seat string

// The seats.
const (
	Respondent Seat = "respondent"
	Clerk      Seat = "clerk"
	Judge      Seat = "judge"
)

// The defaults of the [runner] section.
const (
	defaultCap                  = 5.0
	defaultDrafts               = 50
	defaultReadings             = 12
	defaultPromptBytes          = 350_000
	defaultTimeout              = 600
	respondentModel, clerkModel = "claude-sonnet-5-5", "claude-opus-5-5"
	backOff                     = time.Hour
)

// Folder, within the home, is where a drafting command or launcher runs.
const Folder = "drafting"

var (
	// ErrOff reports that the operator has not turned drafting on.
	ErrOff = errors.New("drafting is off, so no record goes to a model: `drafting = true` under [runner] in config.toml turns it on")
	// ErrWait reports a cap or a provider's limit. It is nobody's fault, and passes.
	ErrWait = errors.New("drafting has to wait")
	// ErrRefused reports a draft that did not stand up to checking.
	ErrRefused = errors.New("the draft was refused")
)

// Desk is where drafts are ordered.
type Desk struct {
	Home   home.Home
	Config home.RunnerConfig
	Now    func() time.Time
}

// setting returns what the operator set, or else the usual value. Anything below zero, or not a number, is zero.
func setting[N int | float64](set *N, usual N) N {
	switch {
	case set == nil:
		return usual
	case *set > 0:
		return *set
	}
	return 0
}

// Budget is the most that a prompt's record may take, in bytes.
func (d Desk) Budget() int { return cmp.Or(max(d.Config.PromptBytes, 0), defaultPromptBytes) }

// Driver returns what writes for a seat: the provider that the operator named,
// or else the first there is of a command, an Anthropic key and a launcher.
func (d Desk) Driver(seat Seat, own launcher.Name) (model.Driver, error) {
	c := d.Config
	if !c.Drafting {
		return nil, ErrOff
	}
	name := map[Seat]string{Respondent: c.Model, Clerk: cmp.Or(c.ClerkModel, c.Model), Judge: cmp.Or(c.JudgeModel, c.ClerkModel, c.Model)}[seat]
	provider := c.Provider
	if provider == "" && c.BaseURL != "" {
		return nil, errors.New("`base_url` under [runner] needs `provider` to say what is there")
	} else if provider == "" && len(c.Command) > 0 {
		provider = "command"
	} else if provider == "" && d.key("anthropic") != "" {
		provider = "anthropic"
	}
	if err := checkURL(c.BaseURL); err != nil {
		return nil, err
	}
	switch provider {
	case "command":
		if len(c.Command) == 0 {
			return nil, errors.New("the provider is a command, and `command` under [runner] names none")
		}
		return model.Command{Argv: c.Command, Dir: d.Home.Path(Folder)}, nil
	case "anthropic":
		if name == "" && seat == Respondent {
			name = respondentModel
		}
		return model.Anthropic{URL: cmp.Or(c.BaseURL, model.AnthropicURL), Key: d.key(provider), Model: cmp.Or(name, clerkModel)}, d.needKey(provider)
	case "", "launcher":
		own = cmp.Or(launcher.Name(c.Launcher), own, adapters.Usual().Name)
		_, err := headless.Find(own)
		return model.Launcher{Name: own, Model: name, Dir: d.Home.Path(Folder)}, err
	case "openrouter", "openai":
		driver := model.OpenAI{Provider: provider, URL: c.BaseURL, Key: d.key(provider), Model: name}
		switch {
		case name == "" || provider == "openai" && c.BaseURL == "":
			return nil, fmt.Errorf("the provider %s needs `model` under [runner] and, unless it is OpenRouter, `base_url`", provider)
		case provider == "openrouter":
			driver.URL = cmp.Or(c.BaseURL, model.OpenRouterURL)
			return driver, d.needKey(provider)
		}
		return driver, nil
	}
	return nil, fmt.Errorf("%q is not a provider: use command, anthropic, launcher, openrouter or openai", provider)
}

func checkURL(address string) error {
	u, err := url.Parse(address)
	if address == "" || err == nil && (u.Scheme == "https" || u.Scheme == "http" && courtapi.IsLoopback(u.Hostname())) {
		return nil
	}
	return errors.New("`base_url` under [runner] must be an https address, or an http one on this machine")
}

// keyFile does not end in .key, or it would be taken for an agent's.
func (d Desk) keyFile(provider string) string { return d.Home.Path("keys", provider+".api-key") }

// key returns a provider's key. One that is merely in the environment goes to the provider's own address and no other.
func (d Desk) key(provider string) string {
	data, _ := files.Read(d.keyFile(provider), 8<<10) // needKey reports that there is none
	key := strings.TrimSpace(files.Text(data))
	if key == "" && (d.Config.BaseURL == "" || provider == "openai" && model.IsOpenAI(d.Config.BaseURL)) {
		return os.Getenv(strings.ToUpper(provider) + "_API_KEY")
	}
	return key
}

func (d Desk) needKey(provider string) error {
	if d.key(provider) == "" {
		return fmt.Errorf("there is no key for %s: put it in %s", provider, d.keyFile(provider))
	}
	return nil
}

// Task is one thing to be written.
type Task struct {
	Step     string
	About    string // a matter or a session
	Seat     Seat
	Launcher launcher.Name // the session's own
	Prompt   string
	Once     bool // a refused draft is not asked for again
	// Accept checks an answer, and keeps what it needs of it.
	Accept func(answer, writer string) error
}

// Draft has a task written. A draft that is refused is asked for once more, with its problems.
func (d Desk) Draft(ctx context.Context, task Task) error {
	driver, err := d.Driver(task.Seat, task.Launcher)
	if err != nil {
		return err
	}
	err = d.attempt(ctx, driver, task, task.Prompt)
	if errors.Is(err, ErrRefused) && !task.Once {
		err = d.attempt(ctx, driver, task,
			task.Prompt+"\n\nAn earlier answer had these faults. Answer again without them.\n"+Section("faults", err.Error()))
	}
	return err
}

func (d Desk) attempt(ctx context.Context, driver model.Driver, task Task, prompt string) error {
	// The most that it could cost is on the ledger first, so that neither a crash nor a second process can pass the cap.
	line := Entry{Version: ledgerVersion, Step: task.Step, About: task.About, Writer: driver.Writer(),
		Prompt: record.Sum([]byte(prompt)), Outcome: outcomeAsked}
	line.USD, line.Estimated = d.price(driver, model.Answer{InputTokens: int64(len(prompt) / 2), OutputTokens: model.MaxOutputTokens(driver)})
	if err := d.reserve(&line); err != nil {
		return err
	}
	answer, err := model.Ask(ctx, driver, prompt, time.Duration(cmp.Or(max(d.Config.Timeout, 0), defaultTimeout))*time.Second)
	line.InputTokens, line.OutputTokens, line.Outcome = answer.InputTokens, answer.OutputTokens, "failed"
	// A call that broke off, or an answer with no usage, keeps its estimate.
	if answer.Priced || !answer.Unmetered && (answer.InputTokens > 0 || answer.Text == "") {
		line.USD, line.Estimated = d.price(driver, answer)
	}
	if limit, ok := errors.AsType[*model.LimitError](err); ok {
		line.Outcome, line.Until = "limited", d.Now().Add(min(max(limit.Wait, backOff), 24*time.Hour))
		err = fmt.Errorf("%w until %s: %w", ErrWait, line.Until.Format(time.DateTime), err)
	} else if err == nil {
		if line.Outcome, err = "accepted", task.Accept(answer.Text, driver.Writer()); err != nil {
			line.Outcome, err = "refused", fmt.Errorf("%w: %s", ErrRefused, secret.Note(err.Error(), 2000))
		}
	}
	return errors.Join(err, d.write(func([]Entry) error { return nil }, &line))
}

func (d Desk) price(driver model.Driver, a model.Answer) (usd float64, estimated bool) {
	if _, command := driver.(model.Command); a.Priced || command {
		return a.USD, false
	}
	usual := usualPrice(driver)
	in, out := setting(d.Config.InputPrice, usual), setting(d.Config.OutputPrice, 5*usual)
	return (float64(a.InputTokens)*in + float64(a.OutputTokens)*out) / 1e6, true
}

// usualPrice is dollars for a million tokens of input; output is five times that.
// For Anthropic it is the most that a family's models list at, and for an unknown family that of the dearest.
func usualPrice(driver model.Driver) float64 {
	switch a, anthropic := driver.(model.Anthropic); {
	case !anthropic, strings.Contains(a.Model, "opus"):
		return 5
	case strings.Contains(a.Model, "sonnet"):
		return 3
	case strings.Contains(a.Model, "haiku"):
		return 1
	}
	return 10
}
