package rule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/plain"
)

// Accept is the permission by which the operator accepts every session's mandate.
const Accept = "accept"

// acts are what a permission can name, beside Accept.
var acts = []string{"push", "merge", "release", "deploy", "publish"}

// Permission lets one act through the floor in one place. It never loosens a rule.
type Permission struct {
	Act   string `json:"act"`
	Place string `json:"place,omitempty"` // * matches anything
	Line  int    `json:"line,omitempty"`
}

// String is the permission as the operator would write it.
func (p Permission) String() string { return strings.TrimSuffix(p.Act+": "+p.Place, ": ") }

// Covers reports whether the permission names the act and its place. An unknown place is covered only by *.
func (p Permission) Covers(act, place string) bool {
	return p.Act == act && (p.Place == "*" || place != "" && plain.Wildcard(strings.ToLower(p.Place), strings.ToLower(place)))
}

// Permissions is what the permissions blocks of a profile's instruction file say.
type Permissions struct {
	Accept bool `json:"accept"`
	// SignOff is the comment directly above accept, such as "signed off by Dev on 2027-01-02".
	SignOff string       `json:"sign_off,omitempty"`
	Acts    []Permission `json:"acts,omitempty"`
	// Origin is a comment for [AddPermissions] to put above the acts that it adds.
	Origin string `json:"-"`
}

// Lines returns each permission as the operator would write it.
func (p Permissions) Lines() (all []string) {
	if p.Accept {
		all = append(all, Accept)
	}
	for _, act := range p.Acts {
		all = append(all, act.String())
	}
	return all
}

// ParsePermission reads one line of a permissions block.
func ParsePermission(text string) (Permission, error) {
	text, _, _ = cutOutside(Tidy(text), " #")
	act, place := firstWord(unquote(text))
	switch place = unquote(place); {
	case act == Accept && place == "":
		return Permission{Act: act}, nil
	case !slices.Contains(acts, act):
		return Permission{}, fmt.Errorf("%q is not a permission: write `accept`, or one of %s with its place",
			plain.Cut(text, 60), strings.Join(acts, ", "))
	case place == "":
		return Permission{}, fmt.Errorf("%s needs a place, as in `push: example.com/acme/*`, or * for anywhere", act)
	}
	return Permission{Act: act, Place: cleanPlace(place)}, nil
}

// cleanPlace lets a repository be named by the address it is cloned from.
func cleanPlace(place string) string {
	if _, rest, ok := strings.Cut(place, "://"); ok {
		place = rest
	}
	if rest, ok := strings.CutPrefix(place, "git@"); ok {
		place = strings.Replace(rest, ":", "/", 1)
	}
	return strings.TrimSuffix(strings.TrimSuffix(place, "/"), ".git")
}

// ReadPermissions reads the permissions blocks in the text of a profile's instruction file.
func ReadPermissions(file, text string) (p Permissions, problems []Problem) {
	if !mentionsUs(text) {
		return p, nil
	}
	comment := ""
	for l := range Lines(text) {
		above := comment
		comment = ""
		if l.block != permissionsBlock || l.Edge {
			continue
		}
		if text := Tidy(l.Text); isComment(text) {
			comment = strings.TrimSpace(strings.TrimLeft(text, "#"))
			continue
		}
		switch one, err := ParsePermission(l.Text); {
		case err != nil:
			problems = append(problems, Problem{file, l.Number, err.Error()})
		case one.Act != Accept:
			one.Line = l.Number
			p.Acts = append(p.Acts, one)
		case strings.HasPrefix(strings.ToLower(above), "signed off"):
			p.Accept, p.SignOff = true, above
		default:
			p.Accept = true
		}
	}
	return p, problems
}

// SignOff is the comment that dates an operator's accept.
func SignOff(name string, on time.Time) string {
	return "signed off by " + plain.Line(strings.ReplaceAll(name, "`", "'"), 80) + " on " + on.Format(time.DateOnly)
}

// AddPermissions returns text with what it lacks of p added to its permissions
// block, or to a new one at its end. Everything else stays byte for byte.
func AddPermissions(text string, p Permissions) string {
	have, _ := ReadPermissions("", text)
	var add []string
	if p.Accept && !have.Accept {
		if p.SignOff != "" {
			add = append(add, "# "+p.SignOff)
		}
		add = append(add, Accept)
	}
	first := len(add)
	for _, act := range p.Acts {
		if line := act.String(); !slices.Contains(have.Lines(), line) && !slices.Contains(add, line) {
			add = append(add, line)
		}
	}
	if p.Origin != "" && len(add) > first {
		add = slices.Insert(add, first, "# "+plain.Line(strings.ReplaceAll(p.Origin, "`", "'"), 300))
	}
	return addLines(text, permissionsBlock, add)
}

// RemovePermissions returns text without its bailiff-permissions blocks, and
// the blocks. It undoes the AddPermissions that made one.
func RemovePermissions(text string) (rest, removed string) {
	var kept, cut []string
	start := 0
	for l := range Lines(text) {
		raw := text[start:l.End]
		start = l.End
		if l.block != permissionsBlock || !strings.Contains(squeeze(l.Info), "bailiff") {
			kept = append(kept, raw)
			continue
		}
		cut = append(cut, raw)
		// The empty line before the block came with it.
		if _, info := fenceOf(l.Text); l.Edge && info != "" && len(kept) > 1 && strings.Trim(kept[len(kept)-1], "\r\n") == "" {
			kept = kept[:len(kept)-1]
		}
	}
	return strings.Join(kept, ""), strings.Join(cut, "")
}
