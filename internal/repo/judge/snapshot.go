package judge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
)

// snapshot copies a file or a folder, and adds it to a digest. The copy is what
// runs, so an edit during an evaluation changes nothing. Git's history is left
// out: it may hold a task's solution.
func snapshot(from, to string, digest io.Writer) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, from)
		switch base := filepath.Base(name); {
		case (base == ".git" || base == "__pycache__") && entry.IsDir():
			return fs.SkipDir
		case base == ".git":
			return nil
		case entry.IsDir():
			fmt.Fprintf(digest, "folder %q\n", name)
			return os.Mkdir(to+name, 0o755)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			fmt.Fprintf(digest, "link %q %q\n", name, target)
			return errors.Join(err, os.Symlink(target, to+name))
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is neither a file, a folder nor a link", path)
		}
		return copyFile(path, to+name, name, digest)
	})
}

func copyFile(from, to, name string, digest io.Writer) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	mode := 0o644 | info.Mode()&0o100
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	fmt.Fprintf(digest, "file %q %o %d\n", name, mode, info.Size())
	_, err = io.Copy(io.MultiWriter(out, digest), in)
	return errors.Join(err, out.Close())
}

func newDigest() hash.Hash { return sha256.New() }

func spell(digest hash.Hash) string { return fmt.Sprintf("sha256:%x", digest.Sum(nil)) }

// runnable returns the command that runs a host file, seen inside as path. A
// script needs no execute bit.
func runnable(host, path string) ([]string, error) {
	f, err := os.Open(host)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, 512))
	if err != nil {
		return nil, err
	}
	line, _, _ := strings.Cut(files.Text(start), "\n")
	interpreter, script := strings.CutPrefix(line, "#!")
	switch {
	case strings.HasPrefix(string(start), "\x7fELF"):
		return []string{path}, os.Chmod(host, 0o755)
	case strings.HasSuffix(path, ".py") && !script:
		return []string{"python3", path}, nil
	case !script && !strings.HasSuffix(path, ".sh"):
		return nil, errors.New("it is not a program: start it with a #! line")
	case !script:
		return []string{"/bin/sh", path}, plainScript(host)
	}
	return append(strings.Fields(interpreter), path), plainScript(host)
}

// plainScript rewrites the frozen copy of a script that was saved as Windows saves text, which a shell cannot read.
func plainScript(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := files.Text(data)
	first, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(string(data)+"\n", first+"\n") {
		return nil
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// plainScripts is plainScript for each script in a folder. Its data stays as it is.
func plainScripts(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			_, _ = runnable(path, path) // an error says only that it is no script
		}
		return err
	})
}
