package suggest

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// This file reads which commands are not to be run.

const (
	installers words.Set = "npm yarn pnpm bun pip pip3 poetry uv pipenv conda pdm npx"
	// aroundCommands may stand beside a command without narrowing it.
	aroundCommands = adverbs + " a an the any all bare raw plain command script flag option cli tool locally call run invoke " +
		"invocation interactive binary executable system global"
	commandNouns words.Set = "command operation script flag cli"
	// usualPurposes say only what a tool is for.
	usualPurposes = aroundCommands + " " + joiners + " to for as install add manage management package dependency manager anything everything " +
		"operation test build lint format formatting execute python js node node.js task etc"
	hedges words.Set = "prefer preferably preferred consider may can could might optional optionally ideally usually generally recommended " +
		"feasible possible practical useful handy helpful"
)

// running reads "never run `terraform apply`".
func running(b ban) []rule.Rule {
	named := b.commandsIn(b.object)
	if b.pointsBack() && (len(b.object) > 0 || b.inCode || b.mark == "(" || b.start.hasCode()) {
		named = b.commandSpokenOf()
	}
	if b.verb.is("run execute") {
		named = b.withTasks(named)
	}
	said := b.verb.is("run execute") || b.inCode || b.object.has(commandNouns) || b.recommendsCommand()
	return b.forbid(named, said, b.byHand && b.words.has("directly") || b.object.has("bare raw plain") || b.tail.has("alone"))
}

// byMeans reads the command in "never reset the database with `db-tool reset`" and "do not deploy (`make ship`)".
func byMeans(b ban) []rule.Rule {
	thing, means := b.object.cut("with using via through")
	const pairing = "replace substitute confuse mix combine compare pair chain wrap prefix pipe follow conflict interfere compete race"
	switch {
	case b.verb.is(pairing + " " + runs):
		return nil
	case len(means) > 0:
		means = means[1:]
	case !b.verb.is("build deploy install reset clear drop publish format kill restart stop wipe push commit stage discard revert release bypass"):
		return nil
	case len(thing.code()) == 1 && thing.last().code:
		thing, means = thing[:len(thing)-1], thing[len(thing)-1:]
	default:
		means = thing.last().aside.skip("via with like")
	}
	if thing.hasCode() && thing.String() != "it" || thing.has(insideOf+" that which") || !b.isName(means.at(0)) {
		return nil
	}
	commands := slices.DeleteFunc(b.commandsIn(means), func(line string) bool { return !b.knowsProgram(line) })
	return b.forbid(commands, false, b.byHand)
}

// commandsIn returns the commands in a list of things, unless what follows the last narrows them.
func (c *clause) commandsIn(list phrase) (named []string) {
	things, examples := list.cut("like")
	for _, thing := range things.split(joiners) {
		thing = thing.skip(aroundCommands)
		name, rest := thing.at(0), thing.from(1).without(aroundCommands)
		switch {
		case name.is("force-push") && len(rest) == 0:
			named = append(named, "git push --force")
		case !c.isName(name) && thing.hasCode() && thing.has(insideOf+" for with"): // the rest of the list goes on from that word
			return named
		case !c.isName(name):
			if (list.has(commandNouns) || c.words.has("run")) && !things.hasCode() && len(named) == 0 { // "destructive commands (`a`, `b`)"
				named = append(named, c.commandsIn(thing.last().aside.skip("like").upTo("; -"))...)
			}
		case !name.code && rest.starts("install run test") && len(rest) == 1:
			named = append(named, name.text+" "+rest[0].text)
		case rest.only(usualPurposes), installers.Has(name.text) && rest.has("package dependency") && !rest.has("in"):
			named = append(named, c.withProgram(name.text))
		case rest.starts(insideOf+" for with against across") || rest.starts("inline", insideOf): // what narrows the last of a list may narrow them all
			return nil
		}
	}
	if len(examples) > 0 && !things.hasCode() {
		named = append(named, c.commandsIn(examples[1:].skip(","))...)
	}
	return named
}

