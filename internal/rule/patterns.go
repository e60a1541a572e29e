package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// maxBraces bounds the {a,b} groups in one glob: each one multiplies the work of a match.
const maxBraces = 6

// readPatterns reads what follows a kind, or an `except`.
func (r *Rule) readPatterns(text string) ([]string, error) {
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inner, "]") && strings.ContainsAny(inner, `,"'`) {
		text = inner[:len(inner)-1] // a list as in YAML
	}
	if strings.ContainsRune(text, '\ufffd') {
		return nil, errNotUTF8
	}
	switch r.Kind.Spec().Takes {
	case Globs:
		return r.readGlobs(text)
	case Commands:
		return r.readCommands(text)
	case Branches:
		return readBranches(text), nil
	default:
		return unquoted(splitList(text)), nil
	}
}

// splitList cuts text at its commas and semicolons.
func splitList(text string) (items []string) {
	for _, part := range splitOutside(text, ",") {
		items = append(items, splitOutside(part, ";")...)
	}
	return items
}

func splitOutside(text, separator string) (items []string) {
	for more := true; more; {
		var item string
		item, text, more = cutOutside(text, separator)
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func unquoted(items []string) (bare []string) {
	for _, item := range items {
		item = unquote(item)
		if item != "" {
			bare = append(bare, item)
		}
	}
	return bare
}

const conjunctions words.Set = "and or & |"

func readBranches(text string) (branches []string) {
	for _, item := range splitList(text) {
		names := unquoted(strings.Fields(unquote(item)))
		if len(names) > 1 && names[0] == "origin" {
			names = names[1:] // as in `git push origin main`
		}
		for _, name := range names {
			if !conjunctions.Has(name) {
				branches = append(branches, strings.TrimPrefix(name, "refs/heads/"))
			}
		}
	}
	return branches
}

func (r *Rule) readGlobs(text string) (globs []string, err error) {
	for _, item := range splitList(text) {
		for _, typed := range splitAtSpaces(item) {
			bare := unquote(typed)
			if _, inner, ok := claudeSpelling(bare); ok && words.Set("Read Edit Write").Has(bare[:strings.IndexByte(bare, '(')]) {
				bare = inner
			}
			if bare == "" {
				continue
			}
			glob, err := CleanGlob(bare)
			if err != nil {
				return nil, err
			}
			if bare == typed && strings.Contains(strings.ReplaceAll(typed, `\ `, ""), " ") {
				r.loose = append(r.loose, glob)
			}
			globs = append(globs, glob)
		}
	}
	return globs, nil
}

// splitAtSpaces cuts a list after each word that is plainly the end of a path. Any other space may be part of a name.
func splitAtSpaces(item string) (paths []string) {
	var open []string
	for _, word := range splitOutside(item, " ") {
		if len(open) == 0 && len(paths) > 0 && conjunctions.Has(word) {
			continue
		}
		open = append(open, word)
		if endsPath(word) {
			paths, open = append(paths, strings.Join(open, " ")), nil
		}
	}
	if len(open) > 0 {
		paths = append(paths, strings.Join(open, " "))
	}
	return paths
}

func endsPath(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	return strings.ContainsAny(word[len(word)-1:], "*/}\"'`") || squeeze(extension) != "" && !strings.HasSuffix(word, `\`)
}

// Settle decides whether each unquoted pattern with a space in it is one path or
// several, by asking which exist. If that cannot be told, it stays one path and the error says so.
func (r *Rule) Settle(exists func(path string) bool) (err error) {
	there := func(glob string) bool {
		fixed, _ := splitGlob(glob, wildcards)
		return exists(fixed)
	}
	for _, loose := range r.loose {
		parts := slices.DeleteFunc(strings.Fields(loose), conjunctions.Has)
		fixed, _ := splitGlob(loose, wildcards)
		switch {
		case strings.Contains(fixed, " ") && exists(fixed):
		case !slices.ContainsFunc(parts, func(part string) bool { return !there(part) }):
			r.Patterns, r.Except = replaced(r.Patterns, loose, parts), replaced(r.Except, loose, parts)
		default:
			err = fmt.Errorf("%q could be one path or several: put commas between paths, quotes around a name with a space, and # before a comment", loose)
		}
	}
	r.loose = nil
	return err
}

func replaced(list []string, old string, parts []string) []string {
	if i := slices.Index(list, old); i >= 0 {
		return slices.Replace(slices.Clone(list), i, i+1, parts...)
	}
	return list
}

// CleanGlob gives one spelling to the ways in which people write a path.
func CleanGlob(typed string) (string, error) {
	if err := notAGlob(typed); err != nil {
		return "", err
	}
	glob := strings.ReplaceAll(typed, `\ `, " ")
	if strings.Contains(glob, "/") { // then backslashes are Markdown's or a shell's escapes, and not separators
		glob = strings.NewReplacer(`\*`, "*", `\_`, "_", `\[`, "[", `\]`, "]").Replace(glob)
	}
	glob = strings.ReplaceAll(glob, `\`, "/")
	for _, home := range []string{"$HOME/", "${HOME}/", "%USERPROFILE%/"} {
		if rest, ok := strings.CutPrefix(glob, home); ok {
			glob = "~/" + rest
		}
	}
	folder, topOnly := strings.HasSuffix(glob, "/"), strings.HasPrefix(glob, "./")
	glob = path.Clean(glob)
	if glob == "." {
		return "**", nil
	}
	if folder && !strings.HasSuffix(glob, "**") {
		glob = strings.TrimSuffix(glob, "/") + "/**"
	}
	if at := strings.LastIndex(glob, "**."); at >= 0 && (at == 0 || glob[at-1] == '/') {
		glob = glob[:at] + "**/*." + glob[at+3:] // src/**.go
	}
	if topOnly {
		glob = AtTop(glob)
	}
	switch {
	case strings.Count(glob, "{") > maxBraces || strings.Count(glob, "**") > maxBraces:
		return "", fmt.Errorf("%q has more than %d {…} groups or **: split it into several rules", plain.Cut(typed, 60), maxBraces)
	case !doublestar.ValidatePattern(glob):
		return "", fmt.Errorf("%q is not a valid glob: close each [ and {", plain.Cut(typed, 60))
	case glob[0] == '$':
		return "", fmt.Errorf("%q starts with a variable, which is not expanded: write the path itself", plain.Cut(typed, 60))
	}
	return glob, nil
}

// AtTop spells a glob so that it matches only from the top of the project.
func AtTop(glob string) string {
	if anyDepth(glob) {
		return "./" + glob
	}
	return glob
}

// anyDepth reports whether a glob is a name alone, which a rule forbids wherever it is.
func anyDepth(glob string) bool {
	return !strings.Contains(glob, "/") && glob != "~" && glob != ".." && glob != "**"
}

// claudeSpelling reads a permission rule of Claude Code, such as Bash(git push:*).
func claudeSpelling(text string) (tool, inner string, ok bool) {
	tool, inner, ok = strings.Cut(text, "(")
	inner, closed := strings.CutSuffix(inner, ")")
	return tool, strings.TrimSpace(inner), ok && closed && words.Set("Bash PowerShell Read Edit Write WebFetch").Has(tool)
}

func (r *Rule) readCommands(text string) (commands []string, err error) {
	for _, item := range splitCommands(text) {
		command := strings.Join(strings.Fields(unquote(item)), " ")
		if r.Kind.Spec().About == Running {
			if command, err = commandPattern(command); err != nil {
				return nil, err
			}
		}
		if command != "" {
			commands = append(commands, command)
		}
	}
	if r.Kind.Spec().About != Running && len(commands) > 1 {
		return []string{strings.Join(commands, " && ")}, nil // all of them must pass
	}
	return commands, nil
}

// splitCommands cuts a list of commands. A comma within an argument, as in --fields=a,b or `cut -d, -f1`, cuts nothing.
func splitCommands(text string) (commands []string) {
	for _, part := range splitOutside(text, ";") {
		for i, item := range splitOutside(part, ", ") {
			last := len(commands) - 1
			switch program, _, _ := strings.Cut(item, " "); {
			case i > 0 && item[0] == '-':
				commands[last] += ", " + item
			case strings.Contains(program, ",") || strings.ContainsAny(item[:1], "\"'`"):
				commands = append(commands, splitOutside(item, ",")...)
			default:
				commands = append(commands, strings.TrimPrefix(strings.TrimPrefix(item, "and "), "or "))
			}
		}
	}
	return commands
}

// commandPattern reads one pattern of no-run, which may be spelled as in Claude Code's settings.
func commandPattern(command string) (string, error) {
	tool, inner, wrapped := claudeSpelling(command)
	switch {
	case wrapped && tool != "Bash" && tool != "PowerShell":
		return "", fmt.Errorf("%q is not about a command: for files use no-read or no-write, and for all of a tool write its name alone", command)
	case wrapped:
		command = inner
	}
	prefix, starred := strings.CutSuffix(command, ":*")
	switch {
	case starred && wrapped && !strings.Contains(prefix, " "):
		return prefix, nil // rm:* is not rmdir
	case starred && (wrapped || !strings.Contains(prefix, " run ")): // `npm run test:*` names scripts
		return prefix + "*", nil
	}
	return command, nil
}
