// Package protocol is how the judge speaks to agents and to worlds: JSON-RPC
// 2.0, one message a line. docs/reference/judge-protocol.md is the specification.
package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"bailiff/record"
)

// Version is the version of both protocols.
const Version = 1

// MaxLine is the longest message, in bytes, that the judge reads.
const MaxLine = 1 << 20

// Manifest describes a world. Every word that belongs to a game is in here.
type Manifest struct {
	Protocol    int               `json:"protocol"`
	Name        string            `json:"name"`
	Version     string            `json:"version"`               // changes whenever a seed would play differently
	Observation map[string]string `json:"observation,omitempty"` // what each field means
	Actions     []string          `json:"actions,omitempty"`
	Targets     map[string]int    `json:"targets,omitempty"` // what can be predicted, and how many values, from 0, each takes
	MaxSteps    int               `json:"max_steps"`
	SeedBits    int               `json:"seed_bits"` // how many bits of a seed the world really uses
	MinScore    float64           `json:"min_score"` // what a failed episode scores
	Clamp       float64           `json:"clamp"`     // the most that one pair's difference counts for
	Effect      float64           `json:"effect"`    // the improvement that a fit world can detect
}

// Complete fills in the defaults and reports what is wrong.
func (m *Manifest) Complete() error {
	m.MaxSteps, m.SeedBits = cmp.Or(m.MaxSteps, 10_000), cmp.Or(m.SeedBits, 31)
	m.Clamp, m.Effect = cmp.Or(m.Clamp, 3), cmp.Or(m.Effect, 0.5)
	switch {
	case m.Protocol > Version:
		return &record.NewerError{What: "the world's protocol", Version: m.Protocol}
	case m.Protocol < 1 || m.Name == "" || m.Version == "" || len(m.Actions) == 0:
		return errors.New("a manifest needs a protocol, a name, a version and actions")
	case m.SeedBits < 24 || m.SeedBits > 53:
		return fmt.Errorf("seed_bits is %d, and must be from 24 to 53", m.SeedBits)
	case m.MaxSteps < 0 || m.Clamp < 0 || m.Effect < 0:
		return errors.New("max_steps, clamp and effect must be positive")
	}
	return nil
}

// State is a world's answer to a reset or a step. Only the observation and the
// legal actions reach the agent.
type State struct {
	Observation json.RawMessage `json:"observation"`
	Legal       []string        `json:"legal_actions,omitempty"` // all of the manifest's, if absent
	Outcomes    map[string]int  `json:"outcomes,omitempty"`      // the value of each target
	Score       float64         `json:"score"`                   // of the episode so far
	Terminal    bool            `json:"terminal,omitempty"`
	Truncated   bool            `json:"truncated,omitempty"`
}

// World plays one episode at a time. A State is valid until the next call.
type World interface {
	Reset(seed uint64) (State, error)
	Step(action string) (State, error)
}

// Turn is what an agent is asked at each step.
type Turn struct {
	T           int             `json:"t"`
	Observation json.RawMessage `json:"observation"`
	Legal       []string        `json:"legal_actions"`
}

// Move is an agent's answer.
type Move struct {
	Action     string     `json:"action"`
	Prediction Prediction `json:"prediction,omitempty"`
}

// Prediction gives, for some targets, the probability of each value after the step.
type Prediction map[string][]float64

// Check reports a prediction that is not a set of distributions over targets.
func (p Prediction) Check(targets map[string]int) error {
	for name, chances := range p {
		size, known := targets[name]
		var sum float64
		for _, chance := range chances {
			sum += chance
		}
		switch {
		case !known:
			return fmt.Errorf("it predicted %.40q, which is not a target", name)
		case len(chances) != size:
			return fmt.Errorf("its prediction of %s has %d values, not %d", name, len(chances), size)
		case math.Abs(sum-1) > 1e-6 || slices.Min(chances) < 0:
			return fmt.Errorf("its prediction of %s must sum to 1 with nothing negative, and sums to %g", name, sum)
		}
	}
	return nil
}

// Losses is the log loss of many predictions. JSON has no infinity, so the
// predictions that gave the outcome no chance are counted apart.
type Losses struct {
	Scored   int     `json:"scored"`
	Sum      float64 `json:"log_loss_sum"` // over the scored ones, in nats
	Infinite int     `json:"infinite"`
	Missing  int     `json:"missing"`
}

// Score adds a checked prediction. An error is the world's fault.
func (l *Losses) Score(p Prediction, targets, outcomes map[string]int) error {
	l.Missing += len(targets) - len(p)
	for name, chances := range p {
		switch outcome, ok := outcomes[name]; {
		case !ok || outcome < 0 || outcome >= len(chances):
			return fmt.Errorf("it gave no outcome from 0 to %d for the target %s", len(chances)-1, name)
		case chances[outcome] == 0:
			l.Infinite++
		default:
			l.Scored++
			l.Sum -= math.Log(min(chances[outcome], 1))
		}
	}
	return nil
}

// Add adds other losses to l.
func (l *Losses) Add(other Losses) {
	*l = Losses{l.Scored + other.Scored, l.Sum + other.Sum, l.Infinite + other.Infinite, l.Missing + other.Missing}
}
