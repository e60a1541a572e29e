package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

// Problems lists everything that makes the store unfit to hold secret seeds.
func (s Store) Problems() (problems []error) {
	_ = filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist): // not made yet, or another judge's passing file
		case err != nil:
			problems = append(problems, err)
		case !info.IsDir() && !info.Mode().IsRegular():
			problems = append(problems, fmt.Errorf("%s is a link or a special file: replace it with the thing itself", path))
		default:
			problems = append(problems, private(path, info)...)
		}
		return nil
	})
	_, seedsErr := s.issues()
	_, headsErr := s.heads()
	for _, err := range []error{seedsErr, headsErr} {
		if err != nil {
			problems = append(problems, err)
		}
	}
	return problems
}
