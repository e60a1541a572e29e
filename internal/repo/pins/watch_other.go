//go:build !linux

package pins

// Elsewhere nothing is watched, and every folder is read after every run.
type watcher struct{}

func watch(string, []folder) *watcher { return nil }

func (*watcher) touched() ([]folder, bool) { return nil, false }

func (*watcher) close() {}
