// Package model puts one prompt to a model and returns its answer and cost. It
// decides nothing about whether a prompt may be sent, except that none with a
// credential in it is.
package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/headless"
	"bailiff/internal/sys/child"
	"bailiff/internal/sys/secret"
)

// MaxOutputTokens bounds an answer, where the provider takes a bound. A model's
// thinking counts against it, and one with a small context refuses a large bound.
func MaxOutputTokens(d Driver) int64 {
	switch d := d.(type) {
	case Anthropic:
		return 32_000
	case OpenAI:
		if d.Provider == "openrouter" || IsOpenAI(d.URL) {
			return 16_000
		}
	}
	return 8192
}

const maxAnswer = 1 << 20

// Answer is what a model said. Its cost is set even when the call failed.
type Answer struct {
	Text         string
	InputTokens  int64
	OutputTokens int64
	USD          float64
	Priced       bool // the provider reported USD
	// Unmetered is set if the call broke off. Providers count at the end, so it may have cost more than it shows.
	Unmetered bool
}

// Driver reaches one model.
type Driver interface {
	// Writer names it in what it writes, as in "anthropic:MODEL".
	Writer() string
	ask(ctx context.Context, prompt string) (Answer, error)
}

// ErrSecret stops a prompt that carries a credential.
var ErrSecret = errors.New("the prompt carries what looks like a credential, so it was not sent")

// LimitError is a provider's refusal that asking again soon would not change:
// no credit, or a rate or usage limit.
type LimitError struct {
	Message string
	Wait    time.Duration // if the provider said
}

func (e *LimitError) Error() string { return e.Message }

// Ask sends the prompt. At the timeout the call is cut off, and a program's whole process group is ended.
func Ask(ctx context.Context, d Driver, prompt string, timeout time.Duration) (Answer, error) {
	if secret.Found(prompt) {
		return Answer{}, ErrSecret
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer, err := d.ask(limited, prompt)
	switch {
	case err != nil && limited.Err() != nil && ctx.Err() == nil:
		answer.Unmetered, err = true, fmt.Errorf("no answer within %v", timeout)
	case err == nil && strings.TrimSpace(answer.Text) == "":
		err = errors.New("the answer was empty")
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", d.Writer(), err)
	}
	return answer, err
}

// Command is a program that reads the prompt and prints the answer.
type Command struct {
	Argv []string
	Dir  string
}

// Writer implements Driver.
func (c Command) Writer() string {
	return "command:" + secret.Note(c.Argv[0][strings.LastIndexAny(c.Argv[0], `/\`)+1:], 60)
}

func (c Command) ask(ctx context.Context, prompt string) (Answer, error) {
	var stdout, stderr capped
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, strings.NewReader(prompt), &stdout, &stderr
	ran, err := child.Run(ctx, cmd, child.Options{})
	switch {
	case err != nil:
		return Answer{}, err
	case ran.Exit != 0:
		return Answer{}, fmt.Errorf("exit status %d: %s", ran.Exit, secret.Note(cmp.Or(stderr.kept.String(), "it said nothing"), 400))
	case stdout.kept.Len() > maxAnswer:
		return Answer{}, errTooLong
	}
	return Answer{Text: stdout.kept.String()}, nil
}

var errTooLong = fmt.Errorf("the answer is over the limit of %d bytes", maxAnswer)

// capped keeps just more than maxAnswer bytes of what is written to it.
type capped struct{ kept bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.kept.Write(p[:min(len(p), maxAnswer+1-c.kept.Len())])
	return len(p), nil
}

// Launcher is a fresh run of a launcher, without tools, on the operator's own sign-in.
type Launcher struct {
	Name  launcher.Name
	Model string
	Dir   string
}

// Writer implements Driver.
func (l Launcher) Writer() string {
	return strings.TrimSuffix("launcher:"+string(l.Name)+"/"+l.Model, "/")
}

func (l Launcher) ask(ctx context.Context, prompt string) (Answer, error) {
	ran, err := headless.Run(ctx, headless.Request{Launcher: l.Name, Model: l.Model, Dir: l.Dir, Prompt: prompt})
	if err != nil && soundsLimited(err.Error()) {
		err = &LimitError{Message: err.Error()}
	}
	return Answer{Text: ran.Reply, InputTokens: ran.InputTokens, OutputTokens: ran.OutputTokens, USD: ran.USD, Priced: ran.Priced}, err
}

// soundsLimited recognises a limit that comes only as words: from a launcher, or with the status 400.
func soundsLimited(message string) bool {
	message = strings.ToLower(message)
	signs := []string{
		"usage limit", "rate limit", "rate_limit", "weekly limit", "session limit", "spend limit",
		"hit your limit", "credit balance", "quota", "too many requests",
	}
	for _, words := range signs {
		if strings.Contains(message, words) {
			return true
		}
	}
	return false
}
