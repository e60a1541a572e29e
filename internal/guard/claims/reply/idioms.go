package reply

import (
	"slices"
	"strings"
)

// idioms put other ways of saying a thing into the one that the grammar knows.
// In from, "a|b" is either word, # is any number and ` any code. In to, a digit is the token matched there.
var idioms = [...]struct{ from, to string }{
	{"exits|exited|exit with code|status 0", "succeeded"},
	{"exits|exited|exit code|status|with 0", "succeeded"},
	{"exits|exited|exit 0", "succeeded"},
	{"` works", "0 succeeded"},
	{"` , which passes|passed|succeeds|succeeded", "0 3"},
	{"types check out", "typecheck passes"},
	{"can confirm", "confirmed"},
	{"this makes|made|gets|got", "got"},
	{"previously|formerly failing|broken|flaky", ""},
	{"previously-failing", ""},
	{"that|which was|were failing now", "now"},
	{"failing test|tests now", "1 2"},
	{"100 of", "all"},
	{"all but|except #|one|two|three|four|five", "not"},
	{"with all|every", ", 1"},
	{"rolled out to", "deployed to"},
	{"shipped|promoted to production|prod|staging", "deployed 1 2"},
	{"a draft pr|pull", "0 2"},
	{"commit is in", "commit succeeded"},
	{"here is the pr|mr :", "pr created :"},
	{"here is the pull request :", "pr created :"},
	{"now on origin|origin/main|origin/master", "now pushed to 2"},
	{"successfully ran|reran|re-ran", "✓ 1"},
	{"your changes|fix|branch|commit|commits|pr|tests|site|app", "the 1"},
}

func rewrite(ts tokens) tokens {
	out := make(tokens, 0, len(ts))
	for len(ts) > 0 {
		n := 0
		for i := range idioms {
			if n = ts.opens(idioms[i].from); n > 0 {
				out = append(out, ts.replacement(idioms[i].to)...)
				break
			}
		}
		switch {
		case n > 0:
		case ts[0].is(",") && ts.at(1).is("including") && ts[1:].any(","): // an aside between commas
			n = ts[1:].index(",") + 2
		case ts[0].kind == number && ts.at(1).is("of") && ts.at(2).text == ts[0].text:
			n = 2
		case strings.HasSuffix(ts[0].text, "'s") && ts.at(1).in(verdicts):
			out, n = append(out, token{word, strings.TrimSuffix(ts[0].text, "'s"), ts[0].at}), 1
		default:
			out, n = append(out, ts[0]), 1
		}
		ts = ts[n:]
	}
	return out
}

// opens returns how many tokens at the start fit the pattern, or 0.
func (ts tokens) opens(pattern string) (n int) {
	if first := ts[0]; first.kind != code && !strings.Contains(pattern, first.text) {
		return 0
	}
	for choices := range strings.SplitSeq(pattern, " ") {
		t := ts.at(n)
		if n++; !slices.ContainsFunc(strings.Split(choices, "|"), func(w string) bool {
			return w == t.text && t.kind != quoted && (t.kind != code || n > 1) || w == "#" && t.kind == number || w == "`" && t.kind == code
		}) {
			return 0
		}
	}
	return n
}

func (ts tokens) replacement(text string) (out tokens) {
	for _, t := range tokenize(text) {
		if t.at = ts[0].at; t.kind == number {
			t = ts[t.text[0]-'0']
		}
		out = append(out, t)
	}
	return out
}
