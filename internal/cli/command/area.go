package command

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"bailiff/internal/session"
)

// Area is what one part of Bailiff adds to the command line.
type Area struct {
	Commands []*cobra.Command
	Verbs    []Verb
}

// Verb is a subcommand of `bailiff agent`. It runs in two halves: Request in
// the agent's sandbox, and Carry on behalf of the hook that saw its output.
type Verb struct {
	// Command has the name, help and flags, and no Run.
	Command *cobra.Command
	// Request checks the command line, and returns what Carry needs as a value
	// for encoding/json. It changes nothing. With nil, nothing is requested.
	Request func(args []string) (any, error)
	// Carry acts on the request and returns the answer for the agent.
	Carry func(ctx context.Context, from Caller, request json.RawMessage) (string, error)
}

// Caller is the agent that made a request.
type Caller struct {
	*session.Session
	Helper string // its id, if it is a subagent
}
