package overlap

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
)

// nameIn is a file's name in every work tree of its project, or its whole path outside git.
func nameIn(t workTree, file string) string {
	if t.root != "" {
		file = filepath.ToSlash(strings.TrimPrefix(file[len(t.root):], string(filepath.Separator)))
	}
	return secret.Path(file)
}

// write looks at a write to one file.
func (r *review) write(t workTree, file string) {
	name := nameIn(t, file)
	marks := r.marks(filePrefix + name)
	fresh := t.root != "" && r.overwrite(t, name, marks)
	r.leave(mark{key: filePrefix + name, tree: t, flag: fresh})
	for _, m := range slices.Backward(marks) {
		if m.session == r.self || r.now.Sub(m.time) > idleAfter {
			continue
		}
		shared, same := noticeKey(entry.TopicShared, t.root, name), noticeKey(entry.TopicFile, m.session)
		if r.said(shared) || r.said(uncommittedKey(m, name)) || m.tree.root != t.root && (r.said(same) || !r.together(t, m.tree)) {
			continue
		}
		p, ok := r.live(m)
		switch outside := ok && (t.root == "" || r.ignored(t, name)); {
		case outside && m.tree.root == t.root:
			r.found = append(r.found, sharedFile(p, name, r.now.Sub(m.time), shared))
		case ok && !outside && !r.said(same):
			r.found = append(r.found, sameFile(p, name, t, m.tree, same, branchKey(m.session, t)))
		}
	}
}

func uncommittedKey(m mark, name string) string {
	return noticeKey(entry.TopicUncommitted, m.session, m.tree.root, name)
}

// pending returns the latest mark of each other live session whose write to a
// file in t may not be committed yet, given the file's marks.
func (r *review) pending(t workTree, marks []mark) (found []mark) {
	for _, m := range slices.Backward(marks) {
		if m.tree.root != t.root {
			continue
		}
		if !slices.ContainsFunc(found, func(later mark) bool { return later.session == m.session }) {
			if _, ok := r.live(m); ok {
				found = append(found, m)
			}
		}
		if m.flag {
			break // the file had no changes then
		}
	}
	return found
}

// since keeps the writes that came after a commit, whose time is in whole seconds.
func since(committed time.Time, marks []mark) []mark {
	return slices.DeleteFunc(marks, func(m mark) bool { return m.time.Unix() < committed.Unix() })
}

// overwrite looks for others' uncommitted changes to a file that is about to be
// written. It reports whether it asked, and the file turned out to have none.
func (r *review) overwrite(t workTree, name string, marks []mark) (fresh bool) {
	writers := slices.DeleteFunc(r.pending(t, marks), func(m mark) bool { return r.said(uncommittedKey(m, name)) })
	if len(writers) == 0 || r.ignored(t, name) {
		return false
	}
	changed, committed, err := r.uncommitted(t, name)
	if err != nil || !changed {
		return err == nil
	}
	writers = since(committed, writers)
	for _, m := range writers {
		p, _ := r.live(m)
		r.found = append(r.found, uncommittedFile(p, name, uncommittedKey(m, name), branchKey(m.session, t)))
	}
	return len(writers) == 0
}

// neighbours returns the marks of each file in t, and their names in order, if another live session has written there.
func (r *review) neighbours(t workTree) (names []string, byName map[string][]mark) {
	if t.root == "" || !slices.ContainsFunc(r.marks(presenceKey), func(m mark) (live bool) {
		if m.tree.root == t.root {
			_, live = r.live(m)
		}
		return live
	}) {
		return nil, nil
	}
	byName = map[string][]mark{}
	for _, m := range r.allMarks() {
		if name, ok := strings.CutPrefix(m.key, filePrefix); ok && m.tree.root == t.root {
			if byName[name] == nil {
				names = append(names, name)
			}
			byName[name] = append(byName[name], m)
		}
	}
	slices.Sort(names)
	return names, byName
}

// writeUnder looks at a write that removes or replaces what is in a folder.
func (r *review) writeUnder(w shell.Write) {
	r.reach(shell.GitAct{Dir: w.Real, Tracked: []string{w.Real}, Untracked: []string{w.Real}}, "command", func(file string) bool {
		return file != w.Real && w.Covers(file)
	})
}

// carry looks at an act that takes uncommitted changes with it.
func (r *review) carry(act shell.GitAct, verb string) {
	r.reach(act, verb, func(file string) bool { return act.Staged || act.Reaches(file, true) || act.Reaches(file, false) })
}

// reach finds others' uncommitted changes among those that act takes. Git is
// asked only if another live session has written a file for which may holds.
func (r *review) reach(act shell.GitAct, verb string, may func(file string) bool) {
	t := r.treeOf(r.resolve(act.Dir))
	names, byName := r.neighbours(t)
	path := func(name string) string { return filepath.Join(r.treeOf(act.Dir).root, name) } // as the command spells it
	names = slices.DeleteFunc(names, func(name string) bool { return !may(path(name)) || len(r.pending(t, byName[name])) == 0 })
	if len(names) == 0 {
		return
	}
	carried := r.carried(act)
	slices.Sort(carried)
	var owners []mark
	theirs, asked := map[string][]string{}, 0
	for _, name := range names {
		if _, ok := slices.BinarySearch(carried, path(name)); !ok {
			continue
		}
		writers := r.pending(t, byName[name])
		asked++
		if asked <= 20 { // each starts git, and so many changes are unlikely all to be someone else's
			changed, committed, _ := r.uncommitted(t, name)
			writers = since(committed, writers)
			if !changed {
				continue
			}
		}
		for _, m := range writers {
			if theirs[m.session] == nil {
				owners = append(owners, m)
			}
			theirs[m.session] = append(theirs[m.session], name)
		}
	}
	for _, m := range owners {
		// The other session may write more before the call is repeated, so the command itself is a key too.
		files, again := noticeKey(append([]string{verb, m.session, t.root}, theirs[m.session]...)...), noticeKey(verb, m.session, r.keyed(r.command))
		if p, _ := r.live(m); !r.said(files) && r.now.Sub(r.told(again)) > retry {
			r.found = append(r.found, carriedOff(p, verb, theirs[m.session], files, again, noticeKey(entry.TopicPublish, m.session, t.branch)))
		}
	}
}
