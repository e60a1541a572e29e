package watch

import (
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/pack"
)

const format = "watch 1"

// Save stores the snapshot at path.
func (s *Snapshot) Save(path string) error {
	var w pack.Writer
	w.String(format)
	w.Number(uint64(len(s.folders)))
	for _, f := range s.folders {
		w.Number(f.stamp)
		w.String(f.path, f.subdirs, f.names, f.states)
	}
	return files.SaveCache(path, w)
}

// Load returns the snapshot at path, or an empty one and false if there is none that can be used.
func Load(path string) (*Snapshot, bool) {
	data, _ := files.LoadCache(path)
	r := pack.NewReader(data)
	if r.String() != format {
		return new(Snapshot), false
	}
	s := &Snapshot{make([]folder, r.Count())}
	for i := range s.folders {
		s.folders[i] = folder{stamp: r.Number(), path: r.String(), subdirs: r.String(), names: r.String(), states: r.String()}
	}
	return s, true
}
