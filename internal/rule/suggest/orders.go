package suggest

import (
	"strings"

	"bailiff/internal/rule"
)

// An order is one thing that a sentence forbids: "edit the lockfile by hand".
type order struct {
	sentence
	project *folder
	verb    string
	object  string // all that follows the verb
	byHand  bool   // it says by hand, manually or directly
	ask     bool   // the user can permit it
}

const (
	verbs = `force push|push|commit|check in|stage|edit|modify|change|touch|alter|overwrite|rewrite|update|write to|write|regenerate|` +
		`delete|remove|rename|move|read|open|print|log|expose|run|execute|invoke|use|call|pass|install|skip|bypass|disable|amend|rebase|merge|` +
		`publish|deploy|tag|create|add|work|hardcode|include|store|format|reformat|reset|stash|share|pull`
	adverbs = `(?:(?:ever|directly|manually|automatically|just|also|blindly|attempt to|try to) )*`
	joiner  = `(?:,? (?:or|and|nor) |, | ?/ ?)`
	// A clause starts the sentence, or follows a mark or a word of address.
	clauseStart = `(?:^|[:;,(] ?| - |\b(?:and|but|so|you|agents?|claude|please|we|ai|assistants?) )`
)

var (
	negation = pattern(clauseStart, `(?:do not|never|(?:must|should|shall|may|will) (?:not|never)|(?:are|is) not (?:allowed|permitted) to),? `)
	// "No force pushes" and "avoid editing" are said another way.
	nounForms = strings.NewReplacer("no force pushes", "never force push", "no force pushing", "never force push", "no force push", "never force push",
		"no direct pushes", "never push", "no direct push", "never push", "no direct commits", "never "+
			"commit", "no manual edits to", "never manually edit",
		"make commits", "commit", "create commits", "commit", "make a commit", "commit",
		"files: §", "files like §", "run: §", "run §", "use: §", "use §", "commit: §", "commit §", "edit: §", "edit §", "modify: §", "modify §",
		"no §", "never use §", "avoid editing", "never edit", "avoid modifying", "never modify", "avoid "+
			"committing", "never commit", "avoid running", "never run")
	gerunds = strings.NewReplacer("editing ", "edit ", "modifying ", "modify ", "committing ", "commit ", "pushing", "push", "running ", "run ",
		"using ", "use ", "deleting ", "delete ")

	verbList  = pattern(`^`, adverbs, `((?:`, verbs, `)(?:`, joiner, adverbs, `(?:`, verbs, `))*)\b(.*)`)
	gitVerbs  = pattern(`push|commit|merge|stage|work`)
	oneVerb   = pattern(`\b(?:`, verbs, `)\b`)
	nextOrder = pattern(`(?:,? (?:or|nor) |, )(`, adverbs, `(?:`, verbs, `)\b)`)
	clauseEnd = pattern(`;| - |: |\b(?:because|since|as it|as they|as this|so that|instead)\b|, (?:it|they|` +
		`which|always|use §|run §|even|and (?:never|do not)|never|do not|only)\b`)
	manually = pattern(`\b(?:by hand|manually|directly)\b`)

	permission = pattern(`,? ?\(?\b(?:without|unless|until|before)\b[^,;]*\b(?:ask(?:ed|ing|`+
		`s)?|approv\w+|permission|request\w*|told|tells|instruct\w+|`,
		`confirm\w+|consent|authori[sz]\w+|go-ahead|says|directed|sign-off|discuss\w+)\b.*`)
	condition = pattern(`\b(?:if|when|whenever|while|unless|until|during|after|before|without|except|once|just|only|solely|merely|as part of|alone|`,
		`to (?:make|fix|get|force|pass|work|silence|bypass|avoid|test|verify|check))\b`)
	exception = pattern(`^(?:the (?:only |one )?)?(?:exceptions?|except|unless)\b`)

	passive = pattern(`^(.*?) (?:and |so )?(?:(?:must|should|may) (?:not|never) be |(?:is|are) (?:never|not to be) |never be )`, adverbs,
		`(edited|modified|changed|committed|deleted|checked in)\b(.*)`)
	participles = map[string]string{"edited": "edit", "modified": "edit", "changed": "edit",
		"committed": "commit", "checked in": "commit", "deleted": "delete"}
	// A list may give the things, under a line that gives the verb.
	verbOver = pattern(`(?:^|files? |paths? |you )(?:do not|never|must not|must never|not to|to never) `, adverbs,
		`(edit|modify|touch|change|commit|run|delete|read)(?: or \w+)?(?: these| the following)?(?: files)?( manually| by hand|`+
			` directly)?(?: (?:any of|these|the following|files|commands|paths))*\W*$`)
)

