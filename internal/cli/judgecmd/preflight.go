package judgecmd

import (
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/plain"
)

func preflightCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "preflight [AGENT...]",
		Short:   "List everything that would stop an evaluation here",
		Example: "  bailiff judge preflight\n  bailiff judge preflight --world tasks:./tasks --commit origin/main ./agents/new",
	}
	s := newSetup(env, cmd)
	cmd.RunE = func(cmd *cobra.Command, agents []string) error {
		if err := s.complete(agents); err != nil {
			return err
		}
		j := &judge.Judge{Options: s.Options}
		defer j.Close()
		problems := []string{}
		for _, problem := range j.Open(cmd.Context()) {
			problems = append(problems, strings.TrimSpace(problem.Error()))
		}
		var err error
		if s.asJSON {
			err = env.JSON(struct {
				OK       bool     `json:"ok"`
				Problems []string `json:"problems"`
				Judge    string   `json:"judge"`
				Seal     string   `json:"seal"`
				store.Sitting
			}{len(problems) == 0, problems, j.Digest, j.Sealed, j.Sitting})
		} else {
			printPreflight(env, j, problems)
		}
		if err == nil && len(problems) > 0 {
			return command.ErrFinding
		}
		return err
	}
	return cmd
}

func printPreflight(env *command.Env, j *judge.Judge, problems []string) {
	env.Table(append(sittingRows(j.Sitting), judgeRow(j.Digest, j.Sealed), []string{"store", string(j.Store)}))
	if len(problems) == 0 {
		env.Printf("\nReady to judge.\n")
		return
	}
	env.Printf("\n%s:\n", plain.Count(len(problems), "problem"))
	for _, problem := range problems {
		env.Printf("  - %s\n", strings.ReplaceAll(problem, "\n", "\n    "))
	}
}
