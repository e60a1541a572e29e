// Package forge is the sitting's side of GitHub: labelled issues are its
// instructions, and its work is merged through pull requests.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"bailiff/internal/repo/assize/charter"
)

// TokenVariables are where a token is looked for. No agent or check is given them.
var TokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN"}

// Client speaks for one repository.
type Client struct {
	charter.GitHub
	api         *github.Client
	owner, name string
	graphQL     string
}

// New returns a client that uses the first token it finds.
func New(config charter.GitHub, getenv func(string) string) (*Client, error) {
	i := slices.IndexFunc(TokenVariables, func(name string) bool { return getenv(name) != "" })
	if i < 0 {
		return nil, errors.New("GitHub needs a token in GH_TOKEN: the gate reads pull requests with it, " +
			"and a sitting also reads issues and checks, and writes contents and pull requests")
	}
	base := "https://api.github.com/"
	if config.API != "" {
		base = strings.TrimSuffix(config.API, "/") + "/"
	}
	api, err := github.NewClient(github.WithAuthToken(getenv(TokenVariables[i])), github.WithURLs(&base, nil), github.WithTimeout(time.Minute))
	owner, name, _ := strings.Cut(config.Repository, "/")
	return &Client{config, api, owner, name, strings.TrimSuffix(base, "v3/") + "graphql"}, err
}

// answered reports whether an error is GitHub's answer with any of these statuses, and returns what it said.
func answered(err error, statuses ...int) (message string, is bool) {
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok && slices.Contains(statuses, e.Response.StatusCode) {
		return e.Message, true
	}
	return "", false
}

// refusal is an error that GraphQL gave in answer to a request that reached it.
type refusal string

func (r refusal) Error() string { return "GitHub says: " + string(r) }

// ask makes a GraphQL request, and decodes its data.
func (c *Client) ask(ctx context.Context, query string, variables map[string]any, data any) error {
	answer := struct {
		Data   any
		Errors []struct{ Message string }
	}{Data: data}
	request, err := c.api.NewRequest(ctx, http.MethodPost, c.graphQL, map[string]any{"query": query, "variables": variables})
	if err == nil {
		_, err = c.api.Do(request, &answer)
	}
	if err == nil && len(answer.Errors) > 0 {
		return refusal(answer.Errors[0].Message)
	}
	return err
}

// about gives the variables that name an issue or a pull request.
func (c *Client) about(number int) map[string]any {
	return map[string]any{"owner": c.owner, "name": c.name, "number": number}
}

// Pull is a pull request.
type Pull struct {
	Number         int
	Head           string
	Closed, Merged bool
}

// Pull returns the latest pull request from a branch, or nil.
func (c *Client) Pull(ctx context.Context, branch string) (*Pull, error) {
	pulls, _, err := c.api.PullRequests.List(ctx, c.owner, c.name, &github.PullRequestListOptions{State: "all", Head: c.owner + ":" + branch})
	if err != nil || len(pulls) == 0 {
		return nil, err
	}
	p := pulls[0]
	return &Pull{p.GetNumber(), p.GetHead().GetSHA(), p.GetState() == "closed", p.MergedAt != nil}, nil
}

// Open opens a pull request, and returns its number.
func (c *Client) Open(ctx context.Context, branch, trunk, title, body string) (int, error) {
	p, _, err := c.api.PullRequests.Create(ctx, c.owner, c.name, github.CreatePullRequest{Title: &title, Head: branch, Base: trunk, Body: &body})
	return p.GetNumber(), err
}

// Checks returns the names of a commit's failed checks, and whether it is green:
// at least one has passed, and none has failed or is still to finish.
func (c *Client) Checks(ctx context.Context, commit string) (failed []string, green bool, err error) {
	passed, pending := false, false
	note := func(name, state string) {
		switch state {
		case "success":
			passed = true
		case "neutral", "skipped":
		case "failure", "error", "timed_out", "startup_failure":
			failed = append(failed, name)
		default: // also cancelled or waiting for a person, which no builder can mend
			pending = true
		}
	}
	for run, err := range c.api.Checks.ListCheckRunsForRefIter(ctx, c.owner, c.name, commit, nil) {
		if _, forbidden := answered(err, http.StatusForbidden); forbidden {
			return nil, false, fmt.Errorf("%w\nhint: a fine-grained token cannot read a private repository's checks: "+
				"use `gh auth token`, or a GitHub App's", err)
		} else if err != nil {
			return nil, false, err
		}
		note(run.GetName(), run.GetConclusion())
	}
	combined, _, err := c.api.Repositories.GetCombinedStatus(ctx, c.owner, c.name, commit, nil)
	if combined.GetTotalCount() > 0 {
		note("a commit status", combined.GetState())
	}
	return failed, passed && !pending && len(failed) == 0, err
}

// Merge merges a pull request if its head is still the one given. It returns
// GitHub's reason if the repository's own rules do not allow that yet.
func (c *Client) Merge(ctx context.Context, p *Pull) (why string, err error) {
	_, _, err = c.api.PullRequests.Merge(ctx, c.owner, c.name, p.Number, "", &github.PullRequestOptions{SHA: p.Head, MergeMethod: "merge"})
	if message, refused := answered(err, http.StatusMethodNotAllowed, http.StatusConflict); refused {
		return fmt.Sprintf("GitHub will not merge #%d yet: %s", p.Number, message), nil
	}
	return "", err
}
