package suggest

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// rivalsOf returns the package managers that "only use this one" rules out: those that an agent would reach for by habit.
func rivalsOf(chosen string) []string {
	switch chosen {
	case "npm", "yarn", "pnpm", "bun":
		return slices.DeleteFunc([]string{"npm", "yarn", "pnpm"}, func(name string) bool { return name == chosen })
	case "uv", "poetry", "pipenv", "pdm":
		return []string{"pip"}
	}
	return nil
}

const installers words.Set = "npm yarn pnpm bun pip pip3 poetry uv pipenv conda pdm npx"

const (
	installer = `(?:npm|yarn|pnpm|bun|pip3?|poetry|uv|pipenv|conda|pdm|npx)\b`
	// A tool is a piece of code, or a package manager by name.
	tool     = `(?:(?:bare |raw |plain )?(?:§|` + installer + `(?: install| run| test)?))`
	toolList = tool + `(?:` + joiner + tool + `)*`
	anyUse   = ` (?:for|to) (?:[\w.-]+ ){0,3}?(?:install|packag|depend|manag|anything|everything|all\b|this (?:repo|project))`
)

var aCommand = pattern(`^(?:the |any |a |bare |raw |plain )*(?:commands? )?(§|[a-z]+(?: install)?)`,
	`(?: commands?| scripts?| flags?| options?| cli| as (?:a |the )?package managers?| locally| here| to .*|`, anyUse, `.*)?$`)

var narrowed = pattern(`^§ (?:in|on|for|from|with|against|across|inside|outside)\b`)

// running reads "never run `terraform apply`".
func running(o order) []rule.Rule {
	things, instances := o.items()
	if len(things) > 0 && !aCommand.has(things[len(things)-1]) && narrowed.has(things[len(things)-1]) {
		return nil // what narrows the last of a list may narrow them all
	}
	var named []string
	if pronoun.has(o.object) && (o.object != "" || o.inCode) {
		named = o.commandSpokenOf()
	}
	for _, item := range append(things, instances...) {
		m := aCommand.groups(item)
		if strings.HasPrefix(item, "bare §") && strings.Contains(o.spelled(item), " -") {
			continue // a rule would also stop it with the arguments that make it safe
		}
		if m != nil && (aMark.has(m[1]) || installers.Has(strings.TrimSuffix(m[1], " install")) || m[1] == "sudo") { // any other word is a noun
			named = append(named, o.spelled(m[1]))
		}
	}
	for i, piece := range named {
		if strings.HasPrefix(piece, "--") && !o.inCode {
			named[i] = o.withProgram(piece)
		}
	}
	return o.forbidCommands(named, o.verb == "run" || o.verb == "execute", o.byHand)
}

var aboutCode = pattern(`^§(?:$|[ :])`)

// commandSpokenOf returns what "it" stands for in "`make release` publishes. Never run it".
func (o order) commandSpokenOf() []string {
	said := o.before
	if label.has(said) && o.previous != nil {
		said = o.previous.words
	}
	if listed := listedThing().FindString(said); listed != "" {
		return o.codeIn(listed)
	}
	if aboutCode.has(said) && len(o.codeIn(said)) == 1 {
		return o.codeIn(said)
	}
	return nil
}

// withProgram puts before a flag the one program that the instruction file gives it to, or else the one that its passage speaks of.
func (s *sentence) withProgram(flag string) string {
	given := slices.DeleteFunc(slices.Clone(s.firstCode()), func(code string) bool { return !strings.Contains(code+" ", " "+flag+" ") })
	for _, lines := range [][]string{s.codeIn(s.around()), given} {
		var programs []string
		for _, line := range lines {
			program, _, _ := strings.Cut(line, " ")
			if catalog.Knows(path.Base(program)) && s.isCommand(line, false) && !slices.Contains(programs, program) {
				programs = append(programs, program)
			}
		}
		if len(programs) == 1 {
			return programs[0] + " " + flag
		}
	}
	return ""
}

var (
	// "Use pnpm, not npm or yarn" names what is ruled out.
	ruledOut = pattern(`(?:^|[:(,] ?|\b(?:use|uses|run|through|via|with|ensure|is|always|`,
		`only) )(`, tool, `)([^;§]{0,50}?(?:\(.*?\))?)(?:[,(;:-] ?| )(?:and |but )?(?:not|never|no|instead of|rather than) (?:[\w-]+-specific |the )?(`,
		toolList, `)(?: commands?)?(?: directly)?(?:$|[,;:.)]| -| \(| in this| to |`, anyUse, `)`)
	// "Only use pnpm" leaves it to be worked out.
	onlyOne = pattern(`(?:^|[:;] |\byou )(?:always|only|must) use (`, installer, `)(?:$|[,;.)]| -| as| in this|`, anyUse, `)|`,
		`(?:^|[:;] )use (`, installer, `)(?: as (?:the|your) package manager| for (?:all |python |js |[a-z]+-style )*`,
		`(?:package|dependency) (?:management|operations))|`,
		`\b(`, installer, `) (?:(?:only|exclusively)(?:$|[,;.)]| [-(]| for)|is the only (?:\w+ )?package manager)`)
	hedged = pattern(`\b(?:prefer\w*|if|when|unless|except|globally|consider|may|can|there)\b`)
	aTool  = pattern(tool)
	plain  = pattern(`^(?:bare|raw|plain) `)
)

