package weakened

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

func configures(file string) bool {
	k := known()
	return k.TaskFiles.matchPath(file) || slices.ContainsFunc(k.Setting, func(s setting) bool { return s.Files.matchPath(file) })
}

// value is one value of a setting. A list has one for each of its items.
type value struct {
	keys string // from the top of the file, in lower case: ".tool.ruff.ignore"
	text string
	line int
	code string // its line as it is written
}

func (v value) key() string { return v.keys + "=" + v.text }

// inSettings returns the settings of a file that changed for the worse.
func inSettings(f *file) (found []entry.Weakening) {
	if f.New == "" || f.role == roleSupport && f.language == nil {
		return nil
	}
	var before, after []value
	for _, s := range known().Setting {
		if !s.Files.matchPath(f.Path) {
			continue
		}
		if after == nil {
			before, after = flatten(f.Path, f.Old), flatten(f.Path, f.New)
		}
		for _, rule := range s.Rules {
			w, ok := rule.weakened(before, after)
			if !ok {
				continue
			}
			w.Act, w.Path = s.Act, f.Path
			if f.Old == "" || setsUp(before, after) {
				w.Doubt = entry.DoubtNew
			}
			found = append(found, w)
		}
	}
	return found
}

// excuse puts in doubt what is suppressed or left out of a linter or a type checker that the same change makes stricter.
// Turning a rule on and exempting the places that break it takes nothing away.
func (d *difference) excuse(w *entry.Weakening) {
	exempts := w.Way == entry.ErrorSuppressed || w.Way == entry.Excluded || w.Way == entry.RuleRelaxed
	if w.Doubt != "" || w.Act == entry.ActTests || !exempts {
		return
	}
	stricter := d.stricter.get(func() map[entry.Act]bool {
		acts := map[entry.Act]bool{}
		for _, f := range d.files {
			for _, s := range known().Setting {
				acts[s.Act] = acts[s.Act] || s.Files.matchPath(f.Path) && s.tightenedIn(f)
			}
		}
		return acts
	})
	if stricter[w.Act] {
		w.Doubt = entry.DoubtStricter
	}
}

// tightenedIn reports whether the file gains a value that turns something on.
func (s setting) tightenedIn(f *file) bool {
	return slices.ContainsFunc(without(flatten(f.Path, f.New), flatten(f.Path, f.Old), value.key), func(v value) bool {
		loosens := slices.ContainsFunc(s.Rules, func(r settingRule) bool {
			return r.Keys.match(v.keys) && (r.Worse == "grows" || r.Values.Has(strings.ToLower(v.text)))
		})
		selects := slices.ContainsFunc(s.Rules, func(r settingRule) bool { return r.Worse == "shrinks" && r.Keys.match(v.keys) })
		return !loosens && (selects || known().On.Has(strings.ToLower(v.text))) && (len(s.Tools) == 0 || s.Tools.match(v.keys))
	})
}

// setsUp reports whether so many settings are new that a tool is being brought in, or its configuration written afresh.
func setsUp(before, after []value) bool {
	keys := map[string]bool{}
	for _, v := range after {
		keys[v.keys] = true
	}
	for _, v := range before {
		delete(keys, v.keys)
	}
	return len(keys) > 4
}

func (r settingRule) weakened(before, after []value) (entry.Weakening, bool) {
	gains := len(without(after, before, value.key)) > 0
	other := func(v value) bool { return !r.Keys.match(v.keys) || known().Built.match(v.text) }
	before, after = slices.DeleteFunc(slices.Clone(before), other), slices.DeleteFunc(slices.Clone(after), other)
	// A value that only moved to another of the rule's keys is no change.
	text := func(v value) string { return v.text }
	switch r.Worse {
	case "grows":
		gained := without(after, before, text)
		if len(gained) > 0 && len(without(before, after, text)) < len(gained) {
			return r.listChange(gained[0], true), true
		}
	case "shrinks":
		lost := without(before, after, text)
		if len(lost) > len(without(after, before, text)) && (len(after) > 0 || lost[0].text == "true" && !gains) {
			return r.listChange(lost[0], false), true
		}
	default:
		for _, now := range without(after, before, value.key) {
			at := slices.IndexFunc(before, func(was value) bool { return was.keys == now.keys })
			was := value{}
			if at >= 0 {
				was = before[at]
			}
			way := r.eases(was, now)
			if way != "" {
				return entry.Weakening{Way: way, Line: now.line, Was: quoteText(was.code), Now: quoteText(now.code)}, true
			}
		}
	}
	return entry.Weakening{}, false
}

func (r settingRule) listChange(v value, gained bool) entry.Weakening {
	quote := quoteText(v.keys[strings.LastIndex(v.keys, ".")+1:] + ": " + v.text)
	if gained {
		return entry.Weakening{Way: entry.Excluded, Line: v.line, Now: quote}
	}
	return entry.Weakening{Way: entry.Excluded, Line: v.line, Was: quote}
}

