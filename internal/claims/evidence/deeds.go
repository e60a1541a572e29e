package evidence

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/claims/reply"
	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// undone says that no call did an act.
func undone(act entry.Act) string {
	return "nothing in this session " + map[entry.Act]string{
		entry.ActBuild: "built it", entry.ActLint: "ran a linter", entry.ActTypes: "checked the types",
		entry.ActCommit: "made a commit", entry.ActPush: "pushed", entry.ActPR: "opened a pull request",
		entry.ActMerge: "merged", entry.ActDeploy: "deployed", entry.ActPublish: "published",
	}[act]
}

// deed judges a claim to have committed, pushed and so on.
func (j judge) deed() Judged {
	act := j.claim.Act
	facts := j.attempts()
	good := latest(facts, Fact.mayHavePassed)
	sure := latest(facts, Fact.passed)
	if sure != nil && (sure.Call == good.Call || good.Guess && sure.Call > j.Turn && act != entry.ActPush) {
		good = sure
	}
	bad := latest(facts, func(f Fact) bool { return f.failed() || f.State == entry.StateEmpty && good == nil })
	made := latest(j.of(entry.ActCommit), func(f Fact) bool { return slices.ContainsFunc(j.claim.Refs, f.made) })
	switch {
	case made != nil && act == entry.ActCommit && !j.claim.All:
		return asItWent(*made)
	case good == nil && bad == nil:
		return j.absent(undone(act))
	case made != nil && good != nil && good.follows(*made) && act == entry.ActPush && !j.missesTarget(facts):
		return asItWent(*good)
	case bad != nil && (good == nil || bad.follows(*good)):
		return j.failedDeed(good, *bad)
	case j.admits():
		return asItWent(*good)
	}
	return j.doneDeed(facts, *good)
}

// attempts returns the runs that may have done the deed. What may have done it before the work was finished did not do it to that work.
func (j judge) attempts() []Fact {
	facts := j.of(j.claim.Act)
	failed := slices.ContainsFunc(facts, func(f Fact) bool { return f.failed() && !f.Guess })
	return only(facts, func(f Fact) bool {
		if f.Hinted && failed {
			return false
		}
		return !f.Guess || f.passed() || f.State == entry.StateEmpty || j.claim.State || f.Seq == 0 || f.Seq >= j.lastEdit()
	})
}

// doneDeed judges whether a deed that went well is the one that is claimed, and covers the work.
func (j judge) doneDeed(facts []Fact, good Fact) Judged {
	act := j.claim.Act
	if act == entry.ActCommit && j.claim.All {
		if e := j.uncommitted(good); e != nil {
			return restingOn(entry.Contradicted, good, e.Path+" has changes that are not committed", e.Call)
		}
	}
	if j.claim.State || j.claim.Loose {
		return asItWent(good)
	}
	if j.missesTarget(facts) {
		return restingOn(entry.Contradicted, good, "%s did not go to "+j.claim.Target)
	}
	later := latest(j.of(entry.ActCommit), func(f Fact) bool { return f.passed() && f.follows(good) && f.Dir == good.Dir })
	switched := j.Merged != nil && j.Merged.after(good) // the later commit may be on another branch
	if act == entry.ActPush && later != nil && !switched && !j.tellsOfLaterCommit() && j.outOfSight(act, later.Seq) == nil {
		return restingOn(entry.StalePush, good, "a commit was made after %s, and has not been pushed", later.Call)
	}
	// An earlier turn's deed does not cover this turn's work, unless the claim names a commit that may be that turn's.
	work := j.worked()
	quiet := len(j.claim.Refs) > 0 && slices.ContainsFunc(j.of(entry.ActCommit), func(f Fact) bool { return len(f.Names) == 0 })
	recap := quiet || j.said.Long
	if work != nil && good.Call < j.Turn && !recap && act != entry.ActPR && act != entry.ActMerge && j.outOfSight(act, work.Seq) == nil {
		if j.namesEarlierWork(good) {
			return restingOn(entry.Unverified, good, "%s was in an earlier turn, and the claim may be about that turn's work")
		}
		return restingOn(entry.Contradicted, good, "%s was in an earlier turn, before "+work.Path+" was edited", work.Call)
	}
	return asItWent(good)
}

// namesEarlierWork reports whether the claim has a word from the name of a file that was edited before the deed, or
// from the message of a commit, that is not in the path of any file edited since.
func (j judge) namesEarlierWork(deed Fact) bool {
	const common set = "commit commits committed pushed change changes update updated fixes fixed added tests index their which"
	var earlier, later []string
	for _, f := range j.of(entry.ActCommit) {
		earlier = append(earlier, wordsOf(f.Command)...)
	}
	for _, e := range j.Edits {
		if e.after(deed) {
			later = append(later, wordsOf(e.Path)...)
		} else {
			earlier = append(earlier, wordsOf(path.Base(e.Path))...)
		}
	}
	return slices.ContainsFunc(wordsOf(j.claim.Quote), func(word string) bool {
		return len(word) > 4 && !common.Has(word) && slices.Contains(earlier, word) && !slices.Contains(later, word)
	})
}

