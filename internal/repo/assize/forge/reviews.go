package forge

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
)

// Review is one person's latest word on a pull request.
type Review struct {
	Login    string
	Commit   string // the head that they saw
	Approves bool   // or else they ask for changes
}

// PullNumber reads a pull request's number, or the name of the branch that a merge queue made for it. It returns 0 for anything else.
func PullNumber(text string) int {
	match := regexp.MustCompile(`^#?(\d+)$|/pr-(\d+)-[0-9a-f]+$`).FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1] + match[2])
	return number
}

// Reviews returns the reviews that count: each is by someone who may write to
// the repository, and an approval is by someone who wrote none of the commits.
func (c *Client) Reviews(ctx context.Context, number int) ([]Review, error) {
	latest := map[string]Review{}
	for review, err := range c.api.PullRequests.ListReviewsIter(ctx, c.owner, c.name, number, nil) {
		if err != nil {
			return nil, err
		}
		switch login, state := review.GetUser().GetLogin(), review.GetState(); state {
		case "APPROVED", "CHANGES_REQUESTED":
			latest[login] = Review{login, review.GetCommitID(), state == "APPROVED"}
		case "DISMISSED":
			delete(latest, login)
		}
	}
	for commit, err := range c.api.PullRequests.ListCommitsIter(ctx, c.owner, c.name, number, nil) {
		if err != nil {
			return nil, err
		}
		// Whoever presses "Update branch" is the author of a merge, and has written nothing.
		if author := commit.GetAuthor().GetLogin(); latest[author].Approves && len(commit.Parents) < 2 {
			delete(latest, author)
		}
	}
	var reviews []Review
	for _, login := range slices.Sorted(maps.Keys(latest)) {
		writes, err := c.mayWrite(ctx, login)
		if err != nil {
			return nil, err
		}
		if writes {
			reviews = append(reviews, latest[login])
		}
	}
	return reviews, nil
}

func (c *Client) mayWrite(ctx context.Context, login string) (bool, error) {
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.name, login)
	if _, unknown := answered(err, http.StatusNotFound); unknown { // an app, or an account that is gone
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}
