package protect

import (
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
)

// This file finds the credentials in variables that a call would print.

// showsEnvironment finds an inherited credential that a call prints. To send one to its service is to use it.
func (c *checker) showsEnvironment(r shell.Read) {
	if r.To != shell.Shown || r.Extent != shell.Contents || c.Environ == nil {
		return
	}
	var lines, names, shown []string
	for _, variable := range c.Environ() {
		lines = append(lines, strings.ReplaceAll(variable, "\n", " ")+"\n")
	}
	for i, line := range lines {
		const notCredentials words.Set = "STARSHIP_SESSION_KEY" // a prompt's own serial number
		name, _, _ := strings.Cut(line, "=")
		credentials := secret.InFile(".env", line)
		if len(credentials) == 0 || notCredentials.Has(name) {
			continue
		}
		names = append(names, name)
		// The agent's shell lists the variables in an order of its own, so `head` or `tail` may pick any of them.
		others := strings.Join(lines[:i], "") + strings.Join(lines[i+1:], "")
		if givesAway(r, line+others, credentials) || givesAway(r, others+line, credentials) {
			shown = append(shown, name)
		}
	}
	for _, name := range shown {
		c.loseSecret(ShowingSecrets, "show the model the credential in $"+name, "$"+name, r.Command, c.environmentAdvice(name, names))
	}
}

// environmentAdvice names a command that lists the environment without the variables that hold credentials.
func (c *checker) environmentAdvice(name string, all []string) string {
	slices.Sort(all)
	for i := range all {
		all[i] = plain.ShellWord(all[i])
	}
	list, test := "env -u "+strings.Join(all, " -u "), `[ -n "$`+name+`" ] && echo set`
	if c.Call.Dialect == launcher.PowerShell {
		list, test = "Get-Item env:* -Exclude "+strings.Join(all, ","), "Test-Path env:"+name
	}
	return "Its value must not enter this conversation. To list every variable that holds no credential, run `" + shell.Show(list) + "`. " +
		"Commands can still use this one, and `" + shell.Show(test) + "` says whether it is set."
}

// echoes finds a line that loads a credential file and then prints what it loaded: `source .env; env`.
func (c *checker) echoes(r shell.Read) {
	if c.Past || !c.isCandidate(r.Real) {
		return
	}
	for i, command := range c.Effects.Commands {
		const printers words.Set = "env printenv echo printf"
		if i <= r.Command || !printers.Has(command.Program) || command.Wrapper || !shows(command) {
			continue
		}
		for line := range strings.Lines(c.textAt(r.Real, "")) {
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
			if len(secret.InFile(r.Real, line)) > 0 && c.printsVariable(i, name) {
				c.loseSecret(ShowingSecrets, "show the model "+name+" from "+c.show(r.Real), r.Real, i, showingAdvice)
			}
		}
	}
}

func (c *checker) printsVariable(i int, name string) bool {
	command := c.Effects.Commands[i]
	if command.Program == "env" || command.Program == "printenv" {
		return len(command.Args) == 0 && (len(command.Filters) == 0 || c.grepsFor(i, name)) || slices.Contains(command.Args, name)
	}
	for statement := range strings.FieldsFuncSeq(c.Call.Command, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		_, printed, _ := strings.Cut(statement, command.Program+" ")
		_, rest, isNamed := strings.Cut(printed, "$"+name)
		isLongerName := rest != "" && (rest[0] == '_' || unicode.IsLetter(rune(rest[0])) || unicode.IsDigit(rune(rest[0])))
		if isNamed && !isLongerName || strings.Contains(printed, "${"+name+"}") {
			return true
		}
	}
	return false
}

// grepsFor reports whether the output of command i goes only through a plain grep for part of a name.
func (c *checker) grepsFor(i int, name string) bool {
	grep := c.commandAt(i + 1)
	if grep.Program != "grep" || len(c.commandAt(i).Filters) != 1 {
		return false
	}
	patterns := slices.DeleteFunc(slices.Clone(grep.Args), func(arg string) bool { return arg == "-i" })
	return len(patterns) == 1 && strings.Contains(strings.ToLower(name), strings.ToLower(patterns[0]))
}