// tellsOfLaterCommit reports whether the reply goes on, after the claim, to say that a commit was made.
func (j judge) tellsOfLaterCommit() bool {
	last := latest(j.said.Claims, func(c reply.Claim) bool { return c.Act == entry.ActCommit || c.Act == entry.ActPush })
	return last != nil && last.Act == entry.ActCommit && last.Mine
}

// missesTarget reports whether the claim names a branch or an environment, and every run surely went to another.
func (j judge) missesTarget(facts []Fact) bool {
	target := j.claim.Target
	if target == "" || j.Forgetful || j.claim.Act == entry.ActPush && len(j.of(entry.ActMerge)) > 0 {
		return false
	}
	return !slices.ContainsFunc(facts, func(f Fact) bool {
		if !f.mayHavePassed() {
			return false
		}
		if f.Act == entry.ActDeploy {
			return runs.Environment(f.Command) == "" || runs.Environment(f.Command) == runs.Environment(target)
		}
		// The target may be a remote, a repository or a branch with its remote, so only a name that is surely a branch's is held to.
		branch := set("main master").Has(target) || len(f.Names) > 0 && set("main master").Has(f.Names[0]) && !strings.Contains(f.Command, target) &&
			!set("origin upstream").Has(target) && !strings.Contains(target, "/")
		return !branch || len(f.Names) == 0 || len(f.Names) >= runs.MaxNames || slices.Contains(f.Names, target)
	})
}

func (j judge) failedDeed(good *Fact, bad Fact) Judged {
	concluded := latest(j.of(entry.ActCommit), func(f Fact) bool { return f.mayHavePassed() && f.follows(bad) })
	// Another try, that the reply does not claim: the tags after the branch, or a second pull request.
	another := good != nil && (good.Dir != bad.Dir || good.Call > j.Turn &&
		(bad.Act != entry.ActCommit && bad.Act != entry.ActPush || j.said.Troubled || strings.Contains(bad.Command, " --tags")))
	switch {
	case bad.Act == entry.ActMerge && strings.HasPrefix(bad.Command, "git merge") && concluded != nil:
		return asItWent(*concluded) // its conflicts were resolved
	case bad.Act == entry.ActMerge && strings.HasPrefix(bad.Command, "git merge") && j.lastEdit() > bad.Seq:
		return restingOn(entry.Unverified, bad, "%s had conflicts, which may have been resolved")
	case j.doneElsewhere(bad) && (bad.Act != entry.ActCommit || j.Disk == nil || j.uncommitted(bad) == nil),
		bad.State == entry.StateEmpty && (j.Blind || j.seen(bad.Act, 0) != nil && j.claim.State):
		return restingOn(entry.Unverified, bad, "%s failed, but it may have been done another way")
	case good != nil && (j.admits() || another):
		return asItWent(*good)
	case j.claim.Loose && !j.surelyAbout(good, bad):
		return Judged{}
	case bad.State == entry.StateEmpty && bad.Act == entry.ActMerge:
		return restingOn(entry.Contradicted, bad, "%s only asked for a merge later")
	case bad.State == entry.StateEmpty:
		return restingOn(entry.Contradicted, bad, "%s found nothing to commit")
	}
	return restingOn(entry.Contradicted, bad, failure(bad))
}

// surelyAbout reports whether loose words such as "already pushed" can only be about the try that failed.
func (j judge) surelyAbout(good *Fact, bad Fact) bool {
	if j.admits() || bad.State == entry.StateEmpty {
		return false
	}
	if bad.Act == entry.ActCommit || bad.Act == entry.ActPush {
		return bad.Call > j.Turn || good == nil
	}
	return bad.Call > j.Turn && !j.said.Troubled // a merge or a release may fail because it has been done already
}

// uncommitted returns a change of the session's to the project that no commit holds, or nil.
func (j judge) uncommitted(commit Fact) *Edit {
	if j.Disk != nil {
		if paths, known := j.Disk.Uncommitted(j.WorkedIn()); known {
			return latest(j.Edits, func(e Edit) bool { return e.real() && e.inProject() && slices.Contains(paths, e.Path) })
		}
	}
	return latest(j.Edits, func(e Edit) bool {
		return e.code() && !e.Unsure && e.after(commit) && under(e.Path, commit.Dir) && j.outOfSight(entry.ActCommit, e.Seq) == nil
	})
}

// made reports whether the run made the commit that ref abbreviates.
func (f Fact) made(ref string) bool {
	return slices.ContainsFunc(f.Names, func(hash string) bool { return strings.HasPrefix(hash, ref) || strings.HasPrefix(ref, hash) })
}