// isName reports whether a word may be the name of a command: it is code, or a program whose name is no word of English.
func (c *clause) isName(w word) bool {
	return w.code || w.is(installers+" sudo tsc pytest jest vitest xcodebuild eslint prettier gradle mvn docker python python3")
}

// commandSpokenOf returns what "it" stands for in "`make release` publishes. Never run it".
func (b ban) commandSpokenOf() []string {
	said := []phrase{b.start}
	for c := range b.earlier() {
		said = append(said, c.words)
	}
	for _, p := range said {
		switch {
		case p.at(0).code && len(p.code()) == 1, b.mark == "(" && len(p.code()) == 1 && p.last().code && !p.has("use run"):
			return p.code()
		case p.hasCode():
			return nil
		}
	}
	return nil
}

// gitOptions are known by their names alone.
var gitOptions = map[string]string{
	"--amend": "git commit --amend", "--force-with-lease": "git push --force-with-lease", "--hard": "git reset --hard",
	"--no-gpg-sign": "git commit --no-gpg-sign", "--tags": "git push --tags",
}

// withProgram puts before a flag the one program that its passage speaks of, or else the one that the file gives it to.
func (s *sentence) withProgram(flag string) string {
	verb, _, hasOption := strings.Cut(flag, " -")
	if hasOption && gitVerbs.Has(verb) {
		return "git " + flag
	}
	if !strings.HasPrefix(flag, "--") {
		return flag
	}
	if known := gitOptions[flag]; known != "" {
		return known
	}
	var given []string
	for _, shown := range s.commandsShown() {
		if strings.Contains(shown.line+" ", " "+flag+" ") {
			given = append(given, shown.line)
		}
	}
	for _, lines := range [][]string{s.around().code(), given} {
		var programs []string
		for _, line := range lines {
			program, _, _ := strings.Cut(line, " ")
			if catalog.Knows(path.Base(program)) && s.isCommand(line, false) && !slices.Contains(programs, program) {
				programs = append(programs, program)
			}
		}
		if len(programs) == 1 && !s.inCode {
			return programs[0] + " " + flag
		}
	}
	return ""
}

// otherWayToSend finds the tools that commit or push in git's place.
var otherWayToSend = pattern(`^(?:gt|jj|sl|but) |[ :/](?:commit|push|committer|cz)\b`)

var download = pattern(`^curl\b[^|]*\| *(?:sudo )?(?:ba)?sh$`)

var blanks = pattern(`<[^>]*>|\[[^]]*\]|\s\.\.\.$|…`)

// forbid makes rules of those pieces of code that are commands. said is set if the sentence says that they are run.
//
// no-run applies inside tasks and wrappers too. So a command gets no-direct-run if it is only not to be run directly,
// or if what is recommended in its place would run it.
func (c *clause) forbid(pieces []string, said, directly bool) (rules []rule.Rule) {
	kind := rule.NoRun
	var commands, wrappers []string
	recommended := slices.DeleteFunc(c.recommended(), func(code string) bool { return slices.Contains(pieces, code) })
	for _, piece := range pieces {
		command := strings.TrimSuffix(strings.TrimSpace(blanks().ReplaceAllString(piece, "*")), " *")
		if download.has(piece) {
			commands = append(commands, "curl * | sh")
		}
		if !c.isCommand(command, said) {
			continue
		}
		program, _, _ := strings.Cut(command, " ")
		use := c.project.useOf(command, append(c.wrapping(command), recommended...))
		if use.same || c.words.has("bare plain") && c.showsLonger(command) {
			continue
		}
		if own := ownRule(command); own != nil {
			if c.words.has("bare plain") || slices.ContainsFunc(recommended, otherWayToSend.has) { // it is to be done in another way
				continue
			}
			rules = append(rules, own...)
			continue
		}
		habit := installers.Has(program) || program == "git"
		if use.wrappers != nil || use.inTask || directly && !habit || installers.Has(command) && c.project.tasksMention(command) {
			kind = rule.NoDirectRun
		}
		commands, wrappers = append(commands, command), append(wrappers, use.wrappers...)
	}
	rules = append(one(kind, commands...), rules...)
	if len(wrappers) > 0 {
		slices.Sort(wrappers) // so that "uv" stands for "uv run" too
		rules[0].Except = slices.CompactFunc(wrappers, func(later, first string) bool { return strings.HasPrefix(later+" ", first+" ") })
	}
	return rules
}

