// Package runs works out which commands of a call bear on a claim, and reads
// how they went from the call's exit status and output. It is pure, but for
// the one file that Plan may ask its caller for.
package runs

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

type set = words.Set

// acts is a set of entry.Act, in the order of allActs.
type acts uint16

const (
	tests acts = 1 << iota
	build
	lint
	types
	commit
	push
	pullRequest
	merge
	deploy
	publish
	ci
	formats // not an act: it marks a formatter, whose writes change no behaviour

	static = build | lint | types
	checks = tests | static
	deeds  = commit | push | pullRequest | merge | deploy | publish
)

var allActs = [...]entry.Act{
	entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes, entry.ActCommit,
	entry.ActPush, entry.ActPR, entry.ActMerge, entry.ActDeploy, entry.ActPublish, entry.ActCI,
}

func (a acts) list() (list []entry.Act) {
	for i, act := range allActs {
		if a&(1<<i) != 0 {
			list = append(list, act)
		}
	}
	return list
}

func actsOf(list []entry.Act) (a acts) {
	for i, act := range allActs {
		for _, have := range list {
			if have == act {
				a |= 1 << i
			}
		}
	}
	return a
}

// parseActs reads the catalogue's names for acts.
func parseActs(names set) (a acts) {
	for name := range strings.FieldsSeq(string(names)) {
		if at := slices.Index(allActs[:], entry.Act(name)); at >= 0 {
			a |= 1 << at
		} else {
			a |= formats
		}
	}
	return a
}

// taskWords say what a word in the name of a task, a script or a tool does, and what it may do besides.
var taskWords = [...]struct {
	words     set
	does, may acts
}{
	{"test tests spec specs t e2e unittest pytest jest vitest eunit pester", tests, 0},
	{"build compile assemble", build, types},
	{"lint linter eslint vet clippy checkstyle detekt ktlint rubocop ruff credo", lint, types},
	{"typecheck types tsc mypy pyright typechecks", types, 0},
	{"deploy", deploy, build | push},
	{"publish", publish, build | push | deploy},
	{"fmt format", formats, lint},
	{"check checks ci verify validate validation all precommit prepush preflight presubmit qa gate quality", 0, checks},
	{"tox nox prek lefthook overcommit", 0, checks},
	{"unit integration coverage cov smoke testing regression", 0, tests},
	{"package bundle dist install archive make export", 0, build},
	{"type typing", 0, types},
	{"fix style analyze analyse staged", 0, lint},
	{"release ship land", 0, deeds | build},
	{"bump version", 0, commit},
	{"commit save", 0, commit},
	{"push", 0, push | commit},
	{"pr mr pull", 0, pullRequest},
	{"merge", 0, merge},
	{"deployment rollout rsync scp upload s3 gsutil rclone restart up", 0, deploy},
}

// gitVerbs are git's own commands. Any other is an alias or an extension.
const gitVerbs set = "add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout cherry cherry-pick " +
	"clean clone commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch " +
	"fsck gc grep hash-object help init interpret-trailers lfs log ls-files ls-remote ls-tree merge merge-base merge-tree mv name-rev " +
	"notes pull push range-diff read-tree rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show show-branch " +
	"show-ref sparse-checkout stash status submodule subtree switch symbolic-ref tag update-index update-ref var verify-commit version " +
	"worktree write-tree"

// Flags, by what they do to a run.
const (
	inertFlags set = "--help --version --dry-run --dryrun --collect-only --co --list --listTests -list --list-tests --show-config --abort --init"
	// untested flags leave a test run only compiling.
	untested    set = "--no-run -DskipTests -Dmaven.test.skip"
	filterFlags set = "-run -k -t -g --grep --testNamePattern --test-name-pattern --testPathPattern --filter -F --tests -Dtest -R --example " +
		"--only --package --test -pl --workspace -only-testing --lf --last-failed --lib --project"
	excludeFlags set = "--deselect --ignore --ignore-glob -skip --skip --exclude --testPathIgnorePatterns --grep-invert --test-skip-pattern " +
		"-skip-testing"
	valueFlags set = "-c --config -C --cwd --prefix --dir --rootdir --root -o --output --cov --cov-report -coverprofile -coverpkg " +
		"--junitxml --manifest-path --reporter -r --require --import -f --test-dir --basetemp --outputFile --configuration --loader"
	wholeProjects set = ". ./ ./... ... //... test tests spec src run watch discover __tests__ all"
)