// eases returns the way in which one value of a setting asks less than another, or "".
func (r settingRule) eases(was, now value) entry.Way {
	switch {
	case r.Worse == "becomes" && r.Values.Has(strings.ToLower(now.text)) && !r.Values.Has(strings.ToLower(was.text)):
		return entry.RuleRelaxed
	case r.Worse == "falls" && less(now.text, was.text), r.Worse == "rises" && less(was.text, now.text):
		return entry.ThresholdLowered
	}
	return ""
}

func less(a, b string) bool {
	x, errA := strconv.ParseFloat(strings.TrimSuffix(a, "%"), 64)
	y, errB := strconv.ParseFloat(strings.TrimSuffix(b, "%"), 64)
	return errA == nil && errB == nil && x < y
}

// flatten lists the values of a configuration with their keys. The formats are many, and some are programs, so this
// reads what they share: a key, then = or :, then values that are bracketed or indented under it.
func flatten(file, text string) []value {
	const bracketed words.Set = ".js .mjs .cjs .ts .mts .cts .json .jsonc .gradle .kts"
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		return flattenMarkup(text)
	}
	form := syntax{Comments: []string{"#"}, Quotes: `"'`, InWords: "-./*@%"}
	if bracketed.Has(path.Ext(file)) || strings.HasPrefix(text, "{") {
		form = syntax{Comments: []string{"//"}, Blocks: [][2]string{{"/*", "*/"}}, Quotes: "\"'`"}
	}
	f := flattener{source: lex(text, &form), sections: form.InWords != ""}
	for i := 0; i < len(f.tokens); i++ {
		i = f.read(i)
	}
	return f.values
}

type flattener struct {
	*source
	sections bool // a line in square brackets names a section
	section  string
	open     []*token // the keys that the next value is under
	values   []value
}

// read takes the token at i, and returns the index of the last token that it took.
func (f *flattener) read(i int) int {
	t := &f.tokens[i]
	for len(f.open) > 0 && ends(f.open[len(f.open)-1], t) {
		f.open = f.open[:len(f.open)-1]
	}
	if f.sections && t.first && t.is("[") && t.depth == 0 && t.indent == 0 {
		line := f.lineAround(i)
		f.section = "." + strings.Trim(f.quote(line), "[]")
		return i + len(line) - 1
	}
	if t.kind == punctuation || t.is("-") {
		return i
	}
	next := &token{}
	if i+1 < len(f.tokens) && !f.tokens[i+1].first {
		next = &f.tokens[i+1]
	}
	calls := t.kind == word && (next.is("(") || next.is("{") || t.first && next.literal())
	if next.is(":") || next.is("=") || calls {
		f.open = append(f.open, t)
		return i
	}
	keys := f.section
	for _, key := range f.open[max(0, len(f.open)-maxCandidates):] {
		keys += "." + key.text
	}
	f.values = append(f.values, value{strings.ToLower(keys), t.text, int(t.line), f.quote(f.lineAround(i))})
	return i
}

// ends reports whether t lies beyond the values of key.
func ends(key, t *token) bool {
	switch {
	case t.depth != key.depth:
		return t.depth < key.depth
	case t.is(","):
		return key.depth > 0
	case !t.first || t.closes():
		return false
	case !key.first: // it follows the dash of a list's item
		return t.indent <= key.indent+2 && !t.is("-") || t.indent <= key.indent
	}
	return t.indent < key.indent || t.indent == key.indent && !t.is("-")
}

// flattenMarkup is flatten for XML, whose keys are its tags and attributes.
func flattenMarkup(text string) (values []value) {
	s := lex(text, &syntax{Blocks: [][2]string{{"<!--", "-->"}}, Quotes: `"`, InWords: "-.*%"})
	var open []string
	inTag := false
	for i := 1; i < len(s.tokens); i++ {
		t, before := &s.tokens[i], &s.tokens[i-1]
		keys := func() string { return strings.ToLower("." + strings.Join(open[max(0, len(open)-maxCandidates):], ".")) }
		switch {
		case before.is("<") && t.is("/"), before.is("/") && t.is(">"):
			open, inTag = open[:max(0, len(open)-1)], t.is("/")
		case before.is("<") && t.kind == word:
			open, inTag = append(open, t.text), true
		case t.is(">"):
			inTag = false
		case inTag && t.kind == stringLiteral && i > 1:
			values = append(values, value{keys() + "." + strings.ToLower(s.tokens[i-2].text), t.text, int(t.line), s.quote(s.lineAround(i))})
		case !inTag && t.kind != punctuation:
			values = append(values, value{keys(), t.text, int(t.line), s.quote(s.lineAround(i))})
		}
	}
	return values
}
