package wall

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/pack"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// rulesCache holds the session's book, with the rules that have since left their files.
const rulesCache = "rules-2"

// load returns the rules that apply in the session, having put any new ones on
// the chain. dirs are where the call in hand works. If the book had to be made
// again, the one that it replaces is returned too.
func load(s *session.Step, dirs []string) (b, earlier *book.Book) {
	var site book.Site
	earlier, gone, fresh := cached(s)
	if earlier != nil {
		site = earlier.Site
	} else {
		site, dirs = siteOf(s), append(dirs, realPath(cmp.Or(s.Event.Project, s.Event.Cwd), s.Project))
	}
	for _, dir := range dirs {
		if (earlier == nil || policy.RootOf(earlier, dir) == s.Project) && site.Visit(dir) {
			fresh = false
		}
	}
	if fresh {
		if current, restamped := earlier.Current(s.Now); current {
			if restamped {
				save(s, earlier, gone)
			}
			return earlier, nil
		}
	}
	b = book.Load(site, earlier)
	gone = tighten(s, b, gone)
	reportProblems(s, b, earlier)
	save(s, b, gone)
	return b, earlier
}

// loadElsewhere returns the rules of another project that the call in hand touches. They apply as they are written now.
func loadElsewhere(s *session.Step, site book.Site, dirs []string) *book.Book {
	cache := s.Path(rulesCache + "-" + record.Sum([]byte(site.Project)).String()[:12])
	var earlier *book.Book
	if data, ok := files.LoadCache(cache); ok {
		earlier = book.Unpack(s.Home, pack.NewReader(data))
		site = earlier.Site
	} else {
		site.Survey()
	}
	fresh := earlier != nil
	for _, dir := range dirs {
		fresh = !site.Visit(dir) && fresh
	}
	if fresh {
		if current, _ := earlier.Current(s.Now); current {
			return earlier
		}
	}
	b := book.Load(site, earlier).Visiting()
	b.Problems = slices.DeleteFunc(b.Problems, func(p rule.Problem) bool { return !files.Inside(b.Project, p.File) }) // the others are told already
	reportProblems(s, b, earlier)
	var w pack.Writer
	b.Pack(&w)
	_ = files.SaveCache(cache, w) // without it the next call reads the files again
	return b
}

func save(s *session.Step, b *book.Book, gone []string) {
	w := make(pack.Writer, 0, 4096)
	w.Number(uint64(conditionsLines(s)))
	w.List(gone)
	b.Pack(&w)
	_ = files.SaveCache(s.Path(rulesCache), w) // without it the next call reads the files again
}

// cached returns the book as it was last saved, or nil; the keys of its rules
// that are no longer in their files; and whether it agrees with the chain.
func cached(s *session.Step) (b *book.Book, gone []string, agrees bool) {
	data, ok := files.LoadCache(s.Path(rulesCache))
	if !ok {
		return nil, nil, false
	}
	r := pack.NewReader(data)
	agrees, gone = int(r.Number()) == conditionsLines(s), r.List()
	return book.Unpack(s.Home, r), gone, agrees
}

func realPath(dir, project string) string {
	if dir != project {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			return real
		}
	}
	return dir
}

func siteOf(s *session.Step) book.Site {
	site := book.Site{Home: s.Home, Project: s.Project}
	if spec := adapters.For(s.Event.Launcher); spec != nil && s.Event.ProfileDir != "" {
		site.Profiles = []launcher.Profile{spec.Profile(s.Event.ProfileDir)}
	} else if spec != nil {
		site.Profiles = []launcher.Profile{spec.Current(s.Home.User(), os.Getenv)}
	}
	site.Survey()
	return site
}

// conditionsLines counts the session's conditions lines, so that the cache is known to agree with the chain.
func conditionsLines(s *session.Step) int {
	n := len(s.Kept(entry.KindConditions))
	for _, note := range s.Notes {
		if note.Kind() == entry.KindConditions {
			n++
		}
	}
	return n
}

// tighten records the book's new rules, and gives it back those that were removed
// from their files. It returns their keys; told are the ones the operator has heard of.
func tighten(s *session.Step, b *book.Book, told []string) (gone []string) {
	chain := recorded(s.Session, s.Notes...)
	have, now := map[string]rule.Rule{}, map[string]bool{}
	for _, r := range chain.rules {
		have[r.Key()] = r
	}
	var line entry.Conditions
	for _, r := range b.Rules {
		key := r.Key()
		if was, ok := have[key]; !ok || was.Firm != r.Firm {
			line.Rules = append(line.Rules, r)
		}
		now[key] = true
	}
	for _, r := range chain.rules {
		switch key := r.Key(); {
		case now[key]:
		case r.Origin == rule.FromCompany && b.Company != "", r.Origin == rule.FromProse && (r.Shadow || slices.Contains(b.Ignored, r.ID())):
			line.Dropped = append(line.Dropped, key)
		default:
			// A project that was renamed still has its rules.
			if r.Origin == rule.FromBlock && files.Stat(s.Project).Dir && !slices.Contains(told, key) && !Lifts(s.Session).FreesRule(r) {
				s.Notify("Bailiff: `" + plain.Line(r.String(), 140) + "` is no longer in " + plain.Line(b.Show(r.File), 100) +
					", but applies until this session ends. To lift it now, type: bailiff allow " + Lifts(s.Session).CodeOf(r))
			}
			b.Rules, gone = append(b.Rules, r), append(gone, key)
		}
	}
	if b.Company != chain.company && (b.Company != book.NoCompanyRules || chain.company != "") {
		line.Company = b.Company
	}
	// A session keeps the instructions that it was issued under.
	if chain.company == "" {
		line.Duties = b.Duties
	} else {
		b.Duties = chain.duties
	}
	if len(line.Rules)+len(line.Dropped) > 0 || line.Company != "" {
		s.Note(line)
	}
	return gone
}

func reportProblems(s *session.Step, b, earlier *book.Book) {
	var lines []string
	for _, p := range b.Problems {
		if earlier == nil || !slices.ContainsFunc(earlier.Problems, func(was rule.Problem) bool {
			return was.File == p.File && was.Message == p.Message
		}) {
			lines = append(lines, p.Describe(b.Show))
		}
	}
	if len(lines) == 0 {
		return
	}
	text := "Bailiff skips what it cannot read, and your other rules apply. " + plain.Line(strings.TrimSuffix(lines[0], "."), 400)
	if len(lines) > 1 {
		text += " (`bailiff rules` shows " + plain.Count(len(lines)-1, "more line") + ")"
	}
	s.Notify(text)
}

// SessionRule is a rule as it stands in one session.
type SessionRule struct {
	rule.Rule
	Code   string `json:"code"`
	Lifted bool   `json:"lifted,omitempty"` // for the rest of the session
}

// Rules returns the rules that have applied in a session, from its chain.
func Rules(s *session.Session) (all []SessionRule) {
	for _, r := range recorded(s).rules {
		all = append(all, SessionRule{r, Lifts(s).CodeOf(r), Lifts(s).FreesRule(r)})
	}
	return all
}
