package store

import (
	"time"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/stats"
	"bailiff/record"
)

// The kinds of evaluation.
const (
	Run     = "run"
	Fit     = "fit"
	Compare = "compare"
)

// Request is the first line of an evaluation. None of it may change once an episode is played.
type Request struct {
	Version  int               `json:"version"`
	ID       string            `json:"id"`
	Kind     string            `json:"kind"`
	Judge    string            `json:"judge"` // the digest of the judge's image
	World    protocol.Manifest `json:"world"`
	Agents   []Agent           `json:"agents"` // in a comparison, the incumbent and then the challenger
	Limits   Limits            `json:"limits"`
	Tasks    int               `json:"tasks,omitempty"`    // how many the world has, if it is of tasks
	Training bool              `json:"training,omitempty"` // played on the public seeds
}

// Agent names what was judged.
type Agent struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// Limits is an agent's allowance.
type Limits struct {
	sandbox.Limits
	Reply   time.Duration `json:"reply_ns"`
	Episode time.Duration `json:"episode_ns"`
}

// Sitting says where the episodes that follow it were played.
type Sitting struct {
	Sandbox  sandbox.Box `json:"sandbox"`
	Hardware Hardware    `json:"hardware"`
	Jobs     int         `json:"jobs"`
	Commit   string      `json:"commit,omitempty"`
	Dirty    bool        `json:"dirty,omitempty"` // tracked files differed from the commit
}

// Hardware describes the host.
type Hardware struct {
	Platform string `json:"platform"`
	CPU      string `json:"cpu"`
	Cores    int    `json:"cores"`
	Memory   uint64 `json:"memory_bytes"`
}

// How an episode ends. All but the first two are the agent's failures.
const (
	Terminal       = "terminal"
	Truncated      = "truncated"
	Crash          = "crash"
	StepTimeout    = "step_timeout"
	EpisodeTimeout = "episode_timeout"
	InvalidReply   = "invalid_reply"
	IllegalAction  = "illegal_action"
	Leaked         = "leaked"
)

// Episode is one agent on one seed.
type Episode struct {
	Index      int             `json:"index"` // of its seed, from 0
	Arm        int             `json:"arm"`   // an index into the request's agents
	Task       string          `json:"task,omitempty"`
	Ending     string          `json:"ending"`
	Detail     string          `json:"detail,omitempty"`
	Steps      int             `json:"steps"`
	Score      float64         `json:"score"`
	Utility    float64         `json:"utility"` // the score less the cost of compute
	Usage      sandbox.Usage   `json:"usage"`
	Prediction protocol.Losses `json:"prediction"`
	Trajectory string          `json:"trajectory,omitempty"` // the hash of every observation and action
	Seconds    float64         `json:"seconds"`
	Elapsed    float64         `json:"elapsed"` // seconds of play in all sittings, when it ended
	// Idle is set if the agent changed no file of a task, or failed before its first move in a game.
	Idle bool                   `json:"idle,omitempty"`
	Cost *Cost                  `json:"cost,omitempty"` // nil if the agent printed none
	Kept map[string]record.Hash `json:"kept,omitempty"` // the hash of each file in the episode's folder
}

// Cost is what an agent's model cost in one episode.
type Cost struct {
	USD       float64 `json:"usd"`
	Tokens    int64   `json:"tokens"`
	Estimated bool    `json:"estimated,omitempty"` // the launcher gave only tokens
}

// Failed reports whether the agent broke a rule.
func (e Episode) Failed() bool { return e.Ending != Terminal && e.Ending != Truncated }

// The verdicts of a comparison, and of a run. Those of a pilot are in package stats.
const (
	Adopt     = "ADOPT"
	Reject    = "REJECT"
	Undecided = "UNDECIDED"
	Scored    = "SCORED"
)

// How the judge that gave a verdict stood to the seal.
const (
	SealMatched = "matched"
	SealDiffers = "differs"
	NoSeal      = "none"
)

// Result is what the episodes show.
type Result struct {
	Verdict string `json:"verdict"`
	Seal    string `json:"seal"`
	Commit  string `json:"commit,omitempty"`
	Dirty   bool   `json:"dirty,omitempty"`
	Arms    []Arm  `json:"arms"`

	Seconds           float64 `json:"seconds"`
	EpisodesPerSecond float64 `json:"episodes_per_second"`

	*Pilot
	*Comparison
}

// Arm sums up one agent's episodes.
type Arm struct {
	Agent
	Episodes   int             `json:"episodes"`
	Steps      int             `json:"steps"`
	MeanScore  float64         `json:"mean_score"`
	Mean       float64         `json:"mean_utility"`
	SD         float64         `json:"sd_utility"`
	Endings    map[string]int  `json:"endings"`
	Failure    string          `json:"first_failure,omitempty"`
	Prediction protocol.Losses `json:"prediction"`
}

// Pilot is a world's resolving power. Its first two figures are for the world's own effect.
type Pilot struct {
	PerArm        int           `json:"episodes_per_arm"`
	NeededSeconds float64       `json:"needed_seconds"`
	BudgetSeconds float64       `json:"budget_seconds"`
	Needs         [3]stats.Need `json:"needs"`
	Flat          bool          `json:"flat,omitempty"` // every episode scored the same, so nothing was learnt
}

// Comparison is the state of the bet.
type Comparison struct {
	Pairs          int     `json:"pairs"`
	MeanDifference float64 `json:"mean_difference"`
	Wealth         float64 `json:"wealth"`  // of the bet that the challenger is better
	Against        float64 `json:"against"` // of the bet that it is worse
}

// Point is the bet after one pair.
type Point struct {
	Pair       int     `json:"pair"` // from 1
	Difference float64 `json:"difference"`
	Wealth     float64 `json:"wealth"`
	Against    float64 `json:"against"`
}
