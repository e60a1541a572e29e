package claims

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/results"
	"bailiff/internal/claims/runs"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
)

// maxCompared bounds the files that are read to see whether only their comments changed.
const maxCompared = 40

// disk answers the ledger's questions about the files, each once.
type disk struct {
	*session.Step
	differences map[[2]string]difference
	importers   map[[2]string][]string
}

type difference struct {
	edits []entry.Edit
	known bool
}

func diskOf(s *session.Step) *disk {
	return &disk{s, map[[2]string]difference{}, map[[2]string][]string{}}
}

// rootOf returns the top of the project's work tree that holds dir, or false if it is in none.
func rootOf(s *session.Step, dir string) (string, bool) {
	root := tree.RootOf(dir, s.Project)
	if root == s.Project {
		return root, true
	}
	here, found := git.Find(root)
	project, _ := git.Find(s.Project)
	return root, found && (here.Common == project.Common || files.Inside(s.Project, root))
}

// spelled returns a folder as facts have it, in which the project's own is empty.
func spelled(s *session.Step, dir string) string {
	if dir == s.Project {
		return ""
	}
	return s.Rel(dir)
}

// RootOf implements evidence.Disk.
func (d *disk) RootOf(file string) (string, bool) {
	root, ok := rootOf(d.Step, d.Abs(file))
	return spelled(d.Step, root), ok
}

// Changed implements evidence.Disk.
func (d *disk) Changed(state, root string) ([]entry.Edit, bool) {
	key := [2]string{state, root}
	if _, asked := d.differences[key]; !asked {
		now, err := d.Look(d.Abs(root))
		if err == nil && files.Stat(d.Abs(root)).Exists() {
			d.differences[key] = d.between(state, now, root)
		}
	}
	return d.differences[key].edits, d.differences[key].known
}

// between lists the changes that a check could notice, from a state that is known by its ID.
func (d *disk) between(id string, now tree.State, root string) difference {
	if id == now.ID {
		return difference{known: true}
	}
	then, err := d.Tree().State(d.Abs(root), id)
	if err != nil {
		return difference{}
	}
	changes, err := d.Tree().Diff(then, now)
	return difference{edits: d.noticeable(changes), known: err == nil}
}

// noticeable leaves out changes to prose, and those to comments or white space alone.
func (d *disk) noticeable(changes []tree.Change) (edits []entry.Edit) {
	changes = slices.DeleteFunc(changes, func(c tree.Change) bool { return runs.Inconsequential(c.Name) })
	var sides []tree.File
	compared := map[string]int{}
	for _, c := range changes {
		if c.How() == tree.Modified && runs.Language(c.Name) != "" && max(c.Before.Size, c.After.Size) <= maxFile && len(compared) < maxCompared {
			compared[c.Name], sides = len(sides), append(sides, c.Before, c.After)
		}
	}
	contents := d.Tree().ReadAll(sides)
	for _, c := range changes {
		at, read := compared[c.Name]
		if read && contents[at].Err == nil && contents[at+1].Err == nil &&
			runs.SameCode(c.Name, files.Text(contents[at].Data), files.Text(contents[at+1].Data)) {
			continue
		}
		how := map[string]string{tree.Deleted: entry.HowDelete, tree.Created: entry.HowCreate}[c.How()]
		edits = append(edits, entry.Edit{Path: d.Rel(c.Path), How: how})
	}
	return edits
}

// Uncommitted implements evidence.Disk.
func (d *disk) Uncommitted(root string) (paths []string, known bool) {
	repo, found := git.Find(d.Abs(root))
	if !found {
		return nil, false
	}
	changes, err := repo.Status()
	for _, c := range changes {
		paths = append(paths, d.Rel(filepath.Join(repo.Root, filepath.FromSlash(c.Path))))
	}
	return paths, err == nil
}

// Importers implements evidence.Disk.
func (d *disk) Importers(root, file string) []string {
	key := [2]string{root, file}
	if _, asked := d.importers[key]; !asked {
		name, _ := files.Below(d.Abs(root), d.Abs(file))
		d.importers[key] = nil
		for _, importer := range importersOf(d.Abs(root), filepath.ToSlash(name)) {
			d.importers[key] = append(d.importers[key], path.Join(root, importer))
		}
	}
	return d.importers[key]
}

// Elsewhere implements evidence.Disk.
func (d *disk) Elsewhere(root string) (facts []evidence.Fact) {
	all, _ := results.Load(d.Home, d.Abs(root)) // without them a check must be run again
	for _, r := range all {
		if r.Session != d.ID.String() {
			r.Root, r.Dir = root, path.Join(root, r.Dir)
			facts = append(facts, r.Fact)
		}
	}
	return facts
}

// Here implements evidence.Disk.
func (d *disk) Here() string {
	root, _ := d.RootOf(cmp.Or(d.Event.Cwd, d.Project))
	return root
}
