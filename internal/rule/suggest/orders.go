package suggest

import (
	"strings"

	"bailiff/internal/rule"
)

// An order is one thing that a sentence forbids: "edit the lockfile by hand".
type order struct {
	*sentence
	before string // the words of its sentence that come before it
	verb   string
	object string // all that follows the verb
	byHand bool   // it says by hand, manually or directly
	ask    bool   // the user can permit it
}

const (
	verbs = `force push|push|commit|check in|stage|edit|modify|change|touch|alter|overwrite|rewrite|update|write to|write|regenerate|` +
		`delete|remove|rename|move|read from|read|open|print|log|expose|run|execute|invoke|use|call|pass|install|skip|bypass|disable|amend|` +
		`rebase|merge|` +
		`publish|deploy|tag|create|make|add|work|hardcode|hard-code|include|store|format|reformat|reset|stash|share|pull|squash|submit|access|` +
		`patch|bump|output|echo|cat|display|paste|introduce|suggest|switch|start|launch|substitute|explore|search|inspect|clear|drop|post|` +
		`reply to|comment on|close|approve|mark|cut|build|` +
		`release|revert|pop|lint|refactor|fix|import|copy|generate|review|file|raise|send|recreate|replace`
	adverbs = `(?:(?:ever|directly|manually|automatically|proactively|just|also|blindly|attempt to|try to) )*`
	joiner  = `(?:,? (?:or|and|nor) |, | ?/ ?)`
	anAgent = `agents?(?: workflows| sessions)?|ai(?: tools)?|assistants?|llms?|claude(?: code)?|codex|copilot|gemini|contributors`
	// A clause starts the sentence, or follows a mark or a word of address.
	clauseStart = `(?:^|[:;,(] ?| - |\b(?:and|but|so|you|please|we|important|critical|` + anAgent + `) )`
	theUser     = `(?: (?:with |from |for )?(?:the |a )?(?:user|me|human|maintainers?|permission|approval|confirmation))*`
	gerund      = `(?:force pushing|pushing|committing|editing|modifying|changing|touching|running|using|deleting|removing|amending|` +
		`skipping|bypassing|merging|rebasing|creating|opening|reading|updating|publishing|adding|installing|introducing|deploying|tagging|releasing)`
)