// prohibitions reads what a sentence forbids.
func prohibitions(s sentence, project *folder) (rules []rule.Rule) {
	if strings.HasSuffix(s.words, "?") || exception.MatchString(s.later) || conditional(s.over) {
		return nil
	}
	for _, o := range ordersIn(s) {
		o.project = project
		for _, r := range o.rules() {
			r.Ask = o.ask
			rules = append(rules, r)
		}
	}
	return rules
}

var conditionalTitle = pattern(`^(?:if|when|while|during|for (?:each|every|an?)|in .* mode)\b`)

// circumstance finds, earlier in a sentence, the words that limit an order to some moments.
var circumstance = pattern(`\b(?:if|when|whenever|while|during|once|after|e\.g\.)\s|^for (?:each|every|an?|changes)\b`)

// conditional reports whether words limit what follows them to some tasks.
func conditional(words string) bool {
	return conditionalTitle.MatchString(words) && !strings.Contains(words, "this repo") && !strings.Contains(words, "this project")
}

func ordersIn(s sentence) (orders []order) {
	words := nounForms.Replace(s.words)
	switch given := verbOver.FindStringSubmatch(strings.SplitN(s.over, " - ", 2)[0]); {
	case negation.MatchString(words):
	case given != nil && s.earlier == "" && strings.HasPrefix(words, "§"):
		thing, _, _ := strings.Cut(words, " (")
		words = "never " + given[1] + given[2] + " " + thing
	case s.forbidden && strings.HasPrefix(words, "§"):
		words = "never use " + words
	case s.forbidden:
		words = "never " + gerunds.Replace(words)
	}
	if m := passive.FindStringSubmatch(words); m != nil && !conditional(words) && !strings.Contains(words, "automatically") {
		subject, _, _ := strings.Cut(strings.Replace(m[1], " are ", " is ", 1), " is ")
		o := order{sentence: s, verb: participles[m[2]], object: subject + clause(m[3]), byHand: manually.MatchString(clause(m[0][len(m[1]):]))}
		return append(orders, o.withoutPermission())
	}
	for _, at := range negation.FindAllStringIndex(words, -1) {
		if before := words[:at[0]]; !circumstance.MatchString(before) {
			s := s
			s.earlier += before
			orders = append(orders, ordersAfter(s, clause(words[at[1]:]))...)
		}
	}
	return orders
}

// clause returns the start of words, up to where an explanation or another order begins.
func clause(words string) string {
	if end := clauseEnd.FindStringIndex(words); end != nil {
		return words[:end[0]]
	}
	return words
}

// ordersAfter reads what follows "never": some verbs and their object, and perhaps more of the same after "or".
func ordersAfter(s sentence, words string) (orders []order) {
	shared := order{sentence: s, object: words}.withoutPermission()
	for words = shared.object; words != ""; {
		m := verbList.FindStringSubmatch(words)
		if m == nil {
			break
		}
		object, said := m[2], words
		words = ""
		if next := nextOrder.FindStringSubmatchIndex(object); next != nil {
			said = strings.TrimSuffix(said, object[next[0]:])
			object, words = object[:next[0]], object[next[2]:]
		}
		if condition.MatchString(words) {
			return nil // it may well qualify all of them
		}
		listed := oneVerb.FindAllString(m[1], -1)
		for _, verb := range listed {
			o := order{sentence: s, verb: verb, object: object, byHand: manually.MatchString(said), ask: shared.ask}
			// In "do not push or open issues", the object is not what is pushed.
			if verb == "push" && !gitVerbs.MatchString(listed[len(listed)-1]) && !condition.MatchString(object) {
				o.object = ""
			}
			orders = append(orders, o)
		}
	}
	return orders
}

// withoutPermission takes "unless you are asked" out of the object, and notes it.
func (o order) withoutPermission() order {
	o.ask = permission.MatchString(o.object)
	o.object = permission.ReplaceAllString(o.object, "")
	return o
}
