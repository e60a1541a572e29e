package recordcmd

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/parallel"
	"bailiff/internal/sys/plain"
	"bailiff/internal/web"
	"bailiff/record"
)

type logOptions struct {
	kinds        []string
	grep, page   string
	tail         int
	failed       bool
	list, asJSON bool
}

func logCommand(env *command.Env) *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:     "log [SESSION]",
		Short:   "Show what a session did",
		GroupID: command.Everyday,
		Long:    "Show a session's record. SESSION is an id or the start of one, and defaults to the latest.",
		Example: "  bailiff log\n  bailiff log --list\n  bailiff log 3f9c --kind call,hold --grep push",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := o.check(); err != nil {
				return err
			}
			h, err := env.Installed()
			if err != nil {
				return err
			}
			defer collectLessOften()()
			if o.list {
				return listSessions(env, strings.Join(args, ""), o)
			}
			s, err := session.Find(h, strings.Join(args, ""))
			if err != nil {
				return err
			}
			if o.page != "" {
				return o.share(env, s)
			}
			return o.print(env, s)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.kinds, "kind", nil, "only lines of these kinds, such as call, result, hold or stop")
	flags.StringVar(&o.grep, "grep", "", "only lines that contain this text, in any case")
	flags.BoolVar(&o.failed, "failed", false, "only calls that failed or were stopped")
	flags.IntVarP(&o.tail, "tail", "n", 0, "only the last `N` of them")
	flags.BoolVar(&o.list, "list", false, "list the sessions instead, latest last")
	flags.StringVar(&o.page, "html", "", "write them to this `file` instead, as one page to share")
	flags.BoolVar(&o.asJSON, "json", false, "print the lines as they are recorded, with credentials masked")
	cmd.MarkFlagsMutuallyExclusive("html", "json")
	cmd.MarkFlagsMutuallyExclusive("html", "list")
	return cmd
}

// collectLessOften is for a command that reads much and keeps little of it. It costs a few megabytes.
func collectLessOften() (restore func()) {
	usual := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(usual) }
}

func (o logOptions) check() error {
	var known []string
	for _, body := range entry.Bodies() {
		known = append(known, body.Kind())
	}
	for _, kind := range o.kinds {
		if !slices.Contains(known, kind) {
			return command.Misuse("no line is of kind %q: the kinds are %s", kind, strings.Join(known, ", "))
		}
	}
	if o.tail < 0 {
		return command.Misuse("--tail takes a number of lines, not %d", o.tail)
	}
	return nil
}

func (o logOptions) print(env *command.Env, s *session.Session) error {
	wanted, err := o.filter(s)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(env.Out, 64<<10)
	if !o.asJSON {
		_, _ = fmt.Fprintf(out, "%s in %s\n", s.ID, plain.Text(session.FiledUnder(s.Project)))
	}
	var day [2]int
	show := func(lines []record.Line) {
		for i, text := range parallel.Map(lines, o.spell) {
			when := lines[i].Time.Local()
			if today := [2]int{when.Year(), when.YearDay()}; today != day && !o.asJSON {
				day = today
				_, _ = out.WriteString(when.Format(time.DateOnly) + "\n")
			}
			_, _ = out.Write(text)
		}
	}
	var last []record.Line
	for lines, err := range batches(s.Lines(o.kinds...), wanted) {
		if o.tail == 0 {
			show(lines)
		} else {
			last = append(last, lines...)
			last = last[max(0, len(last)-o.tail):]
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
	}
	show(last)
	return out.Flush()
}

// spell returns a line as it is printed.
func (o logOptions) spell(line record.Line) []byte {
	if o.asJSON {
		return append(entry.Masked(line).AppendTo(make([]byte, 0, len(line.Body)+200)), '\n')
	}
	return fmt.Appendf(nil, "%6d  %s  %-10s %s\n", line.Seq, line.Time.Local().Format(time.TimeOnly), line.Kind, plain.Line(entry.Summary(line), 600))
}

// share writes the lines that print would show as a page.
func (o logOptions) share(env *command.Env, s *session.Session) error {
	wanted, err := o.filter(s)
	if err != nil {
		return err
	}
	var seqs []int64
	for line, err := range s.Lines(o.kinds...) {
		if err != nil {
			return err
		} else if wanted(line) {
			seqs = append(seqs, line.Seq)
		}
	}
	if err := web.WriteSession(o.page, s, seqs[max(0, len(seqs)-cmp.Or(o.tail, len(seqs))):], env.Now()); err != nil {
		return err
	}
	env.Printf("Wrote %s.\n", o.page)
	return nil
}

// filter returns the test for --grep and --failed.
func (o logOptions) filter(s *session.Session) (func(record.Line) bool, error) {
	failed := map[int64]bool{}
	if o.failed {
		for line, err := range s.Lines(entry.KindCall, entry.KindResult, entry.KindHold) {
			if err != nil {
				return nil, err
			}
			if result, _ := entry.Decode[entry.Result](line); result.Status == entry.StatusFailed {
				failed[result.Call], failed[line.Seq] = true, true
			} else if call, _ := entry.Decode[entry.Call](line); call.Held || line.Kind == entry.KindHold {
				failed[line.Seq] = true
			}
		}
	}
	text := strings.ToLower(o.grep)
	return func(line record.Line) bool {
		return (!o.failed || failed[line.Seq]) && (text == "" || strings.Contains(strings.ToLower(entry.Summary(line)), text) ||
			bytes.Contains(bytes.ToLower(entry.Masked(line).Body), []byte(text)))
	}, nil
}

type listed struct {
	Session string    `json:"session"`
	Project string    `json:"project"`
	Last    time.Time `json:"last"`
	Lines   int64     `json:"lines"`
	Ended   bool      `json:"ended"`
}

func listSessions(env *command.Env, prefix string, o logOptions) error {
	ids, err := env.Home.Sessions()
	if err != nil {
		return err
	}
	type opened struct {
		listed
		err error
	}
	open := func(id home.SessionID) opened {
		s, err := session.Open(env.Home, id)
		if err != nil {
			return opened{err: err}
		}
		return opened{listed: listed{id.String(), session.FiledUnder(s.Project), s.Last.Time, s.Last.Seq, s.Ended()}}
	}
	all := []listed{}
	for _, s := range parallel.Map(slices.DeleteFunc(ids, func(id home.SessionID) bool { return !session.Matches(id, prefix) }), open) {
		if s.err == nil {
			all = append(all, s.listed)
		} else {
			env.Warnf("%v", s.err)
		}
	}
	slices.SortFunc(all, func(a, b listed) int { return a.Last.Compare(b.Last) })
	all = all[max(0, len(all)-cmp.Or(o.tail, len(all))):]
	if o.asJSON {
		return env.JSON(all)
	}
	rows := [][]string{{"SESSION", "LAST ACTIVE", "LINES", "PROJECT"}}
	for _, s := range all {
		rows = append(rows, []string{s.Session, s.Last.Local().Format("2006-01-02 15:04"), fmt.Sprint(s.Lines), s.Project})
	}
	env.Table(rows)
	return nil
}
