package undo

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bailiff/internal/sys/git"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// RefStep brings back a branch, a tag or a stash, or moves a branch back.
type RefStep struct {
	Name string `json:"name"`           // such as "branch main"
	From string `json:"from,omitempty"` // the commit that it is at now, if it exists
	To   string `json:"to"`

	repo git.Repo
	ref  history.Ref
}

// A stagedStep is what goes back into one repository's index.
type stagedStep struct {
	repo  git.Repo
	files []tree.File
}

// RefName returns what people call a ref.
func RefName(ref history.Ref) string {
	if name, ok := strings.CutPrefix(ref.Name, "refs/heads/"); ok {
		return "branch " + name
	} else if name, ok := strings.CutPrefix(ref.Name, "refs/tags/"); ok {
		return "tag " + name
	}
	return `stash "` + secret.Note(ref.Message, 80) + `"`
}

// Loses reports whether a change to a ref takes commits away from it. It starts git if the ref was moved.
func Loses(root string, change history.RefChange) bool {
	if change.Now == "" {
		return true
	}
	_, err := git.Repo{Root: root}.Run("merge-base", "--is-ancestor", change.Object, change.Now)
	return err != nil
}

// planGit plans the refs and the index. It returns the calls whose moves of HEAD are taken back, and whose files follow.
func (p *Plan) planGit() map[*history.Call]bool {
	movedBack := map[*history.Call]bool{}
	var roots []string
	for _, c := range p.calls {
		for _, r := range c.Repos {
			if (r.HasRefs || r.Head != "" || len(r.Staged) > 0) && !slices.Contains(roots, r.Root) {
				roots = append(roots, r.Root)
			}
		}
	}
	for _, root := range roots {
		if repo, ok := git.Find(root); ok && repo.Root == root {
			p.planIndex(repo, p.planRefs(repo, movedBack))
		}
	}
	return movedBack
}

// A sighting is one call's record of a repository.
type sighting struct {
	call *history.Call
	*history.Repo
}

func (p *Plan) sightings(root string) (all []sighting) {
	for _, c := range p.calls {
		for i := range c.Repos {
			if c.Repos[i].Root == root {
				all = append(all, sighting{c, &c.Repos[i]})
			}
		}
	}
	return all
}

// planRefs returns the commit that HEAD will be at.
func (p *Plan) planRefs(repo git.Repo, movedBack map[*history.Call]bool) (head string) {
	seen := slices.DeleteFunc(p.sightings(repo.Root), func(s sighting) bool { return !s.HasRefs })
	now := history.ByKey(history.RefsOf(repo, true))
	steps := map[string]RefStep{}
	var order []string
	checkedOut := "refs/heads/" + repo.Branch()
	for _, s := range slices.Backward(seen) {
		for _, change := range s.RefChanges() {
			key := change.Key()
			step, planned := steps[key]
			if !planned {
				step = RefStep{Name: RefName(change.Ref), From: now[key], To: now[key], repo: repo}
			}
			_, wasThere := history.ByKey(seen[0].Refs)[key] // otherwise the calls both made it and dropped it
			if step.To == change.Object || !wasThere && !isTag(key) || !s.call.IsUndo() && !Loses(repo.Root, change) {
				continue
			}
			wasAt := "; it was at " + change.Object[:7]
			switch {
			case step.To != change.Now && !p.request.Force:
				p.leave(step.Name, changedSince+wasAt, true)
				continue
			case key == checkedOut && len(s.Moves) > 0 && s.Moves[0].From != change.Object:
				p.leave(step.Name, "the call also switched to it"+wasAt, false)
				continue
			case !planned:
				order = append(order, key)
			}
			step.To, step.ref = change.Object, change.Ref
			steps[key] = step
			movedBack[s.call] = movedBack[s.call] || key == checkedOut
		}
	}
	for _, key := range order {
		p.Refs = append(p.Refs, steps[key])
	}
	if step, ok := steps[checkedOut]; ok {
		return step.To
	}
	return repo.Head()
}

func isTag(name string) bool { return strings.HasPrefix(name, "refs/tags/") }

