package runs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
)

// Bounds on what one call adds to its line.
const (
	maxRuns      = 16
	MaxScope     = 6
	maxEdits     = 20
	CommandLimit = 160 // bytes of Run.Command
)

// executing holds the words by which the name of a tool says that it can run anything.
const executing set = "exec execute run shell bash sh terminal command cmd eval script process task"

// Project is where a call is made.
type Project struct {
	// Rel spells an absolute path as lines do.
	Rel func(path string) string
	// Read returns a file as it is before the call. It is nil where that cannot be known.
	Read func(path string) (string, bool)
}

// Plan returns what a call will run and edit.
func Plan(call *launcher.Call, effects *shell.Effects, in Project) (p entry.Planned) {
	switch call.Class {
	case launcher.Shell:
		var commands []int
		p.Runs, commands = shellRuns(effects.Commands, in)
		p.Edits = shellEdits(effects, commands, in)
	case launcher.Write:
		p.Edits = toolEdits(call.Edits, in)
	case launcher.Other:
		name := call.Tool[strings.LastIndex(call.Tool, "__")+1:]
		c := named([]string{name})
		if set("diagnostics problems errors lints lsp").Any(nameParts(name)) {
			c.may |= static
		}
		if executing.Any(nameParts(name)) {
			c.may |= checks | deeds | ci
		}
		if set("ci workflow actions pipeline status checks").Any(nameParts(name)) {
			c.may |= ci
		}
		p.Runs = append(p.Runs, entry.Run{Command: secret.Note(call.Tool, CommandLimit), Acts: (c.does | c.may).list(), Via: entry.ViaGuess})
	case launcher.Inert:
	}
	return p
}

// shellRuns returns the runs, and for each the index of its command.
func shellRuns(all []shell.Command, in Project) (runs []entry.Run, commands []int) {
	for i := range all {
		cmd := &all[i]
		if cmd.Via != "" || cmd.Parent >= 0 && all[cmd.Parent].Program == "rtk" {
			continue
		}
		c, ok := classifyCommand(cmd)
		if wraps(all, i) && (c.may != build || !set("go cargo dotnet swift").Has(cmd.Program)) { // `go run` builds what it runs
			continue
		}
		if !ok {
			if log := shownLog(cmd); log != "" && len(runs) < maxRuns {
				runs, commands = append(runs, entry.Run{Command: cmd.Program, Via: entry.ViaView, Log: in.stored(log)}), append(commands, i)
			}
			continue
		}
		c.may |= inside(all, i)
		for _, run := range describe(all, i, c, in) {
			for earlier, at := range commands {
				if at != i && cmd.Follows(at) && runs[earlier].Filter == "" {
					run.Needs = append(run.Needs, earlier)
				}
			}
			// The last places are kept for commands that are known to matter.
			if len(runs) < maxRuns-4 || len(runs) < maxRuns && len(run.Acts) > 0 {
				runs, commands = append(runs, run), append(commands, i)
			}
		}
	}
	return runs, commands
}

// wraps reports whether command i runs another that the line spells out.
func wraps(all []shell.Command, i int) bool {
	return all[i].Program != "rtk" && slices.ContainsFunc(all[i+1:], func(c shell.Command) bool { return c.Parent == i && c.Via == "" })
}

// inside returns the acts of the commands in the script or task that command i runs.
func inside(all []shell.Command, i int) (found acts) {
	for j := i + 1; j < len(all) && all[j].Via != ""; j++ {
		c, _ := classify(all[j].Program, all[j].Args)
		found |= c.does | c.may
	}
	return found
}

// describe returns a run for what the command does, and another for what it only may do.
func describe(all []shell.Command, i int, c class, in Project) (runs []entry.Run) {
	cmd := &all[i]
	run := entry.Run{Command: secret.Note(cmd.Line(), CommandLimit), Language: c.language, Filter: filterOf(all, i), Echo: echoOf(all, i)}
	run.Stashed, run.Steps = stashed(all[:i]) || switches(all[:i]) && switches(all[i:]), stepsOf(all, i)
	if (cmd.Parent >= 0 || len(cmd.Env) > 0) && (c.does|c.may)&checks != 0 {
		run.Typed = typed(all, i)
	}
	if dir := in.stored(workDir(cmd)); dir != "." {
		run.Dir = dir
	}
	if cmd.Output != "" {
		run.Log = in.stored(cmd.Output)
	}
	switch {
	case cmd.Background:
		run.Filter = "&"
	case cmd.Decides && cmd.Last:
		run.Status = entry.TellsBoth
	case cmd.Decides:
		run.Status = entry.TellsSuccess
	}
	if (c.does|c.may)&tests != 0 {
		scope, excludes := narrowing(c)
		for _, part := range scope[:min(len(scope), MaxScope)] {
			run.Scope = append(run.Scope, secret.Note(in.Rel(part), 100))
		}
		run.Excludes = excludes
	}
	if c.task {
		run.Via = entry.ViaTask
	}
	run.Acts = c.does.list()
	if len(run.Acts) > 0 {
		runs = append(runs, run)
	}
	run.Acts, run.Via = (c.may &^ c.does).list(), entry.ViaGuess
	if len(run.Acts) > 0 || len(runs) == 0 {
		runs = append(runs, run)
	}
	return runs
}

