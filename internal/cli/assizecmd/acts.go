package assizecmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

func wishCommand(env *command.Env) *cobra.Command {
	return signing(env, &cobra.Command{
		Use: "wish TEXT", Short: "Say what you want, for the Vizier to draft", Example: "  bailiff ledger wish 'Imports should not time out'",
		Args: cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}, func(d *desk) (ledger.Body, error) { return ledger.Wish{Text: d.args[0]}, nil })
}

// textFlag adds --file, and returns a function that gives the text from there or from the one argument.
func textFlag(env *command.Env, cmd *cobra.Command) func(args []string) (string, error) {
	file := cmd.Flags().StringP("file", "f", "", "read the text from this `FILE`, or from standard input with -")
	cmd.Args = cobra.MaximumNArgs(1)
	return func(args []string) (string, error) {
		if (len(args) == 1) == (*file != "") {
			return "", command.Misuse("give either the text or --file")
		} else if len(args) == 1 {
			return args[0], nil
		}
		return env.ReadText(*file, maxText)
	}
}

func draftCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "draft [TEXT]", Short: "Offer the operator an instruction to sign, at a price",
		Example: "  bailiff ledger draft --as counsel --price 5 --file plan.md",
	}
	text, price := textFlag(env, cmd), cmd.Flags().Int("price", 0, "the `MINUTES` of attention that it will cost the operator")
	_ = cmd.MarkFlagRequired("price") // it fails only for a flag that does not exist
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		text, err := text(d.args)
		if err == nil && len(text) > ledger.MaxText {
			err = fmt.Errorf("a draft is at most %d bytes", ledger.MaxText)
		}
		return ledger.Draft{Text: text, Price: *price}, err
	})
}

func instructCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "instruct [TEXT]", Short: "Sign an instruction; any edit of its text makes it void",
		Long: "The text is kept in " + charter.InstructionsDir + ". Its first line is its title.\n" +
			"With --brief, each `##` heading starts an item. The items are built in order, after any other instruction.",
		Example: "  bailiff ledger instruct 'Raise the upload limit to 50 MB'\n" +
			"  bailiff ledger instruct --draft 3f2a9c\n  bailiff ledger instruct --brief --file plan.md",
		PreRunE: command.OperatorOnly,
	}
	given, id := textFlag(env, cmd), cmd.Flags().String("draft", "", "sign the draft with this `ID`: as it is, or as the text you give")
	brief := cmd.Flags().Bool("brief", false, "sign the text as the brief, in place of what is left of an earlier one")
	cmd.MarkFlagsMutuallyExclusive("brief", "draft")
	return signing(env, cmd, func(d *desk) (entry ledger.Body, err error) {
		var text string
		var from record.Hash
		if *id != "" {
			draft, err := ledger.Find[ledger.Draft](d.Ledger, *id)
			if err != nil {
				return nil, err
			}
			text, from = draft.Says.Text, draft.Hash
		}
		if *id == "" || len(d.args) > 0 || cmd.Flags().Changed("file") {
			if text, err = given(d.args); err != nil {
				return nil, err
			}
		}
		if *brief {
			if d.before, d.then, err = d.Rebrief(text); err == nil {
				d.before, entry = d.before[:len(d.before)-1], d.before[len(d.before)-1]
			}
			return entry, err
		}
		if i := slices.IndexFunc(d.Items, func(i *docket.Item) bool { return i.Open() && i.Says.SHA256 == charter.TextHash([]byte(text)) }); i >= 0 {
			return nil, fmt.Errorf("that text is already signed, as instruction %s", d.Items[i].ID())
		}
		entry, d.then, err = charter.Instruct(text, from)
		return entry, err
	})
}

// about makes an operator's command whose argument names an entry, and which needs a reason.
func about[B ledger.Body](env *command.Env, use, short, example string, body func(entry record.Hash, reason string) ledger.Body) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: example, Args: cobra.ExactArgs(1), PreRunE: command.OperatorOnly}
	reason := cmd.Flags().String("reason", "no reason given", "why")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		e, err := ledger.Find[B](d.Ledger, d.args[0])
		if err != nil {
			return nil, err
		}
		return body(e.Hash, *reason), nil
	})
}

func declineCommand(env *command.Env) *cobra.Command {
	return about[ledger.Draft](env, "decline DRAFT", "Refuse a draft", "  bailiff ledger decline 3f2a9c --reason 'Not this quarter'",
		func(draft record.Hash, reason string) ledger.Body {
			return ledger.Decline{Draft: draft, Reason: reason}
		})
}

func withdrawCommand(env *command.Env) *cobra.Command {
	return about[ledger.Instruction](env, "withdraw INSTRUCTION", "Take an instruction back",
		"  bailiff ledger withdraw 7be041 --reason 'No longer needed'",
		func(item record.Hash, reason string) ledger.Body {
			return ledger.Withdrawal{Instruction: item, Reason: reason}
		})
}

func submitCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "submit", Short: "Put the commit that is checked out forward for review, as its author",
		Example: "  bailiff ledger submit --instruction 7be041", Args: cobra.NoArgs,
	}
	id := cmd.Flags().String("instruction", "", "the `ID` of the instruction that it carries out")
	return signing(env, cmd, func(d *desk) (_ ledger.Body, err error) {
		var work ledger.Work
		if work.Commit, work.Subject, err = committedHead(d.repo); err != nil {
			return nil, err
		}
		if *id != "" {
			item, err := ledger.Find[ledger.Instruction](d.Ledger, *id)
			if err != nil {
				return nil, err
			}
			work.Instruction = item.Hash
		}
		title, err := d.repo.Git("log", "-1", "--no-show-signature", "--format=%s")
		work.Summary = cmp.Or(title, work.Commit)
		return work, err
	})
}

// work returns the work that the nth argument names, or else the latest on the
// branch that is checked out, with the digest of its change.
func (d *desk) work(n int) (work, change record.Hash, err error) {
	changeOf := func(commit string) record.Hash { return gate.ChangeOf(d.repo, d.Config.Trunk, commit) }
	if len(d.args) > n {
		e, err := ledger.Find[ledger.Work](d.Ledger, d.args[n])
		if err != nil {
			return work, change, err
		}
		return e.Hash, changeOf(e.Says.Commit), nil
	}
	own := changeOf("HEAD")
	for _, a := range slices.Backward(d.Works()) {
		if a.Merged != nil {
			continue
		}
		change = changeOf(a.Says.Commit)
		rebased := change == own && own != record.Hash{}
		if rebased || d.repo.Contains("HEAD", a.Says.Commit) {
			return a.Hash, change, nil
		}
	}
	return work, change, errors.New("nothing on this branch has been put forward: its author runs `bailiff ledger submit`")
}

func reviewCommand(env *command.Env) *cobra.Command {
	var review ledger.Review
	cmd := &cobra.Command{
		Use: "review accept|obligations|block [WORK]", Short: "Judge someone else's work; by default this branch's",
		Example: "  bailiff ledger review accept\n  bailiff ledger review block --criterion 'No test is weakened' --finding 'TestLimit is skipped'",
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.Flags().StringVar(&review.Criterion, "criterion", "", "the criterion, stated beforehand, that a block rests on")
	cmd.Flags().StringArrayVar(&review.Findings, "finding", nil, "something to put right; may be repeated")
	return signing(env, cmd, func(d *desk) (_ ledger.Body, err error) {
		review.Verdict = d.args[0]
		if !slices.Contains([]string{ledger.Accept, ledger.Obligations, ledger.Block}, review.Verdict) {
			return nil, command.Misuse("the verdict must be accept, obligations or block")
		}
		review.Work, review.Change, err = d.work(1)
		return review, err
	})
}

func approveCommand(env *command.Env) *cobra.Command {
	return signing(env, &cobra.Command{
		Use: "approve [WORK]", Short: "Consent to a merge as the operator, even over a block", Example: "  bailiff ledger approve c04d1e",
		Args: cobra.MaximumNArgs(1), PreRunE: command.OperatorOnly,
	}, func(d *desk) (ledger.Body, error) {
		work, change, err := d.work(0)
		return ledger.Approval{Work: work, Change: change}, err
	})
}

func repairCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "repair [ID]", Short: "Answer a sitting, or note anything else that you had to do by hand",
		Long:    "With the ID that a sitting gave, its work starts again with your words. With a chore's, the Vizier may no longer do that chore alone.",
		Example: "  bailiff ledger repair 7be041 --reason 'Use the existing parser'\n  bailiff ledger repair --reason 'Freed disk space on the runner'",
		Args:    cobra.MaximumNArgs(1), PreRunE: command.OperatorOnly,
	}
	reason := required(cmd, "reason", "what you did, or your answer")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		if len(d.args) == 0 {
			return ledger.Repair{Act: "other", Reason: *reason}, nil
		}
		if chore, err := ledger.Find[ledger.Chore](d.Ledger, d.args[0]); err == nil {
			return ledger.Repair{Act: docket.Overturn, Reason: *reason, Overturns: chore.Hash}, nil
		}
		matter := docket.Matter(d.args[0])
		owed := slices.DeleteFunc(d.Owed(docket.NoFacts), func(o docket.Obligation) bool { return !strings.HasPrefix(o.Subject, matter) })
		if len(owed) != 1 {
			return nil, fmt.Errorf("%q does not name one thing that is owed: `bailiff assize report` lists them", d.args[0])
		}
		return ledger.Repair{Act: docket.Rerun, Reason: *reason, Subject: docket.Matter(owed[0].Subject)}, nil
	})
}

func amendCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "amend DIGEST", Short: "Allow one change to trusted or frozen paths, by the digest that the gate gave",
		Example: "  bailiff ledger amend DIGEST --measurement 'CI took over 20 minutes in 9 runs of 10' --reason 'Cache the build'",
		Args:    cobra.ExactArgs(1), PreRunE: command.OperatorOnly,
	}
	measurement, reason := required(cmd, "measurement", "the measurement that forced the change"), required(cmd, "reason", "what the change is for")
	return signing(env, cmd, func(d *desk) (ledger.Body, error) {
		digest, err := record.ParseHash(d.args[0])
		if err != nil {
			return nil, command.Misuse("%v", err)
		}
		return ledger.Amendment{Digest: digest, Measurement: *measurement, Reason: *reason}, nil
	})
}
