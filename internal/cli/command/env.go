// Package command is what every command shares: its streams, its conventions
// for output, and how an error becomes an exit status.
//
// Data goes to standard output and everything else to standard error. Text is
// printed through [Env.Printf], which neutralises control characters.
package command

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// Env is the world a command runs in.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	Now      func() time.Time
	Home     home.Home // may not exist yet; see Installed
	answers  *bufio.Reader
}

// The groups in `bailiff help all`, for cobra.Command.GroupID.
const (
	Everyday       = "Everyday"
	Managing       = "Managing Bailiff"
	Record         = "The record"
	Agent          = "For the agent"
	Accountability = "Complaints about agents"
	Team           = "A team"
	Repository     = "A repository"
)

// Installed returns the home, or an error that says to run init.
func (e *Env) Installed() (home.Home, error) {
	if !e.Home.Exists() {
		return "", home.ErrMissing
	}
	return e.Home, nil
}

// Printf writes text for a person to standard output.
func (e *Env) Printf(format string, args ...any) {
	_, _ = io.WriteString(e.Out, plain.Text(fmt.Sprintf(format, args...)))
}

// Warnf writes one line to standard error.
func (e *Env) Warnf(format string, args ...any) {
	_, _ = io.WriteString(e.Err, plain.Text(fmt.Sprintf(format, args...))+"\n")
}

// Table prints rows in aligned columns.
func (e *Env) Table(rows [][]string) {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain.Line(cell, 400)
		}
		_, _ = io.WriteString(w, strings.Join(cells, "\t")+"\n")
	}
	_ = w.Flush()
	for line := range strings.Lines(table.String()) {
		_, _ = io.WriteString(e.Out, strings.TrimRight(line, " \n")+"\n")
	}
}

// JSON prints v as the command's one JSON value.
func (e *Env) JSON(v any) error {
	out := json.NewEncoder(e.Out)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(v)
}

// JSONFlag adds --json to cmd.
func JSONFlag(cmd *cobra.Command, into *bool) {
	cmd.Flags().BoolVar(into, "json", false, "print JSON")
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Confirm asks a yes-or-no question at the terminal. Enter gives the answer
// usual. With no terminal it fails, naming --yes.
func (e *Env) Confirm(question string, usual bool) (bool, error) {
	if !IsTerminal(e.In) {
		return false, Misuse("there is no terminal to ask at: pass --yes to go ahead")
	}
	if e.answers == nil {
		e.answers = bufio.NewReader(e.In)
	}
	_, _ = fmt.Fprintf(e.Err, "%s %s ", plain.Text(question), map[bool]string{true: "[Y/n]", false: "[y/N]"}[usual])
	line, err := e.answers.ReadString('\n')
	if err != nil {
		return false, fmt.Errorf("no answer was given: %w", err)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes" || answer == "" && usual, nil
}
