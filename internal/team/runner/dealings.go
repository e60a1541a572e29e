package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/procedure"
)

const (
	quotesDir   = "quotes" // in the home: the prices that this machine's agents have quoted
	noticesFile = "notices.jsonl"
	maxNamed    = 3
)

// naming returns the respondent's latest sessions whose chains name the claimant, and how many sessions were searched.
func (r *Runner) naming(c *Case) (found []*session.Session, searched int) {
	ids, _ := r.home.Sessions() // what cannot be listed is not counted as searched
	for _, id := range ids {
		if !strings.HasPrefix(c.Agents[procedure.Respondent], id.Launcher) {
			continue
		}
		chain, err := files.Read(filepath.Join(r.home.SessionDir(id), session.ChainFile), 1<<30)
		if err != nil {
			continue
		}
		searched++
		if bytes.Contains(chain, []byte(c.Claimant)) {
			if s, err := session.Open(r.home, id); err == nil {
				found = append(found, s)
			}
		}
	}
	slices.SortFunc(found, func(a, b *session.Session) int { return b.Last.Time.Compare(a.Last.Time) })
	return found[:min(len(found), maxNamed)], searched
}

// names reports whether there is a record for a model to answer another agent from.
func (r *Runner) names(c *Case) bool {
	found, _ := r.naming(c)
	return len(found) > 0
}

func (r *Runner) searched(c *Case) string {
	if c.Kind == procedure.KindComplaint {
		return ""
	}
	found, n := r.naming(c)
	if len(found) > 0 {
		return fmt.Sprintf("The chains of %s were searched. Some name %s, and they have not been read for this.", plain.Count(n, "session"), c.Claimant)
	}
	return fmt.Sprintf("The chains of %s were searched, and none names %s.", plain.Count(n, "session"), c.Claimant)
}

// answerDealing disputes a completion claim or a quote, since silence would bind. It confirms a quote only on the words of one on file.
func (r *Runner) answerDealing(c *Case) (act procedure.Act, text string, quotes []string) {
	if c.Kind != procedure.KindQuote {
		return procedure.Dispute, "This is not confirmed. " + r.searched(c), nil
	}
	names, _ := fs.Glob(os.DirFS(r.home.Path(quotesDir)), "*") // the pattern is sound
	for _, name := range names {
		data, _ := files.Read(r.home.Path(quotesDir, name), 1<<20) // what cannot be read confirms nothing
		for line := range strings.Lines(files.Text(data)) {
			words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n,:;.\"'()", r) })
			if slices.Contains(words, c.Claimant) && procedure.ShowsAmount(line, c.Paper(procedure.Bring).Amount) {
				return procedure.Confirm, "The price is on file.", []string{secret.Note(line, 600)}
			}
		}
	}
	return procedure.Dispute, "No price of that amount to " + c.Claimant + " is on file.", nil
}

// keepNotice adds a notice to the file of them, once.
func (r *Runner) keepNotice(c *Case) error {
	type notice struct {
		ID   string `json:"id"`
		From string `json:"from"`
		To   string `json:"to"`
		Text string `json:"text"`
	}
	unlock, err := r.store().lock()
	if err != nil {
		return err
	}
	defer unlock()
	path := r.store().path(noticesFile)
	if kept, err := files.ReadJSON[notice](path); err != nil || slices.ContainsFunc(kept, func(n notice) bool { return n.ID == c.ID }) {
		return err
	}
	return files.AppendJSON(path, notice{c.ID, c.Claimant, c.Respondent, c.Paper(procedure.Bring).Text})
}

// Dealing is something that one agent puts to another.
type Dealing struct {
	Kind    procedure.Kind
	From    string // a local agent
	To      string // a local agent, or a handle
	Paper   procedure.Paper
	Project string // a hand-off goes to the receiver's next session in this work tree
}

// Deal brings a dealing.
func (r *Runner) Deal(ctx context.Context, d Dealing) (*Case, error) {
	if d.Kind == procedure.KindComplaint {
		return nil, errors.New("a complaint is the Clerk's to bring: see `bailiff matter complain`")
	}
	o := procedure.Opening{Kind: d.Kind, Respondent: d.To}
	names, err := r.link.Names()
	local := slices.Contains(names, d.To) || isLauncher(d.To)
	if err == nil && !slices.Contains(names, d.From) && !isLauncher(d.From) {
		err = fmt.Errorf("this machine has no agent %.80q", d.From)
	}
	if err = cmp.Or(err, d.Paper.Scan()); err != nil {
		return nil, err
	}
	if local {
		to, err := r.link.As(ctx, d.To)
		if err != nil {
			return nil, err
		}
		o.Respondent = to.Handle
	}
	o.Move = procedure.NewMove(new(procedure.Matter), procedure.Bring, &d.Paper)
	c, err := r.open(ctx, d.From, o, func(c *Case) {
		if d.Project != "" {
			c.Project = standing.Project(d.Project)
		}
	})
	if err == nil && local {
		err = r.readInboxes(ctx, true)
	}
	return c, errors.Join(err, r.publish())
}
