package launcher

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TranscriptDirs lists the folders in which the user's launchers keep transcripts.
func TranscriptDirs(user string, getenv func(string) string) (dirs []string) {
	for _, spec := range Specs {
		for _, p := range spec.Profiles(user, getenv) {
			dirs = append(dirs, p.TranscriptDirs()...)
		}
	}
	return dirs
}

// TranscriptDirs lists the profile's folders of transcripts that exist.
func (p Profile) TranscriptDirs() (dirs []string) {
	for _, name := range p.Launcher.Spec().Transcripts {
		if _, err := os.Stat(p.Path(name)); err != nil {
			continue
		}
		if p.Launcher != Gemini {
			dirs = append(dirs, p.Path(name))
			continue
		}
		projects, _ := os.ReadDir(p.Path(name)) // beside its chats it keeps much else
		for _, project := range projects {
			chats := p.Path(name + "/" + project.Name() + "/chats")
			if _, err := os.Stat(chats); err == nil {
				dirs = append(dirs, chats)
			}
		}
	}
	return dirs
}

// FindTranscripts lists, once each, the files named and those under the folders
// named that may be transcripts. With an error it still returns what it could list.
func FindTranscripts(paths ...string) (found []string, err error) {
	seen := map[string]bool{}
	for _, given := range paths {
		root, linkErr := filepath.EvalSymlinks(given)
		if linkErr != nil {
			err = errors.Join(err, linkErr)
			continue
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
	}
	return found, err
}

func mayBeTranscript(name string) bool {
	return strings.HasSuffix(name, ".jsonl") || strings.HasPrefix(name, "session-") && strings.HasSuffix(name, ".json")
}

// Merge yields the events of one session's files, its own and its subagents', in
// the order of their times. A file is open only from its first event to its last.
func Merge(transcripts ...*Transcript) iter.Seq[*Event] {
	if len(transcripts) == 1 {
		return transcripts[0].Events()
	}
	type source struct {
		head *Event
		next func() (*Event, bool)
		stop func()
	}
	return func(yield func(*Event) bool) {
		waiting := slices.SortedStableFunc(slices.Values(transcripts), func(a, b *Transcript) int { return a.Started.Compare(b.Started) })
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