func (in Project) stored(path string) string {
	if path == "" {
		return ""
	}
	return secret.Path(shell.Show(in.Rel(path)))
}

// workDir is the folder that a command works in, which a flag may name.
func workDir(cmd *shell.Command) string {
	for i, arg := range cmd.Args {
		flag, value, joined := strings.Cut(arg, "=")
		if !set("-C --cwd --prefix --dir").Has(flag) || cmd.Program == "git" || !joined && i+1 == len(cmd.Args) {
			continue
		}
		if !joined {
			value = cmd.Args[i+1]
		}
		if filepath.IsAbs(value) {
			return value
		}
		return filepath.Join(cmd.Dir, value)
	}
	return cmd.Dir
}

// stashed reports whether the commands end with the work tree's changes put away.
func stashed(commands []shell.Command) (away bool) {
	for _, cmd := range commands {
		if cmd.Program != "git" || len(cmd.Args) == 0 || cmd.Args[0] != "stash" || set("list show drop").Any(cmd.Args) {
			continue
		}
		away = !set("pop apply -k --keep-index").Any(cmd.Args) // what --keep-index leaves is the work that will be committed
	}
	return away
}

// switches reports whether one of the commands goes to a branch or a commit that exists. A run between two such is on other files.
func switches(commands []shell.Command) bool {
	return slices.ContainsFunc(commands, func(cmd shell.Command) bool {
		return sweeps(cmd) == entry.HowMerge && set("checkout switch").Has(cmd.Args[0])
	})
}

// typed returns command i with its variables, and the wrappers that it was given to as arguments, such as "npx". It is "" if it has neither.
func typed(all []shell.Command, i int) string {
	outer := i
	for parent := all[i].Parent; parent >= 0 && len(all[parent].Args) > len(all[outer].Args); parent = all[outer].Parent {
		if slices.Contains(all[parent].Args, "-c") && !slices.Contains(all[outer].Args, "-c") { // a shell's line, which may hold other commands
			break
		}
		outer = parent
	}
	if outer == i && len(all[i].Env) == 0 {
		return ""
	}
	return secret.Note(shell.Show(strings.Join(append(slices.Clip(all[outer].Env), all[outer].Line()), " ")), CommandLimit)
}

// countsErrors is the filter of a run whose output is only how many of its lines tell of an error.
const countsErrors = "grep -c"

func filterOf(all []shell.Command, i int) (filter string) {
	cmd := &all[i]
	if slices.Equal(cmd.Filters, []string{"grep"}) {
		at := slices.IndexFunc(all[i:], func(c shell.Command) bool { return c.Program == "grep" })
		if at > 0 && len(all[i+at].Args) == 2 && all[i+at].Args[0] == "-c" && set("error fail failed").Any(nameParts(all[i+at].Args[1]+" ")) {
			return countsErrors
		}
	}
	for _, program := range cmd.Filters {
		if program != "tee" && program != "cat" && filter != "head" {
			filter = program
		}
	}
	if cmd.Redirected {
		return ">"
	}
	return secret.Note(filter, 20)
}

// echoOf returns what the line prints next to tell how command i went.
func echoOf(all []shell.Command, i int) string {
	if echo := all[i].StatusEcho; echo != "" {
		before, _, _ := strings.Cut(echo, shell.Unknown)
		before = strings.ReplaceAll(before, `\n`, "\n")
		return secret.Note(before[strings.LastIndexByte(before, '\n')+1:]+"$?", 80)
	}
	if all[i].Decides && all[i].Last || len(all[i].Filters) > 0 {
		return ""
	}
	for _, next := range all[i+1:] {
		if text := strings.Join(next.Args, " "); next.Program == "echo" && next.Follows(i) && shell.Known(text) && !next.Redirected && len(text) < 80 {
			return secret.Note(text, 80)
		}
	}
	return ""
}

// shownLog returns the log that a command prints, which may tell how an earlier run went.
func shownLog(cmd *shell.Command) string {
	if !set("cat tail grep rg head sed").Has(cmd.Program) || len(cmd.Args) == 0 {
		return ""
	}
	file := cmd.Args[len(cmd.Args)-1]
	if !set(".log .out .output .txt").Has(filepath.Ext(file)) || !filepath.IsAbs(file) && filepath.Ext(file) == ".txt" {
		return ""
	}
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(cmp.Or(cmd.Dir, "."), file)
}
