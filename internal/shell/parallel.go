package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell/lex"
)

// parallel runs GNU parallel, which gives a shell one line for each combination of its arguments.
func (a *analyzer) parallel(c invocation) result {
	if c.Has("--dry-run") {
		return result{}
	}
	command, sources := a.parallelSources(c)
	mark := cmp.Or(c.Value("-I -i --replace"), "{}")
	line := strings.Join(command, " ")
	if c.Has("-q --quote") {
		line = lex.Quote(command)
	}
	lines := []string{line}
	// GNU's breaks `bash -c 'rm -rf {}'` into words, so that it fails. Other programs of this name run it as it is meant.
	if slices.Contains(command, "-c") && catalog.Lookup(programName(command[0])).Grammar == "shell" {
		lines = slices.Compact(append(lines, lex.Quote(command)))
	}
	jobs := combinations(sources)
	if len(jobs) == 0 {
		a.unreached(append(slices.Clip(command), Unknown))
	}
	var r result
	for _, job := range jobs {
		for _, line := range lines {
			r = a.newShell("", jobLine(line, mark, job))
		}
		if !a.spend(1) {
			break
		}
	}
	a.emit("")
	return result{ok: r.ok}
}

// parallelSources splits the operands into the command and the lists of arguments, which follow ":::", or "::::" if they are in files.
func (a *analyzer) parallelSources(c invocation) (command []string, sources [][]string) {
	lines := func(text string) []string {
		return lex.Items(text, cmp.Or(lex.Unescape(c.Value("-d --delimiter")), "\n")+lex.Separator)
	}
	for _, file := range c.All("-a --arg-file") {
		sources = append(sources, lines(a.content(file)))
	}
	separator := ""
	for _, word := range c.Operands {
		switch {
		case listed("::: :::+", word):
			separator, sources = ":::", append(sources, nil)
		case listed(":::: ::::+", word):
			separator = "::::"
		case separator == "":
			command = append(command, word)
		case separator == ":::":
			sources[len(sources)-1] = append(sources[len(sources)-1], word)
		default:
			sources = append(sources, lines(a.content(word)))
		}
	}
	if len(sources) == 0 {
		sources = [][]string{lines(a.stdin())}
	}
	if len(sources) == 1 && len(sources[0]) == 0 && separator == ":::" {
		sources[0] = []string{""} // it still runs the command once
	}
	return command, sources
}

// combinations returns each way of taking one argument from every list, up to as many as can be followed.
func combinations(sources [][]string) [][]string {
	jobs := [][]string{nil}
	for _, source := range sources {
		var longer [][]string
		for _, job := range jobs {
			for _, argument := range source[:min(len(source), maxCommands-len(longer))] {
				longer = append(longer, append(slices.Clip(job), argument))
			}
		}
		jobs = longer
	}
	return jobs
}

// jobLine puts one job's arguments in place of the marks in a line, or else after it.
func jobLine(line, mark string, job []string) string {
	if line == "" || line == mark { // the arguments are the command line
		return strings.Join(job, " ")
	}
	if strings.Count(line, mark[:1])*len(strings.Join(job, " ")) > maxValue {
		return Unknown
	}
	pairs := []string{mark, lex.Quote(job)}
	for i, argument := range job {
		position := strconv.Itoa(i + 1)
		pairs = append(pairs, pathMarks(position, argument)...)
	}
	pairs = append(pairs, pathMarks("", job[0])...)
	if filled := strings.NewReplacer(pairs...).Replace(line); filled != line {
		return filled
	}
	return line + " " + lex.Quote(job)
}

// pathMarks pairs the marks for an argument and for its parts, such as {2/}, with what takes their place.
func pathMarks(position, path string) (pairs []string) {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	for _, part := range [...][2]string{{"", path}, {".", stem}, {"/", lex.Base(path)}, {"/.", lex.Base(stem)}, {"//", filepath.Dir(path)}} {
		pairs = append(pairs, "{"+position+part[0]+"}", lex.Quote(part[1:]))
	}
	return pairs
}
