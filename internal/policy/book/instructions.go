package book

import (
	"path/filepath"
	"slices"

	"bailiff/internal/sys/files"
)

// Instructions returns the instruction files of the project itself, at its top and in its folders, with what they import.
func (s Site) Instructions() (found []File) {
	for _, rel := range s.Far {
		s.Visit(filepath.Join(s.Project, rel))
	}
	return slices.DeleteFunc(Load(s, nil).Files, func(f File) bool {
		return !files.Inside(s.Project, f.Path) || slices.Contains(readmeNames, filepath.Base(f.Path))
	})
}
