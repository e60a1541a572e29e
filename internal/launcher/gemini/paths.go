package gemini

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// maxSearched is how many folders are searched for a bare file name. Gemini stops at 50,
// but leaves out those that git ignores, so more are needed to cover the same ground.
const maxSearched = 500

// followPaths gives a file tool's call the paths that Gemini will use. It changes them after the hook has seen them.
func followPaths(c *launcher.Call) {
	if c.Tool != "read_file" && c.Class != launcher.Write {
		return
	}
	input := jsonl.Value(c.Input)
	written := dropAt(c.Dir, strings.ReplaceAll(input.Get("file_path").Str(), "\x00", ""))
	if written == "" {
		return
	}
	path := unescape(launcher.Abs(c.Dir, written))
	if c.Class != launcher.Write {
		c.Reads = nil
		c.ReadsLines(path, launcher.LinesBetween(input.Get("start_line"), input.Get("end_line")))
		return
	}
	edit := c.Edits[0]
	paths := []string{path}
	if !edit.Whole && !filepath.IsAbs(written) && !exists(path) {
		if found := search(c.Dir, written); len(found) > 0 {
			paths = found // Gemini takes the only one that is not ignored, which may be any of these
		}
	}
	c.Edits = nil
	for _, edit.Path = range paths {
		c.Writes(edit)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// dropAt removes the @ with which a prompt refers to a file, unless the name really starts with one.
func dropAt(dir, path string) string {
	rest, marked := strings.CutPrefix(path, "@")
	bare := strings.TrimLeft(rest, `/\`)
	if !marked || bare == "" || exists(filepath.Join(dir, path)) {
		return path
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(bare, `\`, "/"), "/")
	if bare == rest && exists(filepath.Join(dir, "@"+first)) {
		return path
	}
	return bare
}

// unescape decodes escapes such as %2F, or none if any is malformed.
func unescape(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil && decoded != path && utf8.ValidString(decoded) {
		return filepath.Clean(decoded)
	}
	return path
}

// search lists the files under root whose paths end as written, nearest the top first.
func search(root, written string) (found []string) {
	queue := []string{root}
	for i := 0; i < min(len(queue), maxSearched); i++ {
		entries, _ := os.ReadDir(queue[i]) // Gemini passes over what it cannot read, too
		for _, entry := range entries {
			path := filepath.Join(queue[i], entry.Name())
			switch {
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				queue = append(queue, path)
			case entry.Type().IsRegular() && entry.Name() == filepath.Base(written) && strings.HasSuffix(path, filepath.FromSlash(written)):
				found = append(found, path)
			}
		}
	}
	return found
}
