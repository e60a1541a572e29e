package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
)

// This file has what zsh reads differently from bash, and the reading of a line whose shell is not known.

// inZsh reports whether the current shell is zsh.
func (a *analyzer) inZsh() bool { return a.sh.dialect == launcher.Zsh }

// mayDiffer reports whether a line has something that zsh could read differently from bash.
func mayDiffer(line string) bool {
	return slices.ContainsFunc([]string{"$", "**", ">!", "*(", "| cd ", `\`}, func(mark string) bool { return strings.Contains(line, mark) })
}

// unite adds to the effects of a line in one shell those that it has in another.
// The exit status then speaks only for the commands that it speaks for in both.
func (e *Effects) unite(other *Effects) {
	index := e.uniteCommands(other.Commands)
	e.Writes = addMissing(e.Writes, other.Writes, index, writeKey)
	e.RemoteWrites = addMissing(e.RemoteWrites, other.RemoteWrites, index, writeKey)
	e.Reads = addMissing(e.Reads, other.Reads, index, func(r *Read) (string, *int) {
		return r.Real + string([]byte{byte(r.To), byte(r.Extent)}), &r.Command
	})
	e.Publishes = addMissing(e.Publishes, other.Publishes, index, func(p *Publish) (string, *int) {
		return string(p.Act) + strconv.Itoa(p.Command), &p.Command
	})
	e.Git = addMissing(e.Git, other.Git, index, func(g *GitAct) (string, *int) { return string(g.Kind) + strconv.Itoa(g.Command), &g.Command })
	for _, what := range other.Opaque {
		if !slices.Contains(e.Opaque, what) {
			e.Opaque = append(e.Opaque, what)
		}
	}
}

func writeKey(w *Write) (string, *int) { return w.Real + string(rune(w.Kind)), &w.Command }

// uniteCommands adds the commands that only the other shell runs, and returns where each of its commands now is.
func (e *Effects) uniteCommands(others []Command) []int {
	unpaired := map[string][]int{}
	for i, c := range e.Commands {
		unpaired[c.Line()] = append(unpaired[c.Line()], i)
	}
	index, decides := make([]int, len(others)), make([]bool, len(e.Commands))
	for j, c := range others {
		if same := unpaired[c.Line()]; len(same) > 0 {
			index[j], unpaired[c.Line()] = same[0], same[1:]
			decides[same[0]] = c.Decides
			// A status that only one shell prints is either printed rightly or not at all.
			e.Commands[same[0]].StatusEcho = cmp.Or(e.Commands[same[0]].StatusEcho, c.StatusEcho)
			continue
		}
		if c.Parent >= 0 {
			c.Parent = index[c.Parent]
		}
		c.Conditional, c.Decides, c.Last, c.after = true, false, false, nil
		index[j] = len(e.Commands)
		e.Commands = append(e.Commands, c)
	}
	for i, inBoth := range decides {
		c := &e.Commands[i]
		c.Decides, c.Last = c.Decides && inBoth, c.Last && inBoth
	}
	return index
}

// addMissing appends the others whose key the list lacks. key also points to an element's command, which index renumbers.
func addMissing[T any](list, others []T, index []int, key func(*T) (string, *int)) []T {
	have := map[string]bool{}
	for i := range list {
		name, _ := key(&list[i])
		have[name] = true
	}
	for _, other := range others {
		if _, command := key(&other); *command >= 0 {
			*command = index[*command]
		}
		if name, _ := key(&other); !have[name] {
			list = append(list, other)
		}
	}
	return list
}

// zshElements returns the values that an index picks in zsh, where a bare name is the whole array and the first element is 1.
func (a *analyzer) zshElements(name, index string, values []string) []string {
	n, err := strconv.Atoi(index)
	switch b := a.lookup(name); {
	case index == "":
		return values
	case err != nil || b == nil || !b.array: // an index of a string picks characters
		return []string{Unknown}
	case n < 1 || n > len(values):
		return nil
	}
	return values[n-1 : n]
}

// modifiersOf returns a variable's modifiers. Without braces, as in "$file:h/x",
// the parser leaves them in the part that follows, and length says how much of that they take.
func (a *analyzer) modifiersOf(p *syntax.ParamExp, following []syntax.WordPart) (modifiers []string, length int) {
	for _, modifier := range p.Modifiers {
		modifiers = append(modifiers, modifier.Value)
	}
	if !a.inZsh() || !p.Short || len(following) == 0 {
		return modifiers, 0
	}
	if next, ok := following[0].(*syntax.Lit); ok {
		for text := next.Value; len(text) > 1 && text[0] == ':' && strings.IndexByte("htreaAlu", text[1]) >= 0; text = text[2:] {
			modifiers, length = append(modifiers, text[1:2]), length+2
		}
	}
	return modifiers, length
}

// modified applies zsh's modifiers to a value.
func (a *analyzer) modified(value string, modifiers []string) string {
	for _, modifier := range modifiers {
		if !Known(value) {
			return Unknown
		}
		switch modifier {
		case "h":
			value = path.Dir(strings.TrimSuffix(value, "/"))
		case "t":
			value = lex.Base(value)
		case "r":
			value = strings.TrimSuffix(value, path.Ext(value))
		case "e":
			value = strings.TrimPrefix(path.Ext(value), ".")
		case "a", "A":
			value = cmp.Or(a.folder(value), Unknown)
		case "l":
			value = strings.ToLower(value)
		case "u":
			value = strings.ToUpper(value)
		default:
			value = Unknown
		}
	}
	return value
}

// group reads the round brackets in one of zsh's patterns. At its end they hold
// qualifiers, as in "*(.N)", of which those that go by age, size or order are not followed.
func (x *expansion) group(text string, atEnd bool) {
	if !atEnd || strings.Contains(text, "|") {
		x.quoted(Unknown)
		return
	}
	x.qualifiers = strings.Trim(text, "()")
	if strings.Trim(x.qualifiers, "./ND") != "" {
		x.a.opaque("the qualifiers " + text)
		x.qualifiers = ""
	}
}

// zshGlob returns what a pattern matches in zsh, where "**/" always goes down through folders.
func (a *analyzer) zshGlob(pattern, qualifiers string) []string {
	if strings.HasSuffix(pattern, "**") {
		pattern = pattern[:len(pattern)-1]
	}
	dotglob := a.sh.dotglob
	a.sh.dotglob = dotglob || strings.Contains(qualifiers, "D")
	found := a.glob(pattern, true)
	a.sh.dotglob = dotglob
	return slices.DeleteFunc(found, func(name string) bool {
		return Known(name) && (strings.Contains(qualifiers, ".") && a.isFolder(name) || strings.Contains(qualifiers, "/") && !a.isFolder(name))
	})
}
