package release

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/notekey"
)

// KeyName is the name of every release key.
const KeyName = "bailiff-release"

// SignFolder writes the signed manifest of a release whose programs are in
// dir, in a folder for each platform. Other files, such as the licence, are left out.
func SignFolder(dir, version string, key notekey.Key) (Manifest, error) {
	m := Manifest{Format: format, Version: strings.TrimPrefix(version, "v")}
	platforms, err := os.ReadDir(dir)
	if err != nil {
		return m, err
	}
	for _, platform := range platforms {
		for _, program := range []string{"bailiff", "bailiff-hook"} {
			f := File{Platform: platform.Name(), Program: program}
			if f.SHA256, f.Size, err = HashFile(filepath.Join(dir, f.Platform, f.Name())); err == nil {
				m.Files = append(m.Files, f)
			} else if platform.IsDir() && !errors.Is(err, fs.ErrNotExist) {
				return m, err
			}
		}
	}
	if len(m.Files) == 0 {
		return m, fmt.Errorf("%s holds no programs: put bailiff and bailiff-hook in a folder named for their platform, such as %s",
			dir, filepath.Join(dir, Platform))
	}
	signed, err := m.Sign(key)
	if err != nil {
		return m, err
	}
	return m, files.Write(filepath.Join(dir, ManifestFile), signed, 0o644)
}