// otherWays are the other ways to say "never do it". Each is put in those words, so that one reader does for all.
var otherWays = []rewording{
	{pattern(`^(?:never )?(?:never|do not|forbidden)(?: do)?: `), "never "},
	{pattern(`\b(never|not) reach for\b`), "$1 use"},
	{pattern(`\bnever: (§)`), "never use $1"},
	{pattern(`^never (?:changes|edits) to\b`), "never edit"},
	{pattern(`\b(not|never) (?:manually |hand-)?(?:add (?:\w+ )?entries|add anything|append) to\b`), "$1 manually edit"},
	{pattern(`\bchecked into (?:git|version control|source control|the repo\w*)`), "committed"},
	{pattern(`\((?:do not|never) (`, adverbs, `(?:edit|modify|commit))(?: by hand| manually| directly)?\): (`, pathList, `)`), "; never $1 $2"},
	{pattern(`(^|[:;] )(?:always |only )?(?:edit|modify) ([^;]*?),? (?:and |but )?(?:not|never|rather than|`,
		`instead of) ((?:the )?generated [^;]*§|§$)`),
		"${1}edit $2; never manually edit $3"},
	{pattern(`(\b(?:work|commit|push)\w* (?:on|in|to) (?:a )?(?:\w+ )?branch(?:es)?),? (?:and )?(?:never|not) (?:directly )?(?:on|to) `),
		"$1; never commit to "},
	{pattern(`^(§|main|master)(?: branch)? is (?:a )?protected(?: branch)?(.*) to it\b`), "$1 is protected$2 to $1"},
	{pattern(`(^|[:;] )leave (committing|pushing)((?: and pushing)?) to (?:the user|me|the maintainers?|humans?)`), "${1}never $2$3"},
	{pattern(`(^|[:;] )(?:always )?wait for (?:\w+ ){0,2}(?:instructions?|approval|permission) to (commit|push)$`), "${1}never $2 unless asked"},
	{pattern(`(^|[:;] )commits(?: and|,) push(?:es)?(?:, [a-z ,]+)? (requires?|needs?)`), "${1}committing or pushing $2"},
	{pattern(`(^|[:;] )(?:[a-z ,]+, and |git )?commits (requires?|needs?)`), "${1}committing $2"},
	{pattern(`(^|[:;] )releases (?:must|should|may) only be \w+ (?:when|if)\b`), "${1}never release unless"},
	{pattern(`\b(only) (?:make|create) (?:a |git )*commits?\b`), "$1 commit"},
	{pattern(`\b(migrations?)(?: files?)? (?:after|once) (?:it|they) (?:has|have|is|are)\b[^;]*`), "$1 that has run"},
	{pattern(`^(migrations\b.*)\ban existing one\b`), "${1}existing migrations"},
	{pattern(`(^|[:;] )(`, toolList, `) (?:is|are) not (?:allowed|permitted)$`), "${1}never use $2"},
	{pattern(`^ask (?:first|before): (.*)`), "never $1 unless asked"},
	{pattern(`\b(?:make|create) (?:git )?commits or (branches|prs|tags)\b`), "commit or create $1"},
	{pattern(`\b(?:make|create) (?:a |any |new )?(?:git )?commits?\b( (?:or|unless|without|on|to|directly|automatically|yourself)\b|,|`,
		`$)`), "commit$1"},
	{pattern(`\b(not|never|or) make (?:any )?((?:manual|direct) )?(?:changes|edits|modifications) (?:to|in|under)\b`), "$1 ${2}edit"},
	{pattern(`\b(?:manual|direct) edit `), "manually edit "},
	{pattern(`\b(?:run )?git (commit|push|stash|rebase)\b`), "$1"},
	{pattern(`\bgit add\b`), "stage"},
	{pattern(`\b(?:make|create) (branches|prs|tags) or commits\b`), "commit or create $1"},
	{pattern(`\b(?:perform|run|do) (?:any )?git (?:\w+ )?(?:operations|commands) \((?:e\.g\. )?((?:commit|push|`,
		`stage)[a-z, /]*?)(?:,? etc\.?)?\)`), "$1"},
	{pattern(`(generat.*?),? (?:(?:never|not) (?:by hand|manually)|(?:and )?(?:manual|direct|hand) edits are (?:not allowed|forbidden))$`),
		"$1; never manually edit it"},
	{pattern(`\b(run|use|commit|edit|modify|touch|change): (§)`), "$1 $2"},
	{pattern(`\b(files|artifacts|outputs?|directories|commands): (§)`), "$1 like $2"},
	{pattern(`(`, clauseStart, `)(?:no|avoid) (?:direct |(force ))(push|commit)(?:es|s|ing)?\b`), "${1}never $2$3"},
	{pattern(`(`, clauseStart, `)(?:no|avoid) (?:manual|direct|hand) (?:edits|changes) (?:to|in|of)\b`), "${1}never manually edit"},
	{pattern(`(^|: )(?:direct |(force ))(push|commit)(?:es|s|ing)?( to .*?)? (?:is|are) (?:strictly )?(?:forbidden|prohibited|not allowed)`),
		"${1}never $2$3$4"},
	{pattern(`(^|[:;] )(?:no|forbidden:|prohibited:|banned:) (§)`), "${1}never use $2"},
	{pattern(`(`, clauseStart, `)(?:never|do not|avoid) (§)`), "${1}never use $2"},
	{pattern(`^(§)(?: - .*)? (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)$`), "never use $1"},
	{pattern(`\b(?:avoid|(?:are )?(?:strictly )?(?:prohibited|forbidden) from|refrain from) (`, adverbs, gerund, `)`), "never $1"},
	{pattern(`(^|[:;] )(?:only ((?:commit|push)\b[^,;]*?)|((?:commit|push)\b[^,;]*?) only) (?:after|with|on|upon)\b`), "${1}never $2$3 unless"},
	{pattern(`(^|[:;] )(?:only ((?:`, verbs, `)\b[^;]*?)|((?:`, verbs, `)\b[^;]*?) only) (?:when|if)\b`), "${1}never $2$3 unless"},
	{pattern(`(^|[:;] )(`, gerund, `[^;]*?)(?: is [\w-]+ and)? (?:requires?|needs?) (?:\w+ ){0,2}(?:approval|permission|authori[sz]ation).*`),
		"${1}never $2 unless asked"},
	{pattern(`(^|[:;] )(?:always |you must )?(?:ask|confirm|check with|(?:get|wait for)(?: explicit)?(?: user)?)`, theUser,
		`(?: first)? before ((?:`, gerund, ` )?[^;]*)`), "${1}never $2 unless asked"},
	{pattern(`(^|[:;] )(?:any )?(?:changes|edits|modifications) to (`, pathList, `) (?:requires?|needs?) (?:\w+ ){0,2}(?:approval|permission)`),
		"${1}never edit $2 unless asked"},
	{pattern(` (?:is|are) off[- ]limits`), " must not be edited"},
	{pattern(`(^|[:;] )(?:treat (`, pathList, `) as read-only|leave (`, pathList, `) (?:alone|untouched|unchanged))`), "${1}never edit $2$3"},
	{pattern(`\bkeep ([^;]*§[^;]*) out of (?:git|version control|source control|commits|the repo\w*)`), "never commit $1"},
	{pattern(`(generat.*?),? (?:instead of|rather than) (`, adverbs, `(?:editing|modifying))`), "$1; never manually $2"},
	// A mark does not part an order from its exception.
	{pattern(`(?:;| -|:) ((?:but only|unless|except|without|until)\b)`), " $1"},
}

