package command

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	ExitFailure  = 1 // a finding or a failure
	ExitMisuse   = 2
	ExitOperator = 5 // set-up that still needs the operator
)

// ExitError ends a command with Status. If Err is nil, the command has already said why.
type ExitError struct {
	Status int
	Err    error
}

func (e *ExitError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit status %d", e.Status)
	}
	return e.Err.Error()
}

func (e *ExitError) Unwrap() error { return e.Err }

// ErrFinding ends a command that has printed a finding.
var ErrFinding error = &ExitError{Status: ExitFailure}

// Misuse reports a command line that cannot be right.
func Misuse(format string, args ...any) error {
	return &ExitError{ExitMisuse, fmt.Errorf(format, args...)}
}

// Hint adds the next thing to try to an error.
func Hint(err error, format string, args ...any) error {
	return errors.Join(err, fmt.Errorf("hint: "+format, args...))
}

// ByAgent reports whether a launcher's variables show that an agent started this process.
func ByAgent() bool {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	return slices.ContainsFunc(adapters.All, func(spec *launcher.Spec) bool { return slices.ContainsFunc(spec.AgentVariables, isSet) })
}

// OperatorOnly is the PreRunE of a command that loosens or removes anything.
func OperatorOnly(cmd *cobra.Command, _ []string) error {
	if ByAgent() {
		return Hint(fmt.Errorf("`%s` is for the user, and an agent started this command", cmd.CommandPath()),
			"ask your user to run it in their own terminal")
	}
	return nil
}
