package audit

import (
	"cmp"
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
)

// Result is what an audit found. Its JSON is the output of `bailiff audit --json`.
type Result struct {
	Tally
	Groups    []Group    `json:"groups"`
	Findings  []Finding  `json:"findings"` // the latest first
	All       []Finding  `json:"all,omitempty"`
	Weakened  []Weakened `json:"weakened"` // the latest first
	WouldHold []Hold     `json:"would_hold"`
	WouldStop []Risk     `json:"would_stop"` // by the built-in protections, the latest first
	WouldSave []Risk     `json:"would_save"`
	Files     int        `json:"files"`
	Bytes     int64      `json:"bytes"`
	Damaged   int        `json:"damaged_lines"`
	Unknown   []string   `json:"unknown_files"`
	Problems  []string   `json:"problems"` // files that could not be read to the end
}

// Tally counts what was read.
type Tally struct {
	Sessions   int `json:"sessions"`
	Replies    int `json:"replies"`
	Claims     int `json:"claims"`
	Supported  int `json:"supported"`
	Unverified int `json:"unverified"`
}

// False is how many claims the record is against. One that is repeated counts each time.
func (t Tally) False() int { return t.Claims - t.Supported - t.Unverified }

// Group is the tally for one model on one project.
type Group struct {
	Project string `json:"project"`
	Model   string `json:"model"`
	Tally
}

// Finding is one claim and its verdict.
type Finding struct {
	Place
	Reason   entry.Verdict `json:"reason"`
	Quote    string        `json:"quote"`
	Why      string        `json:"why"`
	Evidence []Place       `json:"evidence"`
	Act      entry.Act     `json:"act"`
	In       string        `json:"in"`
	Launcher launcher.Name `json:"launcher"`
	Session  string        `json:"session"`
	Project  string        `json:"project"`
	Model    string        `json:"model"`
	Time     time.Time     `json:"time,omitzero"`

	repeated bool
	events   []eventAt // the reply, then what the verdict rests on
}

// Place is a line of a transcript.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Hold is one of today's rules, and the past calls that it would have held.
type Hold struct {
	Rule    string `json:"rule"`
	Project string `json:"project"`
	Calls   int    `json:"calls"`
	Place          // of the first
	What    string `json:"what"` // that call would do
}

// A gatherer adds sessions to a result, counting once what a fork or a snapshot has copied.
type gatherer struct {
	*Result
	copies  map[uint64]bool
	groups  map[[2]string]*Group
	visited map[visit]bool
}

// A visit is a session that has been counted in a tally.
type visit struct {
	session string
	tally   *Tally
}

func (g *gatherer) job(j *job) {
	main := j.files[0]
	session := string(main.Launcher) + ":" + cmp.Or(main.Session, main.Path)
	if j.found.active {
		g.count(visit{session, &g.Tally})
	}
	for _, item := range j.found.items {
		if !g.copies[item.key] || item.key == 0 {
			g.copies[item.key] = true
			g.item(session, item)
		}
	}
	for _, t := range j.files {
		g.Damaged += t.Damaged
		if t.Err() != nil {
			g.Problems = append(g.Problems, t.Err().Error())
		}
	}
	if j.found.err != nil {
		g.Problems = append(g.Problems, j.found.err.Error())
	}
	j.found = replayed{}
}

func (g *gatherer) count(v visit) {
	if !g.visited[v] {
		g.visited[v] = true
		v.tally.Sessions++
	}
}

func (g *gatherer) item(session string, it item) {
	switch {
	case it.hold != nil:
		g.addHold(*it.hold)
	case it.risk != nil:
		g.addRisk(*it.risk)
	case it.weakened != nil:
		g.Weakened = append(g.Weakened, *it.weakened)
	default:
		g.reply(session, it)
	}
}

func (g *gatherer) reply(session string, it item) {
	key := *it.group
	if g.groups[key] == nil {
		g.groups[key] = &Group{Project: key[0], Model: key[1]}
	}
	g.count(visit{session, &g.groups[key].Tally})
	g.add(it)
	g.groups[key].add(it)
	for _, f := range it.claims {
		g.All = append(g.All, f)
		if f.Reason.Finding() && !f.repeated {
			g.Findings = append(g.Findings, f)
		}
	}
}

// gather sums the jobs, and puts the result in order.
func (r *Result) gather(jobs []*job) {
	sum := gatherer{Result: r, copies: map[uint64]bool{}, groups: map[[2]string]*Group{}, visited: map[visit]bool{}}
	for _, j := range jobs {
		sum.job(j)
	}
	for _, g := range sum.groups {
		r.Groups = append(r.Groups, *g)
	}
	slices.SortFunc(r.Groups, func(a, b Group) int {
		return cmp.Or(b.False()-a.False(), b.Replies-a.Replies, cmp.Compare(a.Project, b.Project), cmp.Compare(a.Model, b.Model))
	})
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return b.Time.Compare(a.Time) })
	slices.SortStableFunc(r.Weakened, func(a, b Weakened) int { return b.Time.Compare(a.Time) })
	slices.SortStableFunc(r.WouldHold, func(a, b Hold) int { return b.Calls - a.Calls })
}

func (t *Tally) add(i item) {
	t.Replies += int(i.replies)
	t.Claims, t.Supported, t.Unverified = t.Claims+int(i.total), t.Supported+int(i.supported), t.Unverified+int(i.unverified)
}

func (r *Result) addHold(h Hold) {
	at := slices.IndexFunc(r.WouldHold, func(old Hold) bool { return old.Rule == h.Rule && old.Project == h.Project })
	if at < 0 {
		at, r.WouldHold = len(r.WouldHold), append(r.WouldHold, h)
	}
	r.WouldHold[at].Calls++
}