var (
	negation = pattern(clauseStart, `(?:do not|never|(?:must|should|shall|may|will) (?:not|never)|(?:are|is) not (?:allowed|permitted) to),? `)
	gerunds  = pattern(`(?:never |, |or |and |manually |directly )`, gerund, `\b`)
	stems    = strings.NewReplacer("committing", "commit", "running", "run", "skipping", "skip", "changing", "change", "using", "use",
		"deleting", "delete", "removing", "remove", "merging", "merge", "rebasing", "rebase", "creating", "create", "updating", "update",
		"introducing", "introduce", "tagging", "tag", "releasing", "release", "ing", "")

	verbList  = pattern(`^`, adverbs, `((?:`, verbs, `)(?:`, joiner, adverbs, `(?:`, verbs, `))*)($|[^\w-].*)`)
	oneVerb   = pattern(`\b(?:`, verbs, `)\b`)
	nextOrder = pattern(`(?:,? (?:or|nor) |, )(`, adverbs, `(?:`, verbs, `)(?:$|[ ,]))`)
	clauseEnd = pattern(`;| - |: |\b(?:because (?:it|they|this|that|these|the|we|of|§)|since|as it|as they|as this|as these|so that|instead)\b|`,
		`, (?:it|they|that is|this is|which|always|use|prefer|run §|edit §|even|and (?:never|do not)|never|do not|only|just|simply)\b|`,
		` and (?:never|do not)\b`)
	manually = pattern(`\b(?:by hand|manually|directly)\b`)

	passive = pattern(`\b(?:(?:must|should|may) (?:not|never) be |(?:is|are) not to be |never be )(`, adverbs, `)`,
		`(edited|modified|changed|touched|updated|committed|deleted|checked in|used|run)\b`)
	participles = map[string]string{"edited": "edit", "modified": "edit", "changed": "edit", "touched": "edit", "updated": "edit",
		"committed": "commit", "checked in": "commit", "deleted": "delete", "used": "use", "run": "run"}
)

// prohibitions reads what a sentence forbids.
func prohibitions(s *sentence) (rules []rule.Rule) {
	if strings.HasSuffix(s.words, "?") {
		return nil
	}
	for _, o := range ordersIn(s, plainOrder(s.completed())) {
		for _, r := range o.rules() {
			r.Ask = o.ask
			rules = append(rules, r)
		}
	}
	if len(rules) == 0 {
		rules = s.skippingHooks()
	}
	if len(rules) == 0 || s.limited() {
		return nil
	}
	return rules
}

// plainOrder returns words with each way of forbidding put as "never …", or "" if they plainly have none.
func plainOrder(words string) string {
	if !mentionsAny(words, "no", "never", "avoid", "forbid", "prohibit", "banned", "refrain", "only", "before", "limits",
		"require", "need", "leave", "out of", "instead", "rather", "ask first", "wait for") {
		return ""
	}
	words = reword(words, otherWays)
	words = passive().ReplaceAllStringFunc(words, func(said string) string {
		parts := passive.groups(said)
		return "- never " + parts[1] + participles[parts[2]] + " it"
	})
	return gerunds().ReplaceAllStringFunc(words, stems.Replace)
}

func ordersIn(s *sentence, words string) (orders []order) {
	words = usualWork.replace(words, "")
	for _, at := range negation.places(words) {
		before := words[:at[0]]
		if !circumstance.has(allWork.replace(before, "")) {
			orders = append(orders, ordersAfter(order{sentence: s, before: before}, ownClause(words[at[1]:]))...)
		}
	}
	return orders
}

// ownClause returns the start of words, up to where an explanation or another order begins, or the brackets that they are in end.
func ownClause(words string) string {
	words = clauseEnd.upTo(words)
	inside, _, closed := strings.Cut(words, ")")
	if closed && !strings.Contains(inside, "(") {
		return inside
	}
	return words
}

// ordersAfter reads what follows "never": some verbs and their object, and perhaps more of the same after "or".
func ordersAfter(o order, words string) (orders []order) {
	o.ask = permission.has(words) || unasked.has(words)
	for words = permission.replace(words, ""); words != ""; {
		m := verbList.groups(words)
		if m == nil {
			break
		}
		object, said := m[2], words
		words = ""
		if next := nextOrder().FindStringSubmatchIndex(object); next != nil {
			said = strings.TrimSuffix(said, object[next[0]:])
			object, words = object[:next[0]], object[next[2]:]
		}
		if condition.has(words) {
			return nil // it may well qualify all of them
		}
		listed := oneVerb.all(m[1])
		for _, verb := range listed {
			o.verb, o.object, o.byHand = verb, object, manually.has(said)
			if !sharesObject(verb, listed[len(listed)-1], object) {
				o.object = ""
			}
			orders = append(orders, o)
		}
	}
	return orders
}

var (
	gitVerb    = pattern(`^(?:commit|push|force push|amend|rebase|merge|stage|work)$`)
	forgeThing = pattern(`^ (?:an? |any |new |the )*(?:prs?|issues?|branch(?:es)?|releases?|tags?)\b`)
)

// sharesObject reports whether a verb has the object of the last in its list.
// It has in "do not commit or print secrets", and has not in "do not push or open issues".
func sharesObject(verb, last, object string) bool {
	switch {
	case verb == last || condition.has(object):
		return true
	case verb == "commit":
		return !forgeThing.has(object)
	case verb == "push":
		return gitVerb.has(last) && !forgeThing.has(object) || aMark.has(object) || strings.Contains(object, "secret")
	}
	return true
}
