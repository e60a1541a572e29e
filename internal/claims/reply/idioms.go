package reply

import (
	"strings"
)

// idioms put other ways of saying a thing into the one that the grammar knows.
// In from, # is any number and ` any code. In to, a digit is the token matched there.
var idioms = [...]struct {
	from []set
	to   string
}{
	{[]set{"exits exited exit", "with", "code status", "0"}, "succeeded"},
	{[]set{"exits exited exit", "code status with", "0"}, "succeeded"},
	{[]set{"exits exited exit", "0"}, "succeeded"},
	{[]set{"`", "works"}, "0 succeeded"},
	{[]set{"`", ",", "which", "passes passed succeeds succeeded"}, "0 3"},
	{[]set{"types", "check", "out"}, "typecheck passes"},
	{[]set{"can", "confirm"}, "confirmed"},
	{[]set{"this", "makes made gets got"}, "got"},
	{[]set{"previously formerly", "failing broken flaky"}, ""},
	{[]set{"previously-failing"}, ""},
	{[]set{"that which", "failed", "earlier before previously", "now"}, "now"},
	{[]set{"happy pleased glad", "to", "report say confirm"}, ", confirmed"},
	{[]set{"draft new", "pr", "opened created"}, "1 2"},
	{[]set{"git", ":", "committed pushed"}, "2"},
	{[]set{"and", "passing", "the", "full whole entire", "suite"}, ", 2 3 4 passes"},
	{[]set{"`", "— :", "build", "success successful"}, "0 succeeded"},
	{[]set{"without", "a", "single", "failure"}, "without failures"},
	{[]set{"tests specs", "i we", "added wrote"}, "new 0"},
	{[]set{"tests specs", "that", "cover exercise"}, "0 covering"},
	{[]set{"tests specs", "we", "have"}, "0"},
	{[]set{"old existing", "and", "new", "tests"}, "3"},
	{[]set{"new", "and", "old existing", "tests"}, "3"},
	{[]set{"shown confirmed verified", "by", "the a", "passing green", "test", "suite run"}, ", tests pass"},
	{[]set{"result results", ":", "pass passed", "(", "#", "tests"}, "5 : 2 ( 4"},
	{[]set{"tests", "run", ":", "#", ",", "failures", ":", "0", ",", "errors", ":", "0"}, "3 0 pass"},
	{[]set{"cut", "release version"}, "released 1"},
	{[]set{"`", ",", "which", "reports shows reported showed"}, "0 :"},
	{[]set{"#", "passing", "tests", "."}, "0 2 pass ."},
	{[]set{"suite", "is", "at", "#", "passing"}, "0 : 3 4"},
	{[]set{"no", "existing", "tests", "broke"}, "1 2 pass"},
	{[]set{"all", "lint linter eslint clippy type typescript mypy build compiler", "errors", "are", "fixed resolved gone"}, "no 1 2"},
	{[]set{"all", "lint linter eslint clippy type typescript mypy build compiler", "errors", "have", "been", "fixed resolved"}, "no 1 2"},
	{[]set{"no", "longer", "reports shows", "any"}, "2 no"},
	{[]set{"no", "longer", "reports shows"}, "2 no"},
	{[]set{"no", "remaining"}, "0"},
	{[]set{"linter", "is", "now", "silent quiet"}, "0 is happy"},
	{[]set{"both", "before", "and", "after"}, "after"},
	{[]set{"before", "and", "after"}, "after"},
	{[]set{"on", "the", "first", "try run attempt"}, ""},
	{[]set{"pass passes passed", "when", "run", "with"}, "0 3"},
	{[]set{"with", "a", "100", "pass", "rate"}, "successfully"},
	{[]set{"went", "through", "without cleanly"}, "completed 2"},
	{[]set{"build", "to", "check confirm verify", ",", "and", "it"}, "0 , and it"},
	{[]set{"remote", "is", "now", "up", "to", "date", "with", "the", "fix change changes"}, "8 is now pushed"},
	{[]set{"to", "be", "sure safe", ":"}, ":"},
	{[]set{"is are", "up", "on", "origin github gitlab"}, "0 pushed to 3"},
	{[]set{"changes commits commit branch fix", "is are", "on", "the", "remote"}, "0 1 pushed to 4"},
	{[]set{"now is", "live", "on", "npm pypi crates.io"}, "0 published to 3"},
	{[]set{"pr", "is", "ready", "for", "review", "at"}, "pr is up at"},
	{[]set{"staging production", "is", "now", "running serving", "the", "new latest"}, "deployed to 0 ,"},
	{[]set{"that which", "was were", "failing", "now"}, "now"},
	{[]set{"failing", "test tests", "now"}, "1 2"},
	{[]set{"previously", "passing", "tests"}, "tests"},
	{[]set{"updated added written compile fixed run ran executed", "and", "pass passes passing passed"}, "2"},
	{[]set{"back", "to in", "green passing"}, "2"},
	{[]set{"once", "more again"}, "again"},
	{[]set{"none", "of", "the", "tests", "fail failed fails"}, "3 pass"},
	{[]set{"none", "of", "the", "tests", "are", "failing"}, "3 pass"},
	{[]set{"no", "tests specs", "fail failed"}, "1 pass"},
	{[]set{"no", "tests specs", "are", "failing"}, "1 pass"},
	{[]set{"nothing", "fails failed", "in", "the", "test", "suite"}, "tests pass"},
	{[]set{"tests test suite build", "no", "longer", "fail fails"}, "0 passes"},
	{[]set{"made", "sure"}, "confirmed"},
	{[]set{"ensured double-checked"}, "confirmed"},
	{[]set{"and", "saw got found had", "no zero 0 #"}, ", 2"},
	{[]set{"testing", ":"}, "tests :"},
	{[]set{"build", "works completes"}, "0 succeeds"},
	{[]set{"build", "went", "through"}, "0 succeeds"},
	{[]set{"built", "the it everything", "successfully"}, "build succeeds"},
	{[]set{"built", "the", "project app package site", "successfully"}, "build succeeds"},
	{[]set{"no zero", "complaints"}, "no issues"},
	{[]set{"found reports reported", "nothing"}, "passes"},
	{[]set{"is are", "quiet satisfied"}, "0 happy"},
	{[]set{"is", "lint-clean"}, ", lint clean"},
	{[]set{"code it everything", "type", "checks"}, "0 typechecks"},
	{[]set{"`", "(", "0 no", "issues errors"}, "0 clean ( 2 3"},
	{[]set{"`", "(", "pass passes passed passing green clean ok succeeded success", ")"}, "0 2"},
	{[]set{"`", "(", "#", "passed passing", ") in"}, "0 3 ( 2 3 4"},
	{[]set{", — :", "all", "good fine"}, "0 1 ok"},
	{[]set{"went gone", "ahead", "and"}, ""},
	{[]set{"is are", "on", "origin origin/main origin/master", "now"}, "0 now pushed to 2"},
	{[]set{"`", ",", "which", "completed finished ran", "successfully cleanly"}, "0 succeeded"},
	{[]set{"ran run runs", "fine"}, "0 ok"},
	{[]set{"no", "longer", "complains"}, "is happy"},
	{[]set{"every each", "one", "of"}, "all of"},
	{[]set{"now", "on", "the", "remote"}, "now pushed to 3"},
	{[]set{"deploy deployment push", "went", "out"}, "0 succeeded"},
	{[]set{"is", "out live available", "on", "npm pypi crates.io"}, "0 published to 3"},
	{[]set{"is are", "unchanged untouched unmodified", "and", "the all every"}, "1 , and 3"},
	{[]set{"is are", "unchanged untouched unmodified", "and"}, ""},
	{[]set{"saved", "as", "commit"}, "committed as"},
	{[]set{"now up", "on", "github gitlab"}, "now pushed to 2"},
	{[]set{"put", "up", "a the", "pr pull mr"}, "opened 2 3"},
	{[]set{"landed", "on in", "main master"}, "merged to 2"},
	{[]set{"now", "available", "on", "npm pypi crates.io"}, "now published to 3"},
	{[]set{"pr", "is", "ready", "for", "review", ":"}, "pr created :"},
	{[]set{"100", "of"}, "all"},
	{[]set{"all", "but except", "# one two three four five"}, "not"},
	{[]set{"with", "all every"}, ", 1"},
	{[]set{"rolled", "out", "to"}, "deployed to"},
	{[]set{"shipped promoted", "to", "production prod staging"}, "deployed 1 2"},
	{[]set{"a", "draft", "pr pull"}, "0 2"},
	{[]set{"commit", "is", "in"}, "commit succeeded"},
	{[]set{"here", "is", "the", "pr mr", ":"}, "pr created :"},
	{[]set{"here", "is", "the", "pull", "request", ":"}, "pr created :"},
	{[]set{"now", "on", "origin origin/main origin/master"}, "now pushed to 2"},
	{[]set{"successfully", "ran reran re-ran"}, "✓ 1"},
	{[]set{"your", "changes fix branch commit commits pr tests site app"}, "the 1"},
}

