package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// This file knows the rules that can be read, and would never match what their writer meant.

var errNotUTF8 = errors.New("the file is not UTF-8, so a name in this line cannot be read: save it as UTF-8")

// A mistake is a pattern that people write under the wrong kind, or in another tool's syntax.
type mistake struct {
	takes Patterns
	is    func(kind Kind, pattern string) bool
	// message follows the pattern. KIND stands for the rule's kind, and EXAMPLE for the kind's example.
	message string
}

const (
	switches     words.Set = "true false yes no on off always never all any none"
	mainBranches words.Set = "main master develop trunk"
)

var mistakes = [...]mistake{
	{Branches, isOnOrOff, "is read as the name of a branch: write `KIND` alone for every branch, or `KIND: EXAMPLE`"},
	{Globs, isOnOrOff, "is read as the name of a file: give a glob, as in `KIND: EXAMPLE`, or ./ before the name if that is what you mean"},
	{Commands, isOnOrOff, "is not a command: give one, as in `KIND: EXAMPLE`"},
	{Globs, isBranchOfCommit, "is read as the name of a file, since no-commit takes files: `no-push: main` protects a branch, and ./main names a file"},
	{Branches, isOptionOrForce, "is not a branch: to stop a way of pushing, write a rule such as `no-run: git push --force`"},
	{Globs, isOptionOrForce, "is not a file: to stop an option, write a rule such as `no-run: git commit --no-verify`"},
	{Branches, isRemote, "is a remote, and KIND takes branches: write `KIND` alone for every push, or `KIND: EXAMPLE`"},
	{Branches, isNoBranch, "cannot be a branch: give names or patterns with *, as in `KIND: main, release/*`"},
	{Commands, isRegexp, "looks like a regular expression: write the command itself, with * for anything"},
	{Commands, isOptionOrForce, "has no program: write the command that it belongs to, or `* --option` for any"},
	{Commands, isCommandList, "is several commands, and KIND matches one at a time: write the one to stop, or put commas between them"},
	{Commands, isOptionList, "has a comma between options: write the whole command for each"},
}

func isOnOrOff(_ Kind, pattern string) bool { return switches.Has(strings.ToLower(pattern)) }

func isBranchOfCommit(kind Kind, pattern string) bool {
	return kind == NoCommit && mainBranches.Has(pattern)
}

func isOptionOrForce(kind Kind, pattern string) bool {
	return pattern[0] == '-' || kind == NoPush && strings.EqualFold(pattern, "force")
}

func isRemote(_ Kind, pattern string) bool { return pattern == "origin" }

func isNoBranch(_ Kind, pattern string) bool {
	return strings.ContainsAny(pattern, `~^:?[\`) || pattern[0] == '!'
}

func isRegexp(_ Kind, pattern string) bool {
	return pattern[0] == '^' || strings.HasSuffix(pattern, ".*$") || strings.Contains(pattern, `\s+`) || strings.Contains(pattern, `.*\.`)
}

func isCommandList(kind Kind, pattern string) bool {
	_, _, joined := cutOutside(pattern, " && ")
	return kind.Spec().About == Running && joined
}

func isOptionList(_ Kind, pattern string) bool {
	before, _, found := cutOutside(pattern, ", -")
	return found && strings.HasPrefix(before[strings.LastIndexByte(before, ' ')+1:], "--")
}

// notAGlob looks at a path as it was typed, before its backslashes are read.
func notAGlob(typed string) error {
	message := ""
	switch {
	case typed[0] == '!':
		message = "cannot start with !: write what is left out after `except`"
	case isRegexp("", typed):
		message = "looks like a regular expression: write a glob, such as tests/** or *.lock"
	case strings.Contains(typed, "://"):
		message = "is an address: write a path in the project"
	default:
		return nil
	}
	return fmt.Errorf("%q %s", plain.Cut(typed, 60), message)
}

// dead reports why a rule could never stop what it seems to.
func (r Rule) dead() error {
	spec := r.Kind.Spec()
	for _, pattern := range r.Patterns {
		for _, m := range mistakes {
			if m.takes == spec.Takes && m.is(r.Kind, pattern) {
				message := strings.NewReplacer("KIND", string(r.Kind), "EXAMPLE", spec.Example).Replace(m.message)
				return fmt.Errorf("%q %s", plain.Cut(pattern, 60), message)
			}
		}
	}
	kept := func(pattern string) bool {
		return !slices.Contains(r.Except, pattern) || spec.Takes == Globs && anyDepth(pattern)
	}
	if len(r.Patterns) > 0 && !spec.Outside && !slices.ContainsFunc(r.Patterns, kept) {
		return errors.New("`except` takes away all that the rule names: narrow it, or remove the rule")
	}
	return nil
}

// deadRepo reports why a company rule's `in REPO` could match no remote, which is always HOST/OWNER/NAME.
func deadRepo(repo string) error {
	parts := strings.Split(repo, "/")
	hasHost := strings.ContainsAny(parts[0], ".*") || parts[0] == "localhost" || len(parts) > 2
	switch {
	case !hasHost:
		return fmt.Errorf("`in %s` names no host, so it matches no repository: write HOST/OWNER/NAME, or `in */%s` for any host", repo, repo)
	case len(parts) == 1 && !strings.Contains(repo, "*"):
		return fmt.Errorf("`in %s` names a host alone, so it matches no repository: write `in %s/*`", repo, repo)
	}
	return nil
}
