package sitting

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/lend"
	"bailiff/internal/repo/pins"
)

// check runs the pins and the project's tests on what merging an item would give.
func (s *sitting) check(item *docket.Item) error {
	work := item.Last().Says
	commit, err := s.proposed(item)
	if err != nil {
		return err
	}
	entry := ledger.Pins{Commit: work.Commit, Subject: work.Subject, Base: s.base}
	if entry.Forecasts, err = gate.Committed(s.repo, s.docket.Ledger, work.Commit, work.Subject); err != nil {
		return err
	}
	dir := filepath.Join(s.scratch, "pins")
	if err := s.repo.Checkout(commit, dir); err != nil {
		return err
	}
	loan, err := s.loan()
	if err != nil {
		return err
	}
	redPins, err := s.redPins(dir, loan) // first, since the tests may leave files behind
	if err != nil {
		return err
	}
	redTests, err := s.redTests(dir, loan)
	if err != nil {
		return err
	}
	entry.Detail = strings.TrimSpace(redTests + "\n\n" + redPins)
	entry.Green = entry.Detail == ""
	if entry.Green {
		s.say("%s: the checks are green", work.Subject)
	} else {
		s.say("%s: the checks are red: %s", work.Subject, charter.Title(entry.Detail))
	}
	return s.enter(ledger.Resolver, entry)
}

// redPins says what is wrong with the pins in a checkout, or returns "".
func (s *sitting) redPins(dir string, loan *lend.Loan) (string, error) {
	r, err := repo.Open(s.ctx, dir)
	if err != nil {
		return "", err
	}
	file, err := pins.Load(dir)
	if err == nil && len(file.Pins) == 0 {
		err = pins.ErrNone
	}
	if err != nil {
		return err.Error(), s.ctx.Err()
	}
	// The gate has seen that these pins take nothing from trunk's, or that the operator allows it.
	report, err := pins.Run(s.ctx, r, pins.Suite{Pins: file.Pins}, pins.Options{All: true, Loan: loan, Env: s.env})
	if err != nil || report.Green {
		return "", err
	}
	red := report.Red()
	for _, pin := range report.Pins {
		if pin.Output != "" {
			red += "\n\n" + pin.Output
		}
	}
	return red, nil
}

// redTests says how the project's tests fail in a checkout, or returns "".
func (s *sitting) redTests(dir string, loan *lend.Loan) (string, error) {
	command := s.testCommand()
	if command == "" {
		return "", nil
	}
	_, env, err := s.furnish(dir, loan)
	if err != nil {
		return "", err
	}
	ran, printed, err := pins.Shell(s.ctx, command, dir, append(env, "CI=true"), s.config.RunTimeout.Duration) // so that none waits in watch mode
	how := fmt.Sprintf("exited %d", ran.Exit)
	switch {
	case err != nil || ran.Exit == 0:
		return "", err
	case ran.TimedOut:
		how = fmt.Sprintf("was stopped after %v", s.config.RunTimeout.Duration)
	}
	return fmt.Sprintf("the project's tests fail: `%s` %s\n%s", command, how, pins.Ending(printed)), nil
}

// testCommand is trunk's setting, or else what trunk's files suggest.
func (s *sitting) testCommand() string {
	if s.config.Test != nil {
		return strings.TrimSpace(*s.config.Test)
	}
	command := charter.FindTest(func(name string) (string, bool) {
		if _, found := s.files[name]; !found {
			return "", false
		}
		text, _ := s.repo.File(s.tip, name) // one that cannot be read is still a sign
		return string(text), true
	})
	if command == "" {
		s.note("no test command was found, so only the pins check a merge: set `test` in %s", charter.ConfigFile)
	}
	return command
}

// loan is what the operator's work tree lends to the sitting's, by trunk's `link`.
func (s *sitting) loan() (*lend.Loan, error) {
	file, _ := pins.At(s.repo, s.tip) // pins that cannot be read are red in any case
	return cmp.Or(file, &pins.File{}).Loan(s.ctx, s.repo)
}

// furnish lends a checkout the operator's installed packages. It returns their paths, and the environment that uses them.
func (s *sitting) furnish(dir string, loan *lend.Loan) (lent, env []string, err error) {
	if lent, err = loan.Into(dir); err != nil {
		return nil, nil, err
	}
	if err := repo.Ignore(dir, lent); err != nil {
		return nil, nil, err
	}
	env, err = loan.Env(dir, s.env)
	return lent, env, err
}
