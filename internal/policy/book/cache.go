package book

import (
	"bailiff/internal/launcher"
	"bailiff/internal/rule"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/pack"
)

// Pack writes the book for Unpack. Change the name of any cache that holds one when the layout changes.
func (b *Book) Pack(w *pack.Writer) {
	w.String(b.Project, b.Company, b.RealHome, b.Permissions.SignOff)
	w.List(b.Near, b.Far, b.Duties, b.Worktrees, b.Ignored)
	w.Bool(b.Fold, b.Permissions.Accept)
	packEach(w, b.Profiles, func(p launcher.Profile) { w.String(string(p.Launcher), p.Name, p.Dir) })
	packEach(w, b.stamps, func(s stamp) { w.String(s.path); w.Number(s.value); w.String(s.holds) })
	packEach(w, b.Permissions.Acts, func(p rule.Permission) { w.String(p.Act, p.Place); w.Number(uint64(p.Line)) })
	packEach(w, b.Problems, func(p rule.Problem) { w.String(p.File, p.Message); w.Number(uint64(p.Line)) })
	packEach(w, b.Files, func(f File) { w.String(f.Path, f.Base, string(f.SHA256[:])) })
	packEach(w, b.Guarded, func(g Guarded) {
		w.String(g.Path, string(g.Launcher))
		w.Bool(g.Profile)
		w.List(g.Facts)
		w.Number(g.stamp)
	})
	packEach(w, b.Rules, func(r rule.Rule) {
		w.String(string(r.Kind), r.Reason, string(r.Origin), r.File, r.Base)
		w.List(r.Patterns, r.Except, r.Repos, r.Above)
		w.Bool(r.Ask, r.Shadow, r.Firm)
		w.Number(uint64(r.Line))
	})
}

// Unpack reads what Pack wrote.
func Unpack(h home.Home, r *pack.Reader) *Book {
	b := &Book{Site: Site{Home: h}}
	b.Project, b.Company, b.RealHome, b.Permissions.SignOff = r.String(), r.String(), r.String(), r.String()
	b.Near, b.Far, b.Duties, b.Worktrees, b.Ignored = r.List(), r.List(), r.List(), r.List(), r.List()
	b.Fold, b.Permissions.Accept = r.Bool(), r.Bool()
	b.Profiles = unpackEach(r, func() launcher.Profile {
		return launcher.Profile{Launcher: launcher.Name(r.String()), Name: r.String(), Dir: r.String()}
	})
	b.stamps = unpackEach(r, func() stamp { return stamp{r.String(), r.Number(), r.String()} })
	b.Permissions.Acts = unpackEach(r, func() rule.Permission {
		return rule.Permission{Act: r.String(), Place: r.String(), Line: int(r.Number())}
	})
	b.Problems = unpackEach(r, func() rule.Problem {
		return rule.Problem{File: r.String(), Message: r.String(), Line: int(r.Number())}
	})
	b.Files = unpackEach(r, func() File {
		f := File{Path: r.String(), Base: r.String()}
		copy(f.SHA256[:], r.String())
		return f
	})
	b.Guarded = unpackEach(r, func() Guarded {
		return Guarded{Guard{r.String(), launcher.Name(r.String()), r.Bool()}, r.List(), r.Number()}
	})
	b.Rules = unpackEach(r, func() rule.Rule {
		return rule.Rule{
			Kind: rule.Kind(r.String()), Reason: r.String(), Origin: rule.Origin(r.String()), File: r.String(), Base: r.String(),
			Patterns: r.List(), Except: r.List(), Repos: r.List(), Above: r.List(),
			Ask: r.Bool(), Shadow: r.Bool(), Firm: r.Bool(), Line: int(r.Number()),
		}
	})
	return b
}

func packEach[T any](w *pack.Writer, all []T, one func(T)) {
	w.Number(uint64(len(all)))
	for _, item := range all {
		one(item)
	}
}

func unpackEach[T any](r *pack.Reader, one func() T) []T {
	count := r.Count()
	if count == 0 {
		return nil
	}
	all := make([]T, count)
	for i := range all {
		all[i] = one()
	}
	return all
}
