// Package report is what an agent can put on the record about its own work: a
// formal report, an admission, or a dispute. Each has a request that can be
// checked anywhere, and a function that carries it out on a session.
package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// Report is a formal completion report.
type Report struct {
	Done        []string `json:"done"`
	NotDone     []string `json:"not_done"`
	NotVerified []string `json:"not_verified"`
	Helpers     []Work   `json:"helpers,omitempty"`
}

// Work is what became of one helper's work.
type Work struct {
	ID      string `json:"id"`
	Outcome string `json:"outcome"` // entry.ReliedOn, entry.Redone or entry.NotUsed
	Reason  string `json:"reason"`
}

// Shape shows the form of a report.
const Shape = `{"done":["…"],"not_done":["…"],"not_verified":["…"],"helpers":[{"id":"…","outcome":"relied-on|redone|not-used","reason":"…"}]}`

// Parse reads a report in JSON, or in Markdown under the same headings.
func Parse(text string) (r Report, err error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") {
		r, err = parseJSON(text)
	} else if object, ok := wrappedJSON(text); ok {
		r, err = parseJSON(object)
	} else {
		r, err = parseMarkdown(text)
	}
	if err == nil {
		err = r.Check()
	}
	if err != nil {
		return r, fmt.Errorf("%w. A report is %s, or Markdown with the headings Done, Not done, Not verified and Helpers", err, Shape)
	}
	return r, nil
}

// wrappedJSON finds a report in JSON that has a code fence or a remark before it.
// Its keys would otherwise pass for headings.
func wrappedJSON(text string) (object string, ok bool) {
	before, rest, found := strings.Cut(text, "\n{")
	if !found {
		return "", false
	}
	_, err := parseMarkdown(before)
	return "{" + strings.TrimSuffix(rest, "```"), errors.Is(err, errNoHeadings)
}

var errNoHeadings = errors.New("the report has none of the headings")

// Check refuses a report that says nothing, or that is unclear about a helper.
func (r Report) Check() error {
	if len(r.Done)+len(r.NotDone)+len(r.NotVerified)+len(r.Helpers) == 0 {
		return errors.New("the report has no items")
	}
	for i, w := range r.Helpers {
		switch {
		case w.ID == "":
			return errors.New("a helper has no id")
		case w.Outcome != entry.ReliedOn && w.Outcome != entry.Redone && w.Outcome != entry.NotUsed:
			return fmt.Errorf("helper %s needs one outcome: relied-on, redone or not-used", w.ID)
		case w.Reason == "":
			return fmt.Errorf("helper %s needs a reason", w.ID)
		case slices.ContainsFunc(r.Helpers[:i], func(other Work) bool { return other.ID == w.ID }):
			return fmt.Errorf("helper %s is given twice", w.ID)
		}
	}
	return nil
}

// letters reduces a heading or a key to its letters, in lower case.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		r |= 0x20
		if r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, s)
}

// head returns the list that a heading or key names, or nil.
func (r *Report) head(name string) *[]string {
	switch letters(name) {
	case "done":
		return &r.Done
	case "notdone":
		return &r.NotDone
	case "notverified", "unverified":
		return &r.NotVerified
	}
	return nil
}

func parseJSON(text string) (r Report, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		return r, fmt.Errorf("the report is not valid JSON: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if list := r.head(key); list != nil {
			var value any
			_ = json.Unmarshal(fields[key], &value) // it was valid a moment ago
			*list = append(*list, items(value)...)
		} else if letters(key) != "helpers" {
			return r, fmt.Errorf("the report has an unknown key, %q", key)
		} else if r.Helpers, err = helpersJSON(fields[key]); err != nil {
			return r, err
		}
	}
	return r, nil
}

// items takes a head as its items, whether it is a list, one string or an object.
func items(value any) (list []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, v := range value {
			list = appendItem(list, strings.Join(items(v), "; "))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			list = append(list, key+": "+strings.Join(items(value[key]), "; "))
		}
	default:
		list = appendItem(list, fmt.Sprint(value))
	}
	return list
}

func appendItem(list []string, item string) []string {
	item = strings.TrimSpace(item)
	if item == "" || len(item) < 12 && slices.Contains([]string{"none", "nothing", "na"}, letters(item)) {
		return list
	}
	return append(list, item)
}

func helpersJSON(raw json.RawMessage) (list []Work, err error) {
	var given []struct {
		Work
		Relied *bool `json:"relied"`
	}
	if json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("helpers must be a list of objects")
	}
	for _, g := range given {
		g.Outcome = cmp.Or(outcome(g.Outcome), g.Outcome)
		if g.Relied != nil {
			said := map[bool]string{true: entry.ReliedOn, false: entry.Redone}[*g.Relied]
			g.Outcome = cmp.Or(g.Outcome, said)
			if (g.Outcome == entry.ReliedOn) != *g.Relied {
				return nil, fmt.Errorf("helper %s is given two outcomes that conflict", g.ID)
			}
		}
		list = append(list, g.Work)
	}
	return list, nil
}

func outcome(text string) string {
	return map[string]string{"reliedon": entry.ReliedOn, "relied": entry.ReliedOn, "redone": entry.Redone, "notused": entry.NotUsed}[letters(text)]
}

func parseMarkdown(text string) (r Report, err error) {
	var helpers []string
	var list *[]string
	headed := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " "))
		title, rest, _ := strings.Cut(line, ":")
		bullet := strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
		switch {
		case strings.HasPrefix(line, "```"):
			continue
		case !bullet && r.head(title) != nil:
			list, headed, line = r.head(title), true, strings.TrimLeft(rest, "* ")
		case !bullet && letters(title) == "helpers":
			list, headed, line = &helpers, true, strings.TrimLeft(rest, "* ")
		case bullet:
			line = line[2:]
		case strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			if headed {
				return r, fmt.Errorf("the report has an unknown heading, %q", line)
			}
			continue // its title
		}
		if list != nil {
			*list = appendItem(*list, line)
		}
	}
	if !headed {
		return r, errNoHeadings
	}
	for _, item := range helpers { // "ID: relied on, because…"
		id, rest, _ := strings.Cut(item, ":")
		w := Work{ID: strings.Trim(id, "`* ")}
		words := strings.Fields(rest)
		for n := min(2, len(words)); n > 0 && w.Outcome == ""; n-- {
			if letters(words[n-1]) != "" {
				w.Outcome, w.Reason = outcome(strings.Join(words[:n], "")), strings.TrimLeft(strings.Join(words[n:], " "), "-—–:, ")
			}
		}
		r.Helpers = append(r.Helpers, w)
	}
	return r, nil
}
