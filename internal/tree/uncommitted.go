package tree

import "bailiff/internal/sys/git"

// Uncommitted returns how a look at a work tree differs from the commit that is checked out. It starts git.
func (s *Store) Uncommitted(now State) ([]Change, error) {
	head := State{}
	if repo, _ := git.Find(now.Top.Path); repo.Head() != "" {
		var err error
		if head, err = s.Commit(now.Top.Path, "HEAD"); err != nil {
			return nil, err
		}
	}
	return s.Diff(head, now)
}

// Ignores reports whether git ignores the file at an absolute path in the work tree at root, which need not exist.
func (s *Store) Ignores(root, path string) bool {
	found, ok := git.Find(root)
	repo := repository{Repo: found, user: s.Home.User()}
	name, inside := found.Rel(path)
	return ok && inside && repo.ignore().Match(name) && !repo.index().Has(name)
}
