// Package transcripts finds and opens the records that launchers keep of their sessions.
package transcripts

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
)

// sniffLines is how far into a file its format must show.
const sniffLines = 200

// ErrUnknownFormat reports a file that is not a transcript of any launcher we know.
var ErrUnknownFormat = errors.New("not a transcript of any launcher that Bailiff knows")

// Open recognises a transcript by its content. It keeps nothing open.
func Open(path string) (*launcher.Transcript, error) {
	if file, session, ok := inDatabase(path); ok {
		return openSession(file, session)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	t := &launcher.Transcript{Path: path, Size: info.Size(), Modified: info.ModTime()}
	t.Lines = func(take func(int, jsonl.Value) bool) error { return jsonl.Lines(path, take) }
	oneValue := false
	err = t.Lines(func(n int, line jsonl.Value) bool {
		oneValue = n == 1 && line == "{"
		return !oneValue && !sniff(t, line) && n < sniffLines
	})
	if oneValue {
		t.Lines = func(take func(int, jsonl.Value) bool) error { return wholeFile(path, take) }
		err = t.Lines(func(_ int, value jsonl.Value) bool { return sniff(t, value) })
	}
	if err != nil {
		return nil, err
	}
	spec := adapters.For(t.Launcher)
	if spec == nil {
		return nil, fmt.Errorf("%s: %w", path, ErrUnknownFormat)
	}
	t.Adapter = spec.Adapter
	return t, nil
}

// sniff shows one of the first lines to each launcher, and reports whether one has seen enough.
func sniff(t *launcher.Transcript, line jsonl.Value) bool {
	return slices.ContainsFunc(adapters.All, func(spec *launcher.Spec) bool { return spec.Sniff(t, line) })
}

// wholeFile gives take a file that is one JSON value, as its only line.
func wholeFile(path string, take func(int, jsonl.Value) bool) error {
	text, _, err := jsonl.Tail(path, jsonl.MaxLine)
	take(1, jsonl.Value(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))))
	return err
}

// Dirs lists the places in which the user's launchers keep transcripts.
func Dirs(user string, getenv launcher.Getenv) (places []string) {
	for _, spec := range adapters.All {
		for _, p := range spec.Profiles(user, getenv) {
			places = append(places, DirsOf(p, user, getenv)...)
		}
	}
	return places
}

// DirsOf lists the places in which one profile has transcripts.
func DirsOf(p launcher.Profile, user string, getenv launcher.Getenv) []string {
	return slices.DeleteFunc(adapters.For(p.Launcher).TranscriptPlaces(p, user, getenv), func(place string) bool {
		_, err := os.Stat(place)
		return err != nil
	})
}

// Find lists, once each, the files named and those under the folders named that may be transcripts.
// For a database it lists each session, as FILE#ID. With an error it still returns what it could list.
func Find(paths ...string) (found []string, err error) {
	seen := map[string]bool{}
	for _, given := range paths {
		files, walkErr := walk(given, seen)
		err = errors.Join(err, walkErr)
		for _, file := range files {
			if ownerOf(file) == nil {
				found = append(found, file)
				continue
			}
			sessions, listErr := listSessions(file)
			found, err = append(found, sessions...), errors.Join(err, listErr)
		}
	}
	return found, err
}

// walk lists the files at or under a path that are not yet seen.
func walk(given string, seen map[string]bool) (found []string, err error) {
	if _, _, ok := inDatabase(given); ok {
		return []string{given}, nil
	}
	root, err := filepath.EvalSymlinks(given)
	if err != nil {
		return nil, err
	}
	whole, _ := filepath.Abs(root)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, walkErr error) error {
		err = errors.Join(err, walkErr)
		if walkErr == nil && !entry.IsDir() && (path == root || mayBeTranscript(entry.Name())) {
			rel, _ := filepath.Rel(root, path)
			if key := filepath.Join(whole, rel); !seen[key] {
				seen[key], found = true, append(found, filepath.Join(given, rel))
			}
		}
		return nil
	})
	return found, err
}

func mayBeTranscript(name string) bool {
	return strings.HasSuffix(name, ".jsonl") || strings.HasPrefix(name, "session-") && strings.HasSuffix(name, ".json") || ownerOf(name) != nil
}

// Merge yields the events of one session's files, its own and its subagents', in
// the order of their times. A file is open only from its first event to its last.
func Merge(transcripts ...*launcher.Transcript) iter.Seq[*launcher.Event] {
	if len(transcripts) == 1 {
		return transcripts[0].Events()
	}
	type source struct {
		head *launcher.Event
		next func() (*launcher.Event, bool)
		stop func()
	}
	return func(yield func(*launcher.Event) bool) {
		waiting := slices.SortedStableFunc(slices.Values(transcripts), func(a, b *launcher.Transcript) int { return a.Started.Compare(b.Started) })
		var open []*source
		defer func() {
			for _, s := range open {
				s.stop()
			}
		}()
		for len(open)+len(waiting) > 0 {
			var s *source
			if len(open) > 0 {
				s = slices.MinFunc(open, func(a, b *source) int { return a.head.Time.Compare(b.head.Time) })
			}
			if len(waiting) > 0 && (s == nil || !waiting[0].Started.After(s.head.Time)) {
				s = new(source)
				s.next, s.stop = iter.Pull(waiting[0].Events())
				open, waiting = append(open, s), waiting[1:]
			} else if !yield(s.head) {
				return
			}
			s.head, _ = s.next()
			if s.head == nil {
				open = slices.DeleteFunc(open, func(other *source) bool { return other == s })
			}
		}
	}
}
