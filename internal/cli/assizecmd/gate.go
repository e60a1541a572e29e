package assizecmd

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/forge"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
)

func gateCommand(env *command.Env) *cobra.Command {
	var trunk, pull string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "gate [HEAD]", Short: "Say whether a branch may be merged, by trunk's rules",
		Long:    "Reads the branch as data, and runs nothing in it. It needs git 2.38 and the whole history.",
		Example: "  bailiff ledger gate --trunk origin/main\n  GH_TOKEN=$(gh auth token) bailiff ledger gate --trunk origin/main --pull 42",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&trunk, "trunk", "main", "the `REF` that the branch would be merged into")
	cmd.Flags().StringVar(&pull, "pull", "", "count the reviews on GitHub of the pull request with this `NUMBER`")
	command.JSONFlag(cmd, &asJSON)
	return inRepo(cmd, func(r *repo.Repo, args []string) error {
		base, err := r.Commit(trunk)
		head, unknown := r.Commit(append(args, "HEAD")[0])
		if err = cmp.Or(err, unknown); err != nil {
			return misconfigured(err)
		}
		reviews, err := pullReviews(cmd.Context(), r, base, pull)
		if err != nil {
			return err
		}
		ruling, err := gate.Judge(r, base, head, env.Now(), reviews...)
		if err != nil {
			return err
		}
		ruling.Confirm(cmd.Context())
		if asJSON {
			err = env.JSON(ruling)
		} else {
			showRuling(env, ruling)
		}
		if !ruling.OK {
			return cmp.Or(err, command.ErrFinding)
		}
		return err
	})
}

func showRuling(env *command.Env, ruling *gate.Ruling) {
	switch {
	case ruling.OK && ruling.Checkers < 2:
		env.Printf("%.12s may be merged. Only one checker read the ledger: %v.\n", ruling.Head, ledger.ErrNoPython)
	case ruling.OK:
		env.Printf("%.12s may be merged.\n", ruling.Head)
	}
	for _, refusal := range ruling.Refusals {
		env.Printf("refused (%s): %s\n", refusal.Rule, refusal.Detail)
	}
}

// pullReviews asks GitHub for a pull request's reviews, if one is named, and fetches the commits that were approved.
func pullReviews(ctx context.Context, r *repo.Repo, trunk, pull string) ([]forge.Review, error) {
	if pull == "" {
		return nil, nil
	}
	number := forge.PullNumber(pull)
	if number == 0 {
		return nil, command.Misuse("--pull takes a pull request's number, or the name of a merge queue's branch, and %q is neither", pull)
	}
	config, err := charter.At(r, trunk)
	if err != nil {
		return nil, err
	}
	remote, hub := cmp.Or(config.Remote, "origin"), config.GitHub
	if hub.Repository == "" {
		hub.Repository, hub.API = os.Getenv("GITHUB_REPOSITORY"), os.Getenv("GITHUB_API_URL") // as GitHub Actions sets them
	}
	if hub.Repository == "" {
		return nil, command.Misuse("--pull needs the repository's OWNER/NAME: in GITHUB_REPOSITORY, or under [github] in %s", charter.ConfigFile)
	}
	client, err := forge.New(hub, os.Getenv)
	if err != nil {
		return nil, err
	}
	reviews, err := client.Reviews(ctx, number)
	if err != nil {
		return nil, fmt.Errorf("reading the reviews of pull request #%d: %w", number, err)
	}
	for _, review := range reviews {
		if review.Approves && !r.Has(review.Commit) {
			// GitHub still serves a commit that a rebase has replaced. If this fails, the approval does not count.
			_, _ = r.Git("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--end-of-options", remote, review.Commit)
		}
	}
	return reviews, nil
}