// choiceOfTool reads which of two commands, or which package manager, is to be used.
func choiceOfTool(s *sentence) (rules []rule.Rule) {
	if s.inCode || !mentionsAny(s.words, "no", "never", "instead", "rather", "only", "always", "must", "exclusively", "manage") || hedged.has(s.words) {
		return nil
	}
	if m := ruledOut.groups(s.words); m != nil && s.recommendsFirst(m[1]) {
		rules = s.forbidCommands(s.ruledOutBy(m[1], m[2], m[3]), s.isCommand(s.spelled(m[1]), false), true)
	} else if m := onlyOne.groups(s.spelled(s.words)); m != nil && !negation.has(s.words) {
		rules = s.forbidCommands(rivalsOf(m[1]+m[2]+m[3]), true, false)
	}
	if len(rules) == 0 || s.limited() {
		return nil
	}
	return rules
}

var toInstall = pattern(`^ (?:add|to install|to add)\b`)

// ruledOutBy returns the commands that are ruled out in "use CHOSEN for a PURPOSE, not OTHERS".
func (s *sentence) ruledOutBy(chosen, purpose, others string) (commands []string) {
	program, _, _ := strings.Cut(s.spelled(chosen), " ")
	for _, other := range aTool.all(others) {
		other = s.spelled(plain.replace(other, ""))
		switch {
		case strings.HasPrefix(other, program+" -"): // which options to use is advice for the job at hand
		case installers.Has(other) && toInstall.has(purpose):
			commands = append(commands, other+" install")
		default:
			commands = append(commands, other)
		}
	}
	return commands
}

// recommendsFirst reports whether the first of two tools is a command to use. In "do not use npm instead of pnpm" it is not.
func (s *sentence) recommendsFirst(tool string) bool {
	before, _, _ := strings.Cut(s.words, tool)
	clause := before[strings.LastIndex(before, ";")+1:]
	return s.isCommand(s.spelled(tool), strings.Contains(s.spelled(tool), " ")) && !s.forbidden() && !negation.has(clause)
}

var blanks = pattern(`<[^>]*>|\[[^]]*\]|\s\.\.\.$|…`)

// forbidCommands makes a rule of those pieces of code that are commands. said is set if the sentence says that they are run.
//
// A rule applies inside tasks and wrappers too. So it leaves out a command that the one recommended beside it
// would run, and, if it is only not to be run directly, one that the project's tasks run.
func (s *sentence) forbidCommands(pieces []string, said, directly bool) []rule.Rule {
	var commands []string
	for _, piece := range pieces {
		command := strings.TrimSuffix(strings.TrimSpace(blanks.replace(piece, "*")), " *")
		program, _, _ := strings.Cut(command, " ")
		if !s.isCommand(command, said) || directly && !installers.Has(program) && s.project.tasksMention(command) {
			continue
		}
		recommended := slices.DeleteFunc(s.codeIn(s.recommends()), func(code string) bool { return slices.Contains(pieces, code) })
		if !slices.ContainsFunc(recommended, func(other string) bool { return s.project.stops(command, other) }) {
			commands = append(commands, command)
		}
	}
	return one(rule.NoRun, commands...)
}

var (
	recommendation = pattern(`\b(?:use|run|prefer|through|via|with)\b[^;.]*`)
	refusal        = pattern(`\b(?:not|never|no|instead of|rather than)\b[^;.:]*?(?:[;.:)]| - |, (?:always )?(use|run)|$)`)
)

// recommends returns the words around s that say what to run.
func (s *sentence) recommends() string {
	return strings.Join(recommendation.all(refusal.replace(s.around(), "; $1")), " ")
}

var commandLine = pattern(`^(?:[A-Z_]+=\S+ )*(?:\./\w|\.venv/|[a-z])[\w./-]*(?: [^|;(){}$]*)?$`)

var aScript = pattern(`\.sh$|^(?:\./|bin/|scripts?/).*[^/]$`)

// keywords are programs whose names, in an instruction file, are nearly always words of a language.
const keywords words.Set = "as const new async use var echo printf print eval exec export import type " +
	"test time set let local read return source for if while select from " +
	"sleep env date true false exit goto install link sync head sort split file find open window alert"

// isCommand tells a command from a piece of a program. said is set if the sentence says that it is run.
func (d *document) isCommand(text string, said bool) bool {
	program, args, _ := strings.Cut(text, " ")
	switch {
	case !commandLine.has(text) || keywords.Has(program):
		return false
	case installers.Has(program) || program == "sudo":
		return true
	case catalog.Knows(program) || d.programs[program]:
		return said || args != ""
	case aScript.has(program):
		return true
	}
	return said && args != ""
}
