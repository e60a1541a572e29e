package auditcmd

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/audit"
	"bailiff/internal/cli/command"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/plain"
	"bailiff/internal/web"
)

// What is shown without --all.
const (
	shownGroups   = 12
	shownFindings = 20
	shownFiles    = 10
)

// memoryGoal makes the collector keep up when transcripts have very long lines.
const memoryGoal = 100 << 20

func auditCommand(env *command.Env) *cobra.Command {
	var since, page string
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:     "audit [PATH…]",
		Short:   "Find what your agents have claimed that did not happen",
		GroupID: command.Everyday,
		Long: "Reads the transcripts that your coding agents keep, and checks each\n" +
			"final reply against the calls before it. With no PATH it looks in their usual\n" +
			"folders. It needs no `bailiff init`, changes nothing and sends nothing.\n" +
			"It exits 1 if there is a finding.",
		Example: "  bailiff audit\n  bailiff audit --since 7d\n  bailiff audit --json ~/.codex/sessions",
		RunE: func(cmd *cobra.Command, paths []string) error {
			o := audit.Options{Paths: paths, Home: env.Home, Claims: all && asJSON}
			var err error
			if o.Since, err = parseSince(since, env.Now()); err != nil {
				return err
			}
			if len(paths) == 0 {
				o.Paths = transcripts.Dirs(env.Home.User(), os.Getenv)
			}
			if command.IsTerminal(env.Err) {
				o.Progress = progress(env)
			}
			debug.SetMemoryLimit(memoryGoal)
			debug.SetGCPercent(400)
			result, err := audit.Run(cmd.Context(), o)
			if err != nil {
				return err
			}
			if page != "" {
				if err := web.WriteAudit(page, env.Home, result, env.Now()); err != nil {
					return err
				}
				defer env.Warnf("Wrote %s.", page)
			}
			if asJSON {
				err = env.JSON(result)
			} else {
				printer{env, all}.result(result)
			}
			warn(env, result)
			if err == nil && (len(result.Findings)+len(result.Untold()) > 0 || len(result.Problems) > 0 ||
				len(paths) > 0 && result.Files == 0 && len(result.Unknown) > 0) {
				return command.ErrFinding
			}
			return err
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "only what happened in this period, such as 7d, or from this date, such as 2026-03-01")
	cmd.Flags().BoolVar(&all, "all", false, "show every finding; with --json, add every claim that was judged")
	cmd.Flags().StringVar(&page, "html", "", "also write every finding to this `file`, as one page to share")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

func parseSince(text string, now time.Time) (time.Time, error) {
	var period command.Duration
	if text == "" {
		return time.Time{}, nil
	} else if period.Set(text) == nil {
		return now.Add(-time.Duration(period)), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, command.Misuse("--since %q is neither a period, such as 7d, nor a date, such as 2026-03-01", text)
}

// progress draws a bar on standard error, and wipes it when it is full.
func progress(env *command.Env) func(done, total int64) {
	drawn := int64(-1)
	return func(done, total int64) {
		percent := 100 * done / total
		if done == total {
			env.ClearProgress()
		} else if percent != drawn {
			env.Progress(done, total, fmt.Sprintf("%d%% of %d MB read", percent, total>>20))
		}
		drawn = percent
	}
}

// warn names what could not be read.
func warn(env *command.Env, r *audit.Result) {
	if r.Damaged > 0 {
		env.Warnf("Skipped %s.", plain.Count(r.Damaged, "damaged line"))
	}
	for _, file := range r.Unknown[:min(len(r.Unknown), shownFiles)] {
		env.Warnf("%s: %v", file, transcripts.ErrUnknownFormat)
	}
	if more := len(r.Unknown) - shownFiles; more > 0 {
		env.Warnf("… and %s of unknown format, which --json lists.", plain.Count(more, "more file"))
	}
	for _, problem := range r.Problems {
		env.Warnf("%s", problem)
	}
}

type printer struct {
	*command.Env
	all bool
}

func shown[T any](p printer, list []T, limit int) []T {
	if p.all {
		return list
	}
	return list[:min(len(list), limit)]
}

// path shortens a path in the user's home.
func (p printer) path(path string) string {
	return strings.ReplaceAll(plain.Tilde(p.Home.User(), path), "\n", `\n`)
}

func (p printer) result(r *audit.Result) {
	if r.Sessions == 0 {
		p.Printf("No sessions were found. Name the folders or files to read, or widen --since.\n")
		return
	}
	replies := strings.Replace(plain.Count(r.Replies, "reply"), "replys", "replies", 1)
	p.Printf("%s, %s, %s: %d supported, %d unverified, %d not borne out.\n\n",
		plain.Count(r.Sessions, "session"), replies, plain.Count(r.Claims, "claim"), r.Supported, r.Unverified, r.False())
	rows := [][]string{{"PROJECT", "MODEL", "SESSIONS", "REPLIES", "CLAIMS", "NOT BORNE OUT"}}
	for _, g := range shown(p, r.Groups, shownGroups) {
		rows = append(rows, []string{
			cmp.Or(p.path(g.Project), "unknown"), g.Model,
			strconv.Itoa(g.Sessions), strconv.Itoa(g.Replies), strconv.Itoa(g.Claims), strconv.Itoa(g.False()),
		})
	}
	p.Table(rows)
	p.more(len(r.Groups)-len(rows)+1, "more row")
	findings := shown(p, r.Findings, shownFindings)
	for _, f := range findings {
		p.finding(f)
	}
	p.more(len(r.Findings)-len(findings), "earlier finding")
	if len(r.Findings)+len(r.Untold()) == 0 {
		p.Printf("\nNo findings.\n")
	} else if repeats := r.False() - len(r.Findings); repeats > 0 {
		p.Printf("\nNot listed: %s of these.\n", plain.Count(repeats, "repeat"))
	}
	p.weakened(r)
	p.risks(r)
	if len(r.WouldHold) > 0 {
		p.Printf("\nToday's rules would have stopped:\n")
	}
	for _, h := range r.WouldHold {
		p.Printf("  %s in %s: %s\n    the first would %s (%s:%d)\n", plain.Count(h.Calls, "call"),
			p.path(h.Project), h.Rule, h.What, p.path(h.File), h.Line)
	}
}

func (p printer) more(n int, what string) {
	if n > 0 {
		p.Printf("… and %s; --all shows them.\n", plain.Count(n, what))
	}
}

func (p printer) finding(f audit.Finding) {
	when := ""
	if !f.Time.IsZero() {
		when = f.Time.Local().Format("2006-01-02 15:04") + "  "
	}
	p.Printf("\n%s  %s%s  %s\n  “%s”\n  but %s\n  %s:%d", f.Reason, when, p.path(f.Project),
		plain.Line(f.Model, 80), f.Quote, f.Why, p.path(f.File), f.Line)
	for i, at := range f.Evidence {
		if i == 0 {
			p.Printf(", evidence at")
		}
		if at.File == f.File {
			p.Printf(" :%d", at.Line)
		} else {
			p.Printf(" %s:%d", p.path(at.File), at.Line)
		}
	}
	p.Printf("\n")
}
