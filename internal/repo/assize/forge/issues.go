package forge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

// Issue is an open issue that carries the label.
type Issue struct {
	Number int
	// Source names the issue and the act of labelling it, so that labelling it again signs it again.
	Source string
	Text   string // its title, and then its body
	Void   string // why it authorises nothing, if so
}

// Number returns the issue that an instruction's source names, or 0.
func Number(source string) (n int) {
	_, _ = fmt.Sscanf(source, "#%d", &n) // a path names none
	return n
}

// Issues returns the labelled issues, oldest first.
func (c *Client) Issues(ctx context.Context) (issues []Issue, err error) {
	options := &github.IssueListByRepoOptions{State: "open", Labels: []string{c.Label}, Sort: "created", Direction: "asc"}
	for listed, err := range c.api.Issues.ListByRepoIter(ctx, c.owner, c.name, options) {
		if err != nil {
			return nil, err
		}
		if !listed.IsPullRequest() {
			issue := Issue{Number: listed.GetNumber()}
			if err := c.examine(ctx, &issue); err != nil {
				issue.Void = fmt.Sprintf("its history cannot be read (%v)", err)
			}
			issues = append(issues, issue)
		}
	}
	return issues, ctx.Err()
}

// Only GraphQL has the history of a body. The text is asked for with it, so that the two cannot differ.
const historyQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    title body userContentEdits(first: 100) { pageInfo { hasNextPage } nodes { editedAt editor { login } } }
  } }
}`

type edit struct {
	EditedAt time.Time
	Editor   struct{ Login string } // empty for an account that is gone
}

type history struct {
	Title, Body      string
	UserContentEdits *struct {
		PageInfo struct{ HasNextPage bool }
		Nodes    []edit
	}
}

func (c *Client) history(ctx context.Context, number int) (history, error) {
	var data struct{ Repository struct{ Issue history } }
	err := c.ask(ctx, historyQuery, c.about(number), &data)
	h := data.Repository.Issue
	if err == nil && (h.UserContentEdits == nil || h.UserContentEdits.PageInfo.HasNextPage) {
		err = fmt.Errorf("GitHub did not give all the edits of #%d", number)
	}
	return h, err
}

func (c *Client) examine(ctx context.Context, issue *Issue) error {
	h, err := c.history(ctx, issue.Number)
	if err != nil {
		return err
	}
	var signed *github.IssueEvent
	edits := h.UserContentEdits.Nodes
	for event, err := range c.api.Issues.ListIssueEventsIter(ctx, c.owner, c.name, issue.Number, nil) {
		switch {
		case err != nil:
			return err
		case event.GetEvent() == "labeled" && strings.EqualFold(event.GetLabel().GetName(), c.Label):
			signed = event
		case event.GetEvent() == "renamed":
			renamed := edit{EditedAt: event.GetCreatedAt().Time}
			renamed.Editor.Login = event.GetActor().GetLogin()
			edits = append(edits, renamed)
		}
	}
	issue.Source, issue.Text = fmt.Sprintf("#%d@%d", issue.Number, signed.GetID()), h.Title+"\n\n"+h.Body
	if !strings.EqualFold(signed.GetActor().GetLogin(), c.Operator) {
		issue.Void = "it was not labelled by " + c.Operator
		return nil
	}
	for _, e := range edits {
		if !strings.EqualFold(e.Editor.Login, c.Operator) && !e.EditedAt.Before(signed.GetCreatedAt().Time) {
			issue.Void = fmt.Sprintf("%q edited it after it was labelled", e.Editor.Login)
		}
	}
	return nil
}
