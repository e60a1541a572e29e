package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// rivals are the sets of programs of which a project uses one.
var rivals = [][]string{{"npm", "yarn", "pnpm", "bun"}, {"pip", "poetry", "uv", "pipenv", "conda", "pdm"}}

const installers words.Set = "npm yarn pnpm bun pip pip3 poetry uv pipenv conda pdm"

const (
	installer  = `(?:npm|yarn|pnpm|bun|pip3?|poetry|uv|pipenv|conda|pdm)\b`
	withVerb   = installer + `(?: (?:install|run|test)\b(?: <\w+>)?)?`
	installSet = `(` + withVerb + `(?:` + joiner + withVerb + `)*)`
)

var (
	anInstaller = pattern(`(`, installer, `)( install| run| test)?`)
	// "Use pnpm, not npm or yarn" names what is ruled out.
	ruledOut = pattern(`\b(`, installer, `)[^.;]{0,50}?(?:[,(;-] ?| )(?:and |but )?(?:not|never|no|instead of|rather than)(?: use)? `,
		installSet, `(?:$|[,;.)]| -| for| to| in this)`)
	// "Only use pnpm" leaves it to be worked out.
	onlyOne = pattern(`(?:^|[:;] |\byou )(?:always|only|must) use (`, installer,
		`)(?:$|[,;.)]| -| for| as| to| in this)|\b(`, installer, `) (?:only|exclusively)\b`)
	// "Use `make test` instead of `go test`" is left alone: the first may well run the second.
	hedged = pattern(`\b(?:prefer\w*|if|when|unless|except|directly|bare|raw|globally)\b`)
)

// choiceOfTool reads which package manager is to be used.
func choiceOfTool(s sentence, _ *folder) []rule.Rule {
	text := strings.ToLower(s.spelled(s.words))
	if hedged.MatchString(text) {
		return nil
	}
	if m := ruledOut.FindStringSubmatch(text); m != nil {
		var others []string
		for _, other := range anInstaller.FindAllStringSubmatch(m[2], -1) {
			if other[1] != m[1] {
				others = append(others, other[0])
			}
		}
		return one(rule.NoRun, others...)
	}
	m := onlyOne.FindStringSubmatch(text)
	for _, set := range rivals {
		if m != nil && slices.Contains(set, m[1]+m[2]) && !negation.MatchString(text) {
			return one(rule.NoRun, slices.DeleteFunc(slices.Clone(set[:3]), func(name string) bool { return name == m[1]+m[2] })...)
		}
	}
	return nil
}
