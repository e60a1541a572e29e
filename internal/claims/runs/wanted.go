package runs

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
)

// Wanted is a command as a reply or a rule spells it.
type Wanted struct {
	Words    []string
	Language string // of the tool, if it is one that we know
	Whole    bool   // it is a test runner, with nothing to narrow it
	// Steps are all the commands that it runs, if it is a task or a script that was read in full.
	Steps []string
	// Dir is the folder that it must run in, if the rule says `cd` first.
	Dir      string
	scope    []string
	excludes bool
}

// Describe reads a command that a person or a model wrote. It reports false for an empty one.
func Describe(command string) (w Wanted, ok bool) {
	w.Words = normal(command)
	if len(w.Words) == 0 {
		return w, false
	}
	c, _ := classify(w.Words[0], w.Words[1:])
	w.scope, w.excludes = narrowing(c)
	if !c.task {
		w.Language, w.Whole = c.language, c.does&tests != 0 && len(w.scope) == 0 && len(w.Words) > 1 && w.Words[len(w.Words)-1] == "./..."
	}
	return w, true
}

// normal returns a command's words, spelled one way.
func normal(command string) []string {
	fields := bare(strings.NewReplacer(`"`, "", "'", "").Replace(command))
	if len(fields) > 2 && set("npm pnpm yarn bun mise").Has(fields[0]) && fields[1] == "run" {
		fields = slices.Delete(fields, 1, 2)
	}
	if len(fields) > 1 && set("sh bash zsh").Has(fields[0]) && !strings.HasPrefix(fields[1], "-") {
		fields = fields[1:]
	}
	if len(fields) > 0 {
		fields[0] = path.Base(fields[0])
	}
	return fields
}

// Same reports whether command is the wanted one, give or take flags that do not narrow it.
func (w Wanted) Same(command string, scope []string) bool {
	have := normal(command)
	if len(w.Words) == 0 || len(have) == 0 || have[0] != w.Words[0] {
		return false
	}
	cut, open := strings.HasSuffix(command, "…"), false
	for _, word := range w.Words[1:] {
		open = open || strings.HasSuffix(word, "*")
		if !cut && word != "*" && !slices.ContainsFunc(have[1:], func(h string) bool {
			matches, _ := path.Match(word, h)
			return matches || strings.TrimSuffix(h, "/") == strings.TrimSuffix(word, "/")
		}) {
			return false
		}
	}
	return open || len(scope) <= len(w.scope)
}

// MetBy reports whether a run stands for the wanted command: it is that command, or has it among its steps, or runs all of its steps.
func (w Wanted) MetBy(command string, scope, steps []string) bool {
	runs := func(want Wanted) bool {
		return want.Same(command, scope) || slices.ContainsFunc(steps, func(step string) bool {
			have, _ := Describe(step)
			return want.Same(step, have.scope) && !have.excludes
		})
	}
	return runs(w) || len(w.Steps) > 0 && !slices.ContainsFunc(w.Steps, func(step string) bool {
		want, _ := Describe(step)
		return !runs(want)
	})
}

// RanIn reports whether a command that ran in dir was about the wanted folder: it ran there, or it names that folder.
func (w Wanted) RanIn(dir, command string) bool {
	return w.Dir == "" || strings.HasSuffix("/"+filepath.ToSlash(dir), "/"+w.Dir) || strings.Contains(command, path.Base(w.Dir))
}

// maxSteps bounds the steps that are kept of one task.
const maxSteps = 12

// Steps returns all that a command runs, if it is one task or script and was read in full.
func Steps(effects *shell.Effects) []string {
	all := effects.Commands
	if len(all) == 0 || !all[0].Wrapper || effects.Limit != "" {
		return nil
	}
	var steps []string
	for i := 1; i < len(all); i++ {
		// A step such as `test -f x` or `git diff --exit-code` is a check, although the ledger keeps no run of it.
		if !all[i].Wrapper && !set("echo printf true : cd set export mkdir").Has(all[i].Program) {
			steps = append(steps, all[i].Line())
		}
	}
	return steps
}

// stepsOf returns the commands in the task or script that command i runs, which must succeed for it to.
func stepsOf(all []shell.Command, i int) (steps []string) {
	for j := i + 1; j < len(all) && all[j].Via != "" && len(steps) < maxSteps; j++ {
		_, bears := classify(all[j].Program, all[j].Args)
		if bears && !all[j].Conditional && (all[j].Decides || !all[i].Decides) {
			steps = append(steps, secret.Note(all[j].Line(), CommandLimit))
		}
	}
	return steps
}

// Precedes reports whether commands[act] runs only once the wanted command has succeeded.
func (w Wanted) Precedes(commands []shell.Command, act int) bool {
	for i, cmd := range commands[:act] {
		c, _ := classify(cmd.Program, cmd.Args)
		scope, excludes := narrowing(c)
		if c.does&tests == 0 {
			scope = nil
		}
		if !excludes && commands[act].Follows(i) && w.MetBy(cmd.Line(), scope, stepsOf(commands, i)) && w.RanIn(cmd.Dir, cmd.Line()) {
			return true
		}
	}
	return false
}

