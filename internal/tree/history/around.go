package history

import (
	"bufio"
	"bytes"
	"os"
	"slices"
	"sync"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/parallel"
	"bailiff/internal/tree"
)

// Around returns a timeline that gives the same answers about one session's calls as [Kept] does.
// Of other sessions' journals it reads only those that an answer turns on, when that answer is asked for.
func Around(s *tree.Store, id home.SessionID) (*Timeline, error) {
	t := &Timeline{Store: s, since: time.Now().Add(-s.Limits.Keep)}
	t.take(Open(s, id))
	if len(t.Calls) == 0 {
		return t, nil
	}
	t.since = t.Calls[0].Began
	journals, err := Journals(s, t.since.Add(-diskTick))
	var undos, others []*Journal
	for _, j := range journals {
		switch {
		case j.Session == id:
		case j.Session.Launcher == UndoLauncher:
			undos = append(undos, j)
		default:
			others = append(others, j)
		}
	}
	t.unread = parallel.Map(others, func(j *Journal) unreadJournal { return unreadJournal{j, j.began()} })
	t.take(undos...)
	slices.SortFunc(t.unread, func(a, b unreadJournal) int { return a.began.Compare(b.began) })
	return t, err
}

type unreadJournal struct {
	journal *Journal
	began   time.Time
}

// outOfOrder is how much earlier than a journal's first call another of its calls can have begun. Each is written once its look is over.
const outOfOrder = time.Minute

// reach reads the journals that may have a call which began by a time.
func (t *Timeline) reach(until time.Time) {
	var due []*Journal
	for len(t.unread) > 0 && !t.unread[0].began.After(until.Add(outOfOrder)) {
		due, t.unread = append(due, t.unread[0].journal), t.unread[1:]
	}
	t.take(due...)
}

// nextSighting returns the first look, or else the first naming, of a path by any call after c, and its time.
func (t *Timeline) nextSighting(c *Call, path string, isLook bool) (tree.File, time.Time) {
	for wait := time.Second; ; wait *= 4 {
		until := c.Began.Add(wait)
		t.reach(until)
		later := t.Select(func(o *Call) bool { return o.Began.After(c.Began) })
		file, at := firstSighting(later, path, isLook)
		if len(t.unread) == 0 || !at.IsZero() && !at.After(until) {
			return file, at
		}
		if wait > t.Store.Limits.Keep { // only a wrong clock has dated the rest
			t.reach(t.unread[len(t.unread)-1].began)
		}
	}
}

// beginnings remembers when each journal began, by its path. A journal only grows, and
// one that was pruned and started again began later, so this is never too late.
var beginnings sync.Map

// Warm learns when each journal began, so that a process that stays up answers its first [Around] as soon as its later ones.
func Warm(s *tree.Store) {
	journals, _ := Journals(s, time.Time{}) // Around reports a folder that cannot be read
	for _, j := range journals {
		j.began()
	}
}

// began returns when the journal's first call began, or the zero time if that cannot be told from its first line.
func (j *Journal) began() time.Time {
	path := j.path()
	if known, ok := beginnings.Load(path); ok {
		return known.(time.Time)
	}
	f, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return time.Time{}
	}
	defer f.Close()
	lines := bufio.NewReaderSize(f, 1<<10)
	_, _ = lines.Discard(1)          // the newline comes first
	line, _ := lines.ReadBytes('\n') // a line that was cut short fails its checksum
	kind, key, r := parse(bytes.TrimSuffix(line, []byte("\n")))
	if kind != kindBefore {
		return time.Time{}
	}
	began := j.unpackBefore(key, r).Began
	beginnings.Store(path, began)
	return began
}
