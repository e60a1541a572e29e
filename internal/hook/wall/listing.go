package wall

import (
	"slices"
	"time"

	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/policy/protect"
	"bailiff/internal/rule"
)

// ShadowDays is how far back a listing of what would have been stopped goes.
const ShadowDays = 7

// Listing is all that applies at a site. `bailiff rules` and the pages both show it.
type Listing struct {
	*book.Book
	All         []rule.Rule // the book's rules, and then the floor's
	Protections []Protection
	Suspended   string // see [Suspension]
	Unread      error  // why the settings could not be read
}

// Protection is a built-in protection, and whether it is on at a site.
type Protection struct {
	protect.Protection
	On bool `json:"on"`
}

// List reads what applies at a site.
func List(site book.Site, now time.Time) Listing {
	b, h := book.Load(site, nil), site.Home
	config, unread := h.Config()
	l := Listing{Book: b, Suspended: Suspension(h, now), Unread: unread}
	l.All = slices.Concat(b.Rules, policy.Protections(), []rule.Rule{policy.FloorPublish(book.Enforced(h))})
	for _, p := range protect.All {
		l.Protections = append(l.Protections, Protection{p, !h.ProtectionOff(config, p.Name, b.Project)})
	}
	return l
}
