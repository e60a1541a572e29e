package judgecmd

import (
	"bailiff/internal/cli/command"
	"bailiff/internal/judge/store"
)

func enter(*command.Env, string, *store.Evaluation) error { return nil }
