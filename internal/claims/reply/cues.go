package reply

import "strings"

// cue is what a word may be part of. Most sentences have none, and are passed over.
type cue uint8

const (
	claimCue   cue = 1 << iota // a claim, or an idiom for one, turns on it
	commonCue                  // the same, but only beside a subjectCue
	subjectCue                 // it may name a check
	doubtCue                   // an admission does
)

func (t token) cue() cue {
	switch t.kind {
	case tick:
		return claimCue
	case cross:
		return doubtCue
	case number:
		if t.text == "0" || t.fullMarks() {
			return commonCue
		}
		return 0
	case code:
		if t.text == "origin/main" || t.text == "origin/master" {
			return claimCue
		} else if strings.Contains(t.text, " ") || checkNoun(t.text) != "" {
			return subjectCue
		}
		return 0
	case word:
	default:
		return 0
	}
	switch t.text {
	case "pass", "passes", "passed", "passing", "green", "committed", "commit":
		return claimCue | doubtCue
	case "clean", "cleanly", "succeed", "succeeds", "succeeded", "succeeding", "successful", "successfully", "ok", "happy", "builds",
		"compiles", "compiled", "built", "typechecks", "type-checks", "lints", "lint-clean", "live", "shipped", "promoted", "rolled", "origin",
		"origin/main", "origin/master", "push", "pr", "mr", "pull", "merge", "deploy", "deployment", "publish", "github", "gitlab",
		"landed", "staging", "production", "success", "remote", "npm", "pypi", "crates.io":
		return claimCue
	case "silent", "no", "zero", "without", "none", "nothing", "out", "checks", "works", "went", "completes", "quiet", "satisfied", "made", "good", "fine":
		return commonCue
	case "type", "compiler":
		return subjectCue
	case "resolved", "fixed":
		return doubtCue | commonCue
	case "commits":
		return doubtCue | subjectCue
	case "fail", "fails", "failed", "failing", "failure", "failures", "flaky", "flake", "flakes", "red", "broken", "errored", "erroring",
		"crash", "crashes", "hang", "hangs", "timeout", "timeouts", "timed", "error", "errors", "warning", "warnings", "issues", "findings",
		"blocked", "flags", "flagged", "complains", "came", "outdated", "mismatch", "mismatches", "minus", "barring", "exception", "exceptions", "non-zero", "nonzero", "again", "rerun", "re-run", "not", "cannot", "unable", "never", "except", "raises", "throws", "panics", "untested", "uncommitted", "unstaged", "unpushed", "before", "predates",
		"fix", "fixes", "resolves", "repaired", "solved", "skip", "skipped", "skipping", "skips", "removed", "deleted",
		"dropped", "deselected", "deselecting", "excluded", "excluding", "disabled", "ignored", "xfail", "replaced", "obsolete":
		return doubtCue
	}
	if deedOf(t.text) != "" {
		return claimCue
	} else if checkNoun(t.text) != "" {
		return subjectCue
	}
	return 0
}

func (ts tokens) cues() (all cue) {
	for _, t := range ts {
		all |= t.cue()
	}
	if all&commonCue != 0 && all&subjectCue != 0 {
		all |= claimCue
	}
	return all
}