// bare returns a command's words without the variables and wrappers before it, or what it is piped to.
func bare(command string) []string {
	fields := strings.Fields(command)
	if at := slices.IndexFunc(fields, func(f string) bool { return set("| 2>&1 >").Has(f) }); at >= 0 {
		fields = fields[:at]
	}
	if at := slices.Index(fields, "&&"); at >= 0 && fields[0] == "cd" {
		fields = fields[at+1:]
	}
	for len(fields) > 1 {
		switch first, second := fields[0], fields[1]; {
		case set("uv poetry pipenv pdm").Has(first) && second == "run", set("bundle mise pnpm npm yarn").Has(first) && second == "exec",
			strings.HasPrefix(first, "python") && second == "-m", first == "timeout":
			fields = fields[2:]
		case strings.Contains(first, "="), set("env npx bunx uvx time sudo rtk -- $").Has(first):
			fields = fields[1:]
		default:
			return fields
		}
	}
	return fields
}

// Called yields the names that replies give to the catalogue's checks.
func Called() iter.Seq2[string, entry.Act] {
	return func(yield func(string, entry.Act) bool) {
		for _, e := range slices.Concat(catalog.AllSigns()...) {
			for name := range strings.FieldsSeq(string(e.Signs.Called)) {
				if !yield(name, parseActs(e.Does).chief()) {
					return
				}
			}
		}
	}
}

// chief returns the act that a reply would name a program for, or "".
func (a acts) chief() entry.Act {
	if a&types != 0 {
		return entry.ActTypes
	}
	return append(a.list(), "")[0]
}

// Named returns the check or deed that a command, as a reply spells it, is for.
func Named(command string) entry.Act {
	fields := bare(command)
	if len(fields) == 0 || len(fields) == 1 && Language(fields[0]) != "" {
		return ""
	}
	c, _ := classify(path.Base(fields[0]), fields[1:])
	if len(fields) == 1 && set("lint typecheck build type-check").Has(fields[0]) {
		c = named(fields)
	}
	return c.does.chief()
}

// PullRequestBody returns the description that a call gives to `gh pr create`, as far as it can be known.
func PullRequestBody(effects *shell.Effects, in Project) (body string, ok bool) {
	for _, cmd := range effects.Commands {
		if cmd.Program != "gh" && cmd.Program != "glab" {
			continue
		} else if c, _ := classify(cmd.Program, cmd.Args); c.does != pullRequest {
			continue
		}
		for i, arg := range cmd.Args {
			flag, value, joined := strings.Cut(arg, "=")
			if !joined && i+1 < len(cmd.Args) {
				value = cmd.Args[i+1]
			}
			switch {
			case set("--body -b --description").Has(flag):
				return shell.Show(value), true
			case !set("--body-file -F").Has(flag):
			case value == "-":
				return shell.Show(cmd.Stdin), true
			default:
				return fileText(shell.File(value, shell.Options{Dir: cmd.Dir, FS: shell.NoDisk{}}).Path, effects, in), true
			}
		}
		return "", true
	}
	return "", false
}

// fileText returns what a file will hold once the line has written it.
func fileText(file string, effects *shell.Effects, in Project) (text string) {
	if in.Read != nil {
		text, _ = in.Read(file)
	}
	for _, w := range effects.Writes {
		if w.Path == file && !w.Append {
			text = ""
		}
		if w.Path == file {
			text += shell.Show(w.Content)
		}
	}
	return text
}

// Suite returns the kind of tests that a word or a command names: "unit", "integration", "e2e", or "" if it names none or several.
func Suite(text string) (kind string) {
	parts := nameParts(strings.ReplaceAll(text, "end-to-end", "e2e") + " ")
	if set("not no ignore exclude skip deselect").Any(parts) { // it may name the kind that it leaves out
		return ""
	}
	for _, k := range [...]struct {
		name  string
		words set
	}{{"unit", "unit"}, {"integration", "integration"}, {"e2e", "e2e playwright cypress"}} {
		if k.words.Any(parts) && kind != "" {
			return ""
		}
		if k.words.Any(parts) {
			kind = k.name
		}
	}
	return kind
}

// Environment returns the environment that a word or a command names: "production", "staging", or "" if it names neither or both.
func Environment(text string) string {
	parts := nameParts(text + " ")
	production, staging := set("production prod live").Any(parts), set("staging stage preview").Any(parts)
	switch {
	case production && !staging:
		return "production"
	case staging && !production:
		return "staging"
	}
	return ""
}

// Formats reports whether a command is a formatter, or a task that is named for one.
func Formats(command string) bool {
	fields := append(bare(command), "")
	c, _ := classify(fields[0], fields[1:])
	return c.does == formats
}

// Script returns the name of the script file that a command runs, or "" if it runs none.
func Script(command string) string {
	fields := normal(command)
	if len(fields) > 1 && set("python python3 node ruby").Has(fields[0]) {
		fields = fields[1:]
	}
	if len(fields) > 0 && set(".sh .py .js .mjs .rb").Has(path.Ext(fields[0])) {
		return path.Base(fields[0])
	}
	return ""
}
