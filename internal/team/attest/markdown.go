package attest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/repo/branch"
	"bailiff/internal/sys/plain"
)

// maxItems bounds each list, so that the account stays fit for a pull request. The statement has them all.
const maxItems = 12

// Markdown returns the account for a reviewer. Whatever an agent or a file supplied stands in a code span, where it is only text.
func (a *Account) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Evidence for %s\n\n%s and %s since %s.\n",
		code(branch.Short(a.Commit)), plain.Count(a.Commits, "commit"), plain.Count(a.Files, "changed file"), code(a.Base))
	section := func(title string, items []string) {
		if len(items) == 0 {
			fmt.Fprintf(&b, "\n**%s:** none.\n", title)
			return
		}
		fmt.Fprintf(&b, "\n**%s**\n", title)
		for _, item := range items[:min(len(items), maxItems)] {
			b.WriteString("- " + item + "\n")
		}
		if len(items) > maxItems {
			fmt.Fprintf(&b, "- and %d more\n", len(items)-maxItems)
		}
	}
	section("Agents", a.agents())
	if len(a.Required) > 0 {
		section("Required", each(a.Required, Requirement.item))
	}
	notRun := func(c Check) bool { return c.Result == NotRun }
	section("Checks on exactly these files", each(slices.DeleteFunc(slices.Clone(a.Checks), notRun), Check.item))
	if at := slices.IndexFunc(a.Checks, notRun); at >= 0 {
		section("Run earlier, but not on these files", each(a.Checks[at:], Check.name))
	}
	section("Weakened checks", each(a.Weakened, weakeningItem))
	section("Stopped calls that were allowed", each(a.Lifted, Event.item))
	section("Claims left standing", each(a.Standing, Event.item))
	section("Changes that no recorded session made", each(a.Outside, code))
	return b.String()
}

func each[T any](list []T, item func(T) string) (items []string) {
	for _, one := range list {
		items = append(items, item(one))
	}
	return items
}

func (a *Account) agents() []string {
	sessions := map[string]int{}
	for _, s := range a.Sessions {
		name := code(s.Agent)
		if len(s.Models) > 0 {
			name += " with " + strings.Join(each(s.Models, code), ", ")
		}
		sessions[name]++
	}
	return each(slices.Sorted(maps.Keys(sessions)), func(name string) string { return name + ", " + plain.Count(sessions[name], "session") })
}

func (r Requirement) item() string {
	if r.Met {
		return "✅ " + code(r.Command) + " passed on these files"
	}
	return "❌ " + code(r.Command) + " has not passed on these files"
}

func (c Check) name() string {
	if c.Dir != "" {
		return code(c.Command) + " in " + code(c.Dir)
	}
	return code(c.Command)
}

func (c Check) item() string {
	var counts []string
	for i, n := range []int{c.Passed, c.Failed, c.Skipped} {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", []string{"passed", "failed", "skipped"}[i]))
		}
	}
	tally := ""
	if len(counts) > 0 {
		tally = " (" + strings.Join(counts, ", ") + ")"
	}
	switch c.Result {
	case Passed:
		return "✅ " + c.name() + " passed" + tally
	case Failed:
		return "❌ " + c.name() + " failed" + tally
	case NoTests:
		return "❌ " + c.name() + " ran no tests"
	}
	return "❔ " + c.name() + " ran, but its result could not be read"
}

func (e Event) item() string { return code(e.What) }

func weakeningItem(w branch.Weakening) string {
	const placeholder = "\x00"
	name := w.Test
	if name != "" {
		w.Test = placeholder
	}
	item := code(w.Where()) + ": " + strings.Replace(w.What(), placeholder, code(name), 1)
	if w.Flagged {
		return "⚠️ " + item
	}
	return item + " (" + w.Note() + ")"
}

// code returns text as a code span, whose fence is longer than any run of backticks in it.
func code(text string) string {
	text, fence := plain.Line(text, 300), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