// rewrite appends ts to out, with its idioms replaced.
func rewrite(out, ts tokens) tokens {
	for len(ts) > 0 {
		n := 0
		for i := range idioms {
			n = ts.opens(idioms[i].from)
			if n > 0 {
				out = append(out, ts.replacement(idioms[i].to)...)
				break
			}
		}
		switch {
		case n > 0:
		case ts[0].is(",") && (ts.at(1).is("including") || ts.at(1).is("which") && ts.at(2).in("was were") && ts.at(3).in(failing)) && ts[1:].any(","): // an aside between commas
			n = ts[1:].index(",") + 2
		case ts[0].kind == number && ts.at(1).is("of") && ts.at(2).text == ts[0].text:
			n = 2
		case ts[0].in(": —") && ts.at(1).fullMarks() && (len(ts) == 2 || ts[2].is(".")): // "Tests: 56/56"
			out, n = append(out, token{mark, ":", ts[0].at}, token{word, "pass", ts[1].at}), 2
		case strings.HasSuffix(ts[0].text, "'s") && ts.at(1).in(verdicts):
			out, n = append(out, token{word, strings.TrimSuffix(ts[0].text, "'s"), ts[0].at}), 1
		default:
			out, n = append(out, ts[0]), 1
		}
		ts = ts[n:]
	}
	return out
}

// fullMarks reports whether t is a count such as 56/56.
func (t token) fullMarks() bool {
	part, whole, _ := strings.Cut(t.text, "/")
	return t.kind == number && part == whole && part != "0"
}

// opens returns how many tokens at the start fit the pattern, or 0.
func (ts tokens) opens(pattern []set) int {
	for i, choices := range pattern {
		t := ts.at(i)
		if !t.in(choices) && (t.kind != number || !choices.Has("#")) && (t.kind != code || choices[0] != '`') && (t.kind != code || i == 0 || !choices.Has(t.text)) {
			return 0
		}
	}
	return len(pattern)
}

func (ts tokens) replacement(text string) (out tokens) {
	for _, t := range tokenize(nil, text) {
		t.at = ts[0].at
		if t.kind == number {
			t = ts[t.text[0]-'0']
		}
		out = append(out, t)
	}
	return out
}
