// Package githooks holds a call that would skip git's hooks after one of them has refused a commit or a push.
// Skipping hooks that have refused nothing is the agent's own business, and so is doing what the user said.
package githooks

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/record"
)

// Check is asked about every event. It reads nothing unless a commit fails, or a call would skip hooks.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch s.Event.Kind {
	case launcher.Prompt:
		event := wish(s.Event.Prompt)
		if event != "" {
			s.Note(entry.GitHooks{Event: event})
		}
	case launcher.After:
		noteRefusal(s)
	case launcher.Before:
		return checkCall(s)
	default:
	}
	return nil, nil
}

// hooksOf names the hooks that can refuse an act.
func hooksOf(act entry.Act) []string {
	if act == entry.ActPush {
		return []string{"pre-push"}
	}
	return []string{"pre-commit", "prepare-commit-msg", "commit-msg"}
}

// ownFailures are what git prints when it gives up by itself. When a hook refuses, it prints none of them.
var ownFailures = [...]string{
	"Author identity unknown", "fatal: failed to write commit", "index.lock", "error: pathspec", "because you have unmerged files",
	"Aborting commit due to empty", "nothing to commit", "nothing added to commit", "no changes added to commit", "usage: git",
	"Automatic merge failed", "could not apply", "[rejected]", "[remote rejected]", "fatal: unable to access", "fatal: Could not read from remote",
	"has no upstream branch", "error: src refspec", "Everything up-to-date",
}

// noteRefusal records a commit or a push that did not happen, in a repository with a hook that could have refused it.
func noteRefusal(s *session.Step) {
	for _, o := range s.Result.Outcomes {
		if o.Act != entry.ActCommit && o.Act != entry.ActPush || o.Run < 0 || o.State != entry.StateFail && o.State != entry.StateUnknown {
			continue
		}
		dir := cmp.Or(s.Call.Runs[o.Run].Dir, ".")
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(s.Project, dir)
		}
		repo, ok := git.Find(dir)
		output := s.Event.Result.Output
		if !ok || slices.ContainsFunc(ownFailures[:], func(text string) bool { return strings.Contains(output, text) }) {
			continue
		}
		// Behind a pipe the exit status is lost, but the output or the log of HEAD still shows what happened.
		refused := strings.Contains(output, "failed to push some refs")
		if o.Act == entry.ActCommit {
			isSureToTry := strings.HasPrefix(s.Call.Runs[o.Run].Command, "git ") // a task such as `npm version` only may
			refused = o.State == entry.StateFail || isSureToTry && output != "" && !movedSince(repo, s.CallLine.Time)
		}
		if refused && hasHook(s, repo, o.Act) {
			s.Note(entry.GitHooks{Event: entry.HooksRefused, Act: o.Act, Repo: s.Keyed(repo.Common)})
			return
		}
	}
}

func movedSince(repo git.Repo, at time.Time) bool {
	log := files.Stat(filepath.Join(repo.Dir, "logs", "HEAD"))
	return log.Exists() && log.Modified().After(at.Add(-20*time.Millisecond)) // a disk's clock is coarser than ours
}

func hasHook(s *session.Step, repo git.Repo, act entry.Act) bool {
	dir := repo.Config(s.Home.User()).Get(hooksPathKey)
	if rest, inHome := strings.CutPrefix(dir, "~/"); inHome {
		dir = filepath.Join(s.Home.User(), rest)
	}
	switch {
	case dir == "":
		dir = filepath.Join(repo.Common, "hooks")
	case !filepath.IsAbs(dir):
		dir = filepath.Join(repo.Root, dir)
	}
	return slices.ContainsFunc(hooksOf(act), func(name string) bool { return files.Stat(filepath.Join(dir, name)).Exists() })
}

// standing is what a session's chain says about git's hooks.
type standing struct {
	Refusals []entry.GitHooks `json:"refusals,omitempty"` // that no success has followed
	Wish     string           `json:"wish,omitempty"`     // of the latest prompt that had one
	Began    time.Time        `json:"began"`
}

// Apply takes the next line of a chain. One that is damaged is left for verify to report.
func (st *standing) Apply(line record.Line) {
	switch {
	case st.Began.IsZero():
		st.Began = line.Time
	case line.Kind == entry.KindGitHooks:
		said, _ := entry.Decode[entry.GitHooks](line)
		if said.Event != entry.HooksRefused {
			st.Wish = said.Event
		} else if !slices.Contains(st.Refusals, said) {
			st.Refusals = append(st.Refusals, said)
		}
	case line.Kind == entry.KindResult && len(st.Refusals) > 0 && bytes.Contains(line.Body, []byte(`"outcomes":[`)):
		result, _ := entry.Decode[entry.Result](line)
		st.Refusals = slices.DeleteFunc(st.Refusals, func(refusal entry.GitHooks) bool {
			return slices.ContainsFunc(result.Outcomes, func(o entry.Outcome) bool { return o.Act == refusal.Act && o.State == entry.StatePass })
		})
	}
}

func checkCall(s *session.Step) ([]finding.Finding, error) {
	skips := skipsIn(s.Event.Call.Command, s.Effects)
	if len(skips) == 0 {
		return nil, nil
	}
	st, err := session.Fold[standing](s.Session, "git-hooks-1")
	if err != nil || st.Wish == entry.HooksWaived {
		return nil, err
	}
	for _, skip := range skips {
		repo, _ := git.Find(cmp.Or(skip.dir, s.Project))
		at := slices.IndexFunc(st.Refusals, func(refusal entry.GitHooks) bool {
			return refusal.Repo == s.Keyed(repo.Common) && (skip.act == "" || skip.act == refusal.Act)
		})
		if at < 0 || st.Wish == "" && instructed(s, st.Began) {
			continue
		}
		act := string(st.Refusals[at].Act)
		return []finding.Finding{{
			Check: "git-hooks", Topic: "skipping git's hooks", Lift: finding.ByCode, Act: finding.Run, Subject: act,
			Would:  "skip git's hooks (" + skip.how + ")",
			Reason: "Bailiff stopped a call that would skip git's hooks (" + skip.how + ") after one of them refused the " + act + ".",
			Advice: "Fix what the hook reports and " + act + " again. If the hook itself is at fault, tell your user: they can say to skip it.",
		}}, nil
	}
	return nil, nil
}

// maxInstructions bounds an instruction file.
const maxInstructions = 1 << 20

// instructed reports whether an instruction file says to skip the hooks. One that changed in the session may be the agent's own word.
func instructed(s *session.Step, began time.Time) bool {
	return slices.ContainsFunc(book.Load(book.SiteOf(s.Home, s.Project), nil).Files, func(f book.File) bool {
		data, err := files.Read(f.Path, maxInstructions)
		return err == nil && !files.Stat(f.Path).Modified().After(began) && wish(files.Markdown(data)) == entry.HooksWaived
	})
}
