package courtcmd

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/law"
)

type lawRun struct {
	*command.Env
	at        string
	all, json bool
}

func lawCommand(env *command.Env) *cobra.Command {
	r := &lawRun{Env: env}
	cmd := &cobra.Command{
		Use:     "law",
		Short:   "List and quote the Court's instruments",
		GroupID: command.Accountability,
		Example: "  bailiff law\n  bailiff law show constitution 2\n  bailiff law show register --at 2027-03-01",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return r.list() },
	}
	cmd.Flags().BoolVar(&r.all, "all", false, "list every version, past and future")
	show := &cobra.Command{
		Use: "show ID [SECTION]", Short: "Quote an instrument, or one section of it",
		Example: "  bailiff law show constitution 3.1 --at 2027-03-01", Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return r.show(args[0], args[1:]) },
	}
	for _, c := range []*cobra.Command{cmd, show} {
		c.Flags().StringVar(&r.at, "at", "", "the law as it stood on this `date`")
		command.JSONFlag(c, &r.json)
	}
	update := &cobra.Command{
		Use: "update", Short: "Fetch the joined Court's law now; the background does so hourly", Example: "  bailiff law update", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := withLink(env, func(l *link.Link) error { return l.Refresh(cmd.Context(), true) }); err != nil {
				return err
			}
			return r.list()
		},
	}
	command.JSONFlag(update, &r.json)
	cmd.AddCommand(show, update)
	return cmd
}

func (r *lawRun) open() (book law.Book, at time.Time, err error) {
	at = r.Now()
	if r.at != "" {
		if at, err = parseDate("--at", r.at); err != nil {
			return nil, at, err
		}
	}
	book, err = link.Law(r.Home)
	return book, at, err
}

func inForce(i law.Instrument) string {
	if i.From.IsZero() {
		return "the start"
	}
	return strings.TrimSuffix(i.From.UTC().Format("2006-01-02 15:04 UTC"), " 00:00 UTC")
}

func (r *lawRun) list() error {
	book, at, err := r.open()
	if err != nil {
		return err
	} else if !r.all {
		book = book.InForce(at)
	}
	if r.json {
		return r.JSON(book.Listing())
	}
	rows := [][]string{{"ID", "VERSION", "IN FORCE FROM", "TITLE"}}
	for _, i := range book {
		rows = append(rows, []string{i.ID, strconv.Itoa(i.Version), inForce(i), i.Title})
	}
	r.Table(rows)
	return nil
}

func (r *lawRun) show(id string, section []string) error {
	book, at, err := r.open()
	if err != nil {
		return err
	}
	i, err := book.At(id, at)
	if err != nil {
		return err
	}
	var shown any = i
	text := i.Text
	if len(section) > 0 {
		quoted, err := book.Quote(id, section[0], at)
		if err != nil {
			return err
		}
		shown, text = quoted, quoted.Text
	}
	if r.json {
		return r.JSON(shown)
	}
	r.Printf("%s\n\n%s, version %d, in force from %s, sha256 %s\n", strings.TrimSpace(text), i.Title, i.Version, inForce(i), i.SHA256)
	return nil
}

func enactCommand(env *command.Env) *cobra.Command {
	var date string
	cmd := registrar(env, changes, &cobra.Command{
		Use:   "enact ID FILE",
		Short: "Publish an instrument, or its next version",
		Long: "The file is Markdown: \"# \" and a title, then paragraphs that each start with a number,\n" +
			"such as \"2.1. \". Machines adopt it within the hour, and keep every earlier version.",
		Example: "  bailiff court enact conduct conduct.md --from 2027-03-01",
		Args:    cobra.ExactArgs(2),
	}, func(ctx context.Context, o *office, args []string) error {
		text, err := env.ReadText(args[1], maxInput)
		if err != nil {
			return err
		}
		now := o.Now()
		from := now
		if date != "" {
			if from, err = parseDate("--from", date); err != nil {
				return err
			}
		}
		i, err := law.Publish(ctx, o.db, args[0], text, from, now)
		if err != nil {
			return err
		}
		return o.say(i, "%s, version %d, is in force from %s.", i.Title, i.Version, inForce(i))
	})
	cmd.Flags().StringVar(&date, "from", "", "the `date` from which it is in force, by default now")
	return cmd
}
