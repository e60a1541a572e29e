package standing

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
)

// folder holds the cache and, under each matter's id, the session that has its task.
const folder = "standing"

const cacheFile = "items.v1"

// AgentCommand stands in an Item's task for the command that starts a request.
const AgentCommand = "{agent}"

// Item is one thing that mandates carry.
type Item struct {
	Matter  string    `json:"matter"`
	Agent   string    `json:"agent"`             // local name
	Project string    `json:"project,omitempty"` // as Project gives it; empty for every project
	Session string    `json:"session,omitempty"` // that it is about
	Text    string    `json:"text"`
	Task    string    `json:"task,omitempty"` // for the one session that is to act
	Arose   time.Time `json:"arose"`          // when that session last acted
	Opened  time.Time `json:"opened"`
	Until   time.Time `json:"until,omitzero"`
}

// Reaches reports whether mandates on the project carry the item now.
func (i Item) Reaches(project string, now time.Time) bool {
	return (i.Project == "" || i.Project == project) && (i.Until.IsZero() || now.Before(i.Until))
}

// Project names the project whose work tree is at root. All of a repository's worktrees are one project.
func Project(root string) string {
	root = session.FiledUnder(root)
	if repo, ok := git.Find(root); ok {
		return repo.Common
	}
	return root
}

// Load returns the cached items, and whether there is a sound cache.
func Load(h home.Home) (items []Item, ok bool) {
	data, ok := files.LoadCache(h.Path(folder, cacheFile))
	if ok && string(data) != "[]" && json.Unmarshal(data, &items) != nil {
		return nil, false
	}
	return items, ok
}

// Save replaces the cache, and forgets who had the tasks that are gone. The caller keeps other writers out.
func Save(h home.Home, items []Item) error {
	data, err := json.Marshal(append([]Item{}, items...))
	if err != nil {
		return err
	}
	path := h.Path(folder, cacheFile)
	// A session that starts during the write must not find half a cache.
	if err := h.Into(path+".new", func(path string) error { return files.SaveCache(path, data) }); err != nil {
		return err
	}
	if err := files.Rename(path+".new", path); err != nil {
		return err
	}
	tasks, err := fs.Glob(os.DirFS(h.Path(folder)), "m-*")
	for _, matter := range tasks {
		if !slices.ContainsFunc(items, func(i Item) bool { return i.Matter == matter }) {
			err = errors.Join(err, os.Remove(h.Path(folder, matter)))
		}
	}
	return err
}