// wrapping returns the commands in the file that run a program through an environment, as `uv run pytest` does.
func (d *document) wrapping(program string) (lines []string) {
	for _, shown := range d.commandsShown() {
		wrapper := environments().FindString(shown.line)
		if wrapper != "" && strings.HasPrefix(shown.line+" ", wrapper+" "+program+" ") {
			lines = append(lines, shown.line)
		}
	}
	return lines
}

// showsLonger reports whether a command stands beside s with more arguments, which a rule against it would stop too.
func (s *sentence) showsLonger(command string) bool {
	return slices.ContainsFunc(s.around().code(), func(code string) bool { return strings.HasPrefix(code, command+" ") })
}

// ownRule returns the rule for a command that has a kind of its own, which also knows the other ways to do the same.
func ownRule(command string) []rule.Rule {
	branch, toOrigin := strings.CutPrefix(command, "git push origin ")
	switch {
	case command == "git commit":
		return []rule.Rule{{Kind: rule.NoCommit}}
	case command == "git push":
		return []rule.Rule{{Kind: rule.NoPush}}
	case toOrigin && branchName.has(branch):
		return one(rule.NoPush, branch)
	}
	return nil
}

// recommendsCommand reports whether a command is offered in place of what c forbids, which is then one too.
func (c *clause) recommendsCommand() bool {
	offered := c.recommended()
	if c.before != nil && c.mark != "." {
		offered = append(offered, c.before.words.code()...)
	}
	return slices.ContainsFunc(offered, func(code string) bool { return c.isCommand(blanks().ReplaceAllString(code, "x"), false) })
}

// knowsProgram reports whether a line starts with what is surely a program.
func (d *document) knowsProgram(line string) bool {
	program, _, _ := strings.Cut(line, " ")
	return catalog.Knows(program) || d.programs[program] || aScript.has(program) || installers.Has(program)
}

// recommended returns the code around c that it is said to use.
func (c *clause) recommended() (pieces []string) {
	recommends := false
	for _, w := range c.around() {
		switch {
		case w.is("never not no instead-of avoid"):
			recommends = false
		case w.is("use run prefer through via with go"):
			recommends = true
		case w.code && recommends:
			pieces = append(pieces, w.text)
		}
	}
	return pieces
}

var (
	commandLine = pattern(`^(?:[A-Z_]+=\S+ )*(?:\./\w|\.venv/|[a-z])[\w./-]*(?: [^|;(){}$]*)?$`)
	cmdlet      = pattern(`^[A-Z][a-z]+-[A-Z][A-Za-z]+$`)
	callOfTool  = pattern(`^\w+ [a-z]+=`) // people write an MCP tool's input in this way
	aScript     = pattern(`\.sh$|^(?:\./|bin/|scripts?/|vendor/bin/).*[^/]$`)
)

// keywords are programs whose names, in an instruction file, are nearly always words of a language.
const keywords words.Set = "as const new async use var echo printf print eval exec export import type " +
	"test time set let local read return source for if while select from " +
	"sleep env date true false exit goto install link sync head sort split file find open window alert " +
	"fmt lint build check format pub fn impl def class function await unsafe static public private raise throw assert except extern interface " +
	"enum struct unittest"

// isCommand tells a command from a piece of a program. said is set if the sentence says that it is run.
func (d *document) isCommand(text string, said bool) bool {
	program, args, _ := strings.Cut(text, " ")
	switch {
	case toolName.has(text):
		return true
	case cmdlet.has(program):
		return said
	case !commandLine.has(text) || keywords.Has(program), callOfTool.has(text) && !catalog.Knows(program):
		return false
	case installers.Has(program) || program == "sudo":
		return true
	case strings.HasSuffix(program, "/"):
		return false
	case aScript.has(program):
		return true
	case d.knowsProgram(program):
		return said || args != ""
	}
	return said && (args != "" || strings.Count(program, "-") == 1 && !strings.ContainsAny(program, "./"))
}