// planIndex stages again what was staged before the calls, and takes back their staged deletions. It leaves alone any content that is staged now.
func (p *Plan) planIndex(repo git.Repo, head string) {
	seen := p.sightings(repo.Root)
	first := slices.IndexFunc(seen, func(s sighting) bool { return s.Head != "" || len(s.Staged) > 0 })
	if first < 0 || !stagedFits(seen[first].Repo, head) {
		return
	}
	stagedNow, err := history.StagedIn(repo)
	if err != nil {
		p.leave("git's index", err.Error(), false)
		return
	}
	now, wanted := filesByPath(stagedNow), filesByPath(seen[first].Staged)
	earlier := p.calls[:slices.Index(p.calls, seen[first].call)]
	for path, f := range wanted {
		// What the calls themselves changed before it was staged is their own work.
		if is, isStaged := now[path]; isStaged && (is.Exists() || !f.Exists()) || slices.ContainsFunc(earlier, p.changed(path)) {
			delete(wanted, path)
		}
	}
	if slices.ContainsFunc(stagedNow, func(f tree.File) bool { return !f.Exists() }) {
		raw, _ := repo.Run("diff-index", "--cached", "-R", "-z", "--no-renames", "--diff-filter=A", "HEAD", "--") // without it they stay staged
		before := filesByPath(seen[first].Staged)
		for _, f := range history.RawSide(repo, raw) {
			if _, wasStaged := before[f.Path]; !wasStaged && slices.ContainsFunc(p.calls, p.changed(f.Path)) {
				wanted[f.Path] = f
			}
		}
	}
	step := stagedStep{repo: repo}
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		step.files = append(step.files, wanted[path])
		p.Staged = append(p.Staged, history.NameIn(p.Project, path))
	}
	p.staged = append(p.staged, step)
}

// stagedFits reports whether what was staged before a call belongs on top of head. It does if HEAD is where it was,
// or where the call itself took it while discarding that, as `git rebase --abort` does.
func stagedFits(r *history.Repo, head string) bool {
	movedThere := len(r.Moves) > 0 && !r.Committed && r.Moves[0].From == r.Head && r.Moves[len(r.Moves)-1].To == head
	return r.Head == head || movedThere
}

func filesByPath(all []tree.File) map[string]tree.File {
	found := make(map[string]tree.File, len(all))
	for _, f := range all {
		found[f.Path] = f
	}
	return found
}

func (p *Plan) changed(path string) func(*history.Call) bool {
	return func(c *history.Call) bool {
		before, after, seen := c.At(p.store, path)
		return seen && !before.Same(after.Entry)
	}
}

const reflogMessage = "bailiff undo"

// apply sets the ref, unless it has moved since the plan was made.
func (r RefStep) apply() error {
	root := r.repo.Root
	if r.ref.Name == history.Stash {
		_, err := tree.Git(root, "", "stash", "store", "--message="+r.ref.Message, r.To)
		return err
	}
	var follow []tree.File
	if r.ref.Name == "refs/heads/"+r.repo.Branch() && r.From != "" {
		var err error
		if follow, err = r.indexToFollow(); err != nil {
			return err
		}
	}
	// The index goes first, so that after a kill the same undo still finds the ref to move.
	if err := stage(r.repo, follow); err != nil {
		return err
	}
	_, err := tree.Git(root, "", "update-ref", "-m", reflogMessage, r.ref.Name, r.To, r.From)
	return err
}

// indexToFollow returns the entries that make the index agree with the branch once it has moved, but for what is staged.
func (r RefStep) indexToFollow() ([]tree.File, error) {
	staged, stagedErr := history.StagedIn(r.repo)
	raw, err := tree.Git(r.repo.Root, "", "diff-tree", "-r", "-z", "--no-renames", r.From, r.To)
	isStaged := filesByPath(staged)
	follow := slices.DeleteFunc(history.RawSide(r.repo, raw), func(f tree.File) bool { return isStaged[f.Path].Path != "" })
	return follow, errors.Join(stagedErr, err)
}

// apply stages the files, having given git again any content that it has let go of.
func (s stagedStep) apply(store *tree.Store) error {
	var objects strings.Builder
	for _, f := range s.files {
		objects.WriteString(f.Object.String() + "\n")
	}
	known, err := tree.Git(s.repo.Root, objects.String(), "cat-file", "--batch-check")
	for _, f := range s.files {
		if err != nil || !f.Exists() || !strings.Contains(known, f.Object.String()+" missing") {
			continue
		}
		var content []byte
		if content, err = store.Read(f); err == nil {
			_, err = tree.Git(s.repo.Root, string(content), "hash-object", "-w", "--no-filters", "--stdin")
		}
	}
	if err != nil {
		return err
	}
	return stage(s.repo, s.files)
}

func stage(repo git.Repo, entries []tree.File) error {
	if len(entries) == 0 {
		return nil
	}
	nothing := strings.Repeat("00", repo.Config("").HashSize())
	var lines strings.Builder
	for _, f := range entries {
		object := nothing
		if f.Exists() {
			object = f.Object.String()
		}
		name, _ := repo.Rel(f.Path)
		fmt.Fprintf(&lines, "%o %s\t%s\x00", f.GitMode(), object, name)
	}
	_, err := tree.Git(repo.Root, lines.String(), "update-index", "--add", "--replace", "-z", "--index-info")
	return err
}
