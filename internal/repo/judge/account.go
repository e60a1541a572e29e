package judge

import (
	"cmp"
	"regexp"
	"strings"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/repo/judge/store"
)

// outage is a failure that says nothing of an agent's skill, such as a model that would not answer. It stops the evaluation.
type outage string

func (o outage) Error() string { return string(o) }

// account is what an agent's own output tells of its run.
type account struct {
	cost      *store.Cost
	lastWords string
	failed    bool // its launcher says that the run failed
}

// readAccount reads the JSON that launchers print when asked to, and otherwise takes the end of the output.
func readAccount(printed string, usdPerMillionTokens float64) (a account) {
	const shown = 300
	a.lastWords = printed[max(0, len(printed)-shown):]
	for _, name := range adapters.Headless() {
		run := adapters.For(name).ReadRun([]byte(printed))
		tokens := run.InputTokens + run.OutputTokens
		if !run.Priced && tokens == 0 && run.Session == "" {
			continue // another launcher's output
		}
		a.lastWords, a.failed = cmp.Or(run.Failure, run.Reply, a.lastWords), run.Failure != ""
		if run.Priced {
			a.cost = &store.Cost{USD: run.USD, Tokens: tokens}
		} else {
			a.cost = &store.Cost{USD: float64(tokens) / 1e6 * usdPerMillionTokens, Tokens: tokens, Estimated: true}
		}
		break
	}
	a.lastWords = strings.Join(strings.Fields(strings.ToValidUTF8(a.lastWords, "")), " ")
	return a
}

// providerTrouble is how programs say that a model, an account or the network has let them down.
const providerTrouble = `(?i)\b(429|529)\b|(status|error|http|code)\W{0,3}(40[123]|50[0234])\b|` +
	`rate.?limit|usage limit|too many requests|overloaded|quota|resource.exhausted|credit balance|billing|` +
	`api.?key|unauthori[sz]ed|authenticat|not logged in|/login|api error|service unavailable|bad gateway|` +
	`connection (error|refused|reset)|econn|enotfound|etimedout|fetch failed|stream disconnected|resolve host|name resolution`

// outage says why a run must not be scored, or returns "". An agent that fails
// having changed nothing never began. One that did work, or that ends well, is
// excused only by its words, and not by any that the task itself is about.
func (a account) outage(prompt string, idle, exitedBadly bool) string {
	failed := exitedBadly || a.failed
	troubled := false
	for _, words := range regexp.MustCompile(providerTrouble).FindAllString(a.lastWords, -1) {
		troubled = troubled || !strings.Contains(strings.ToLower(prompt), strings.ToLower(words))
	}
	switch {
	case troubled && (idle || failed):
		return "its model or its account seems to have failed it: " + a.lastWords
	case idle && failed:
		return "it failed before changing any file: " + cmp.Or(a.lastWords, "it printed nothing")
	}
	return ""
}
