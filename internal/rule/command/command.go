// Package command says which commands of a call a no-run pattern names.
//
// A pattern is a command line in which * stands for anything. It names what a
// command does, and not only how it is spelled: both are also put in a usual
// form, with the help of the catalogue, and compared in that.
package command

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// Place is where a rule's paths start from. Either folder may be empty.
type Place struct{ Root, Home string }

// Find returns the indexes in e.Commands of the commands that a pattern names.
// For a pipeline, such as "curl * | sh", they are those of its last stage.
func Find(pattern string, e *shell.Effects, place Place) []int {
	found := findStage(parse(pattern, place), e, place, nil)
	stages := strings.Split(pattern, "|")
	if len(stages) == 1 || len(found) > 0 { // the bar may be part of an argument
		return found
	}
	for i, stage := range stages {
		p := parse(stage, place)
		p.anyShell = true
		if i > 0 && len(found) == 0 {
			return nil
		}
		found = findStage(p, e, place, found)
	}
	return found
}

// findStage returns the commands that p names, and that one of the feeders, if there are any, feeds.
func findStage(p pattern, e *shell.Effects, place Place, feeders []int) []int {
	var found []int
	for i, c := range e.Commands {
		if (feeders == nil || slices.ContainsFunc(feeders, c.FedBy)) && p.names(c, place) {
			found = append(found, i)
		}
	}
	return found
}

// Matches reports whether a pattern names one simple command.
func Matches(pattern string, c shell.Command) bool { return parse(pattern, Place{}).names(c, Place{}) }

// pattern is a rule's pattern in each of its forms.
type pattern struct {
	forms []form
	// bare says that it names a program and no more. It is then about that
	// spelling: "docker" does not name podman, nor "gradle" the project's gradlew.
	bare     bool
	script   string // the script of package.json that it runs
	anyShell bool   // "sh" stands for bash and zsh too
}

func parse(text string, place Place) pattern {
	words := strings.Fields(text)
	if len(words) == 0 {
		return pattern{}
	}
	spelled := form{program: programIn(words[0]), args: words[1:]}
	p := pattern{forms: []form{spelled}, bare: spelled.isBare(), script: scriptIn(spelled)}
	if p.bare {
		return p
	}
	p.forms = append(p.forms, spelled.usual().meant().withPaths(func(path string) string {
		if rest, ok := strings.CutPrefix(path, "~/"); ok && place.Home != "" {
			return filepath.ToSlash(place.Home) + "/" + rest
		}
		return cleaned(path)
	}))
	// "npx prisma db push" names "prisma db push" however it is started, but "npx jest" is about npx.
	if inner, ok := spelled.launched(); ok && inner.isSpecific() {
		p.forms = append(p.forms, inner, inner.usual())
	}
	return p
}

// programIn returns the program that a pattern's first word names.
func programIn(word string) string {
	if strings.HasSuffix(word, "/*") {
		return word
	}
	return cmp.Or(shell.Cmdlet(word), path.Base(word))
}

// scriptIn returns the script that "npm run dev" or "pnpm dev" names. Without "run", "test" may mean the manager's own command.
func scriptIn(f form) string {
	args := slices.DeleteFunc(slices.Clone(f.args), func(arg string) bool { return arg == "*" })
	switch {
	case !words.Set("npm pnpm yarn bun").Has(f.program):
	case len(args) == 2 && args[0] == "run":
		return args[1]
	case f.program == "npm" || f.program == "bun":
	case len(args) == 1 && !words.Set("run test").Has(strings.TrimSuffix(args[0], "*")):
		return args[0]
	}
	return ""
}

func (p pattern) names(c shell.Command, place Place) bool {
	if len(p.forms) == 0 {
		return false
	}
	if p.script != "" && c.PackageScript != "" && plain.Wildcard(p.script, c.PackageScript) {
		return true
	}
	if p.anyShell && isShell(p.forms[0].program) && isShell(c.Program) {
		c.Program = p.forms[0].program
	}
	for _, have := range formsOf(c, place, p.bare) {
		if slices.ContainsFunc(p.forms, have.fits) {
			return true
		}
	}
	return false
}

func isShell(program string) bool { return words.Set("sh zsh").Has(catalog.Lookup(program).Language) }

// formsOf returns the ways of spelling a command.
func formsOf(c shell.Command, place Place, asSpelled bool) []form {
	fromRoot := func(name string) string {
		if c.Dir == "" || place.Root == "" || !shell.Known(name) {
			return name
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(c.Dir, name)
		}
		rest, inside := files.Below(place.Root, filepath.Clean(name))
		if !inside {
			return filepath.ToSlash(name)
		}
		return cmp.Or(filepath.ToSlash(rest), ".")
	}
	forms := []form{{program: c.Program, args: c.Args}}
	if inner, ok := forms[0].launched(); ok && (!c.Wrapper || c.Role == catalog.Interpreter || inner.isScript()) {
		forms = append(forms, inner)
	} else if len(c.Args) == 0 && len(c.StdinFiles) > 0 && c.Role == catalog.Interpreter {
		forms = append(forms, form{program: filepath.Base(c.StdinFiles[0])})
	}
	var all []form
	for _, f := range forms {
		all = append(all, form{program: f.program, args: f.args, literal: true})
		if !asSpelled {
			usual := f.usual()
			all = append(all, usual, usual.meant().withPaths(cleaned), usual.meant().withPaths(fromRoot))
		}
	}
	return all
}

// cleaned returns "data" for "./data/", and leaves an address as it is.
func cleaned(name string) string {
	if name == "" || strings.Contains(name, "://") || strings.Contains(name, "*") && !strings.HasPrefix(name, "./") {
		return name
	}
	return path.Clean(name)
}
