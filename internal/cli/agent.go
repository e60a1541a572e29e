package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/hook"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

func agentCommand(env *command.Env, verbs []command.Verb) *cobra.Command {
	agent := &cobra.Command{
		Use:     "agent",
		Short:   "What an agent can ask of Bailiff",
		GroupID: command.Agent,
		Long: "Each of these checks its arguments and prints a request. The hook that sees the\n" +
			"output carries it out and tells the agent the answer, so they work in a sandbox.\n" +
			"Do not redirect or filter what they print.",
		Example: "  bailiff agent accept 3f9c01ab77de",
	}
	for _, verb := range verbs {
		verb.Command.RunE = func(cmd *cobra.Command, args []string) error {
			value, err := verb.Request(args)
			if err != nil || value == nil {
				return err
			}
			return printRequest(env, cmd.Name(), value)
		}
		agent.AddCommand(verb.Command)
	}
	return agent
}

func printRequest(env *command.Env, verb string, value any) error {
	args, err := json.Marshal(value)
	if err != nil {
		return err
	}
	line, err := json.Marshal(entry.Request{Verb: verb, Args: args})
	if err != nil {
		return err
	}
	if len(line) > entry.MaxRequest {
		return command.Misuse("the request is %d bytes, and the limit is %d: shorten it", len(line), entry.MaxRequest)
	}
	if command.IsTerminal(env.Out) && !command.ByAgent() {
		env.Warnf("This takes effect only when an agent runs it in a guarded session.")
	}
	_, err = fmt.Fprintf(env.Out, "%s%s\n", entry.RequestPrefix, line)
	return err
}

// carryCommand is the second half of every verb. The hook runs it.
func carryCommand(env *command.Env, verbs []command.Verb) *cobra.Command {
	return &cobra.Command{
		Use:     "carry",
		Hidden:  true,
		Args:    cobra.NoArgs,
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var request entry.Carried
			if err := json.NewDecoder(env.In).Decode(&request); err != nil {
				return fmt.Errorf("reading the request: %w", err)
			}
			id, ok := home.ParseRef(request.Session)
			i := slices.IndexFunc(verbs, func(v command.Verb) bool { return v.Command.Name() == request.Verb })
			if !ok || i < 0 {
				return fmt.Errorf("there is no verb %q for session %q", request.Verb, request.Session)
			}
			s, err := session.Open(env.Home, id)
			if err != nil {
				return err
			}
			answer, err := verbs[i].Carry(cmd.Context(), command.Caller{Session: s, Helper: request.Helper}, request.Args)
			env.Printf("%s\n", answer)
			return err
		},
	}
}

func acceptVerb(env *command.Env) command.Verb {
	return command.Verb{
		Command: &cobra.Command{
			Use:     "accept TOKEN",
			Short:   "Accept this session's mandate",
			Example: "  bailiff agent accept 3f9c01ab77de",
			Args:    cobra.ExactArgs(1),
		},
		Request: func(args []string) (any, error) { return args[0], nil },
		Carry: func(_ context.Context, from command.Caller, request json.RawMessage) (string, error) {
			var token string
			if json.Unmarshal(request, &token) != nil || token != from.Token() {
				return "", errors.New("that is not this session's token: use the command you were given when a call was stopped")
			}
			if !from.Accepted() {
				start, _ := from.Start()
				if err := from.Append(env.Now(), hook.Acceptance(start.Mandate, "")); err != nil {
					return "", err
				}
			}
			return "The mandate is accepted. Go on with the work.", nil
		},
	}
}
