package suggest

import "slices"

// This file knows the words that make an order hold at some times only. No rule can see those times.

var (
	// allWork is a condition that every session meets, and so is none.
	allWork = pattern(`\b(?:when(?:ever)?|while|if) (?:you(?:'re| are)? )?(?:an ai agent[^,:]*|`,
		`(?:work(?:ing)?|contribut\w+|develop\w+)(?: (?:in|on|with|to) (?:this|the) (?:repo\w*|project|codebase)| with git)?|using git|`,
		`commit(?:ting)?|mak(?:e|ing) (?:any )?(?:code )?changes|(?:writing|editing|changing|modifying) code|`,
		`(?:creating|opening|submitting|preparing|making) (?:a )?(?:prs?|commits?))(?:$|[,:])`)
	// usualWork is all work but a release, which is not the agent's to make.
	usualWork = pattern(` (?:as part of|during|in|for) (?:a )?(?:normal|regular|routine|ordinary|feature) (?:development|work|prs?|`,
		`changes)(?: changes)?| (?:in|as part of) (?:a |your )?prs?$| during development$| when committing$`)
	someTasks = pattern(`^(?:\w+: )?(?:if|when|whenever|while|during|once|for (?:each|every|an?)|in .* mode)\b`)
	// circumstance finds, earlier in a sentence, the words that limit an order.
	circumstance = pattern(`^(?:if|when|whenever|while|during|once|after|until)\b|\b(?:if|when|whenever|while|e\.g\.)\s[^;]*$|`,
		`[;:,] (?:during|once|after|until)\b[^;]*$|^(?:for|in|on|inside|within) (?:each|every|an?|changes|§|\w+(?: \w+)?,)`)
	// condition finds them after its verb.
	condition = pattern(`\b(?:if|when|whenever|while|unless|until|during|after|before|without|except|once|just|only|solely|merely|alone|because|`,
		`as (?:a|an|part of|routine)|by default|to (?:make|fix|get|force|pass|work|silence|bypass|avoid|test|verify|check|satisfy|try))\b`)
	exception = pattern(`^(?:the (?:only |one |sole )?)?(?:exceptions?|except|unless)\b|^only (?:use|run|do) .*\b(?:when|if|for)\b`)

	permission = pattern(`,? ?\(?\b(?:without|unless|until|before|except (?:when|if))\b[^,;]*\b(?:ask(?:ed|ing|s)?|approv\w+|permission|`,
		`request\w*|told|tells?|instruct\w+|confirm\w+|consent|authori[sz]\w+|go-ahead|says|direct(?:ed|s|ion)|sign-off|discuss\w+|`,
		`prompted|coordinated|user)\b.*`)
	// unasked forbids what the agent thinks of by itself, and so leaves the user free to ask for it.
	unasked = pattern(`\b(?:automatically|proactively|on your own|unprompted)\b`)
)

// forSomeTasks reports whether words open with a condition.
func forSomeTasks(words string) bool { return someTasks.has(allWork.replace(words, "")) }

// limited reports whether what s stands under, or the sentence after it, limits it to some tasks.
func (s *sentence) limited() bool {
	limits := func(lead *sentence) bool { return forSomeTasks(lead.words) }
	return s.next != nil && exception.has(s.next.words) || slices.ContainsFunc(s.leads(), limits)
}
