package overlap

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// The index is a fixed set of files to which marks are appended, a line each.
// A mark's key picks its file, so a lookup reads one small file however many
// sessions there are. It speaks only of work under way: losing it loses
// notices about writes already made, and nothing else.
const (
	indexDir  = "overlap-1" // another format takes another folder
	shards    = 64
	maxShard  = 16 << 20
	indexWait = 200 * time.Millisecond
	keepJobs  = 24 * time.Hour // and root commits
	keepWork  = 48 * time.Hour
)

// The keys of marks.
const (
	presenceKey = "present" // the session writes in a tree
	askedKey    = "asked"   // it was given a task in one
	filePrefix  = "f "      // it wrote a file; flag says that the file had no uncommitted changes before
	jobPrefix   = "j "      // its call started the command text in the folder tree.root; flag says detached
	rootPrefix  = "r "      // text is a repository's root commit
)

// mark is one fact in the index.
type mark struct {
	key, session string
	time         time.Time
	tree         workTree
	flag         bool
	call, text   string
}

// checksum is 32-bit FNV-1a.
func checksum(text string) uint64 {
	sum := uint32(2166136261)
	for i := range len(text) {
		sum = (sum ^ uint32(text[i])) * 16777619
	}
	return uint64(sum)
}

// field keeps the separators out of a field, with a byte that no path can hold.
func field(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\t", "\x00t"), "\n", "\x00n")
}

// line starts with a newline, which also ends any torn line before it.
func (m mark) line() string {
	fields := []string{m.key, m.session, strconv.FormatInt(m.time.UnixMilli(), 36), m.tree.root, m.tree.repo,
		m.tree.branch, strconv.FormatBool(m.flag)[:1], m.call, m.text}
	for i := range fields {
		fields[i] = field(fields[i])
	}
	text := strings.Join(fields, "\t") + "\t"
	return "\n" + text + strconv.FormatUint(checksum(text), 36)
}

// parseMarks returns the undamaged marks whose lines start with prefix.
func parseMarks(text, prefix string) []mark {
	marks := make([]mark, 0, strings.Count(text, "\n"+prefix))
	for line := range strings.SplitSeq(text, "\n") {
		end := strings.LastIndexByte(line, '\t') + 1
		if !strings.HasPrefix(line, prefix) {
			continue
		} else if sum, err := strconv.ParseUint(line[end:], 36, 32); err != nil || sum != checksum(line[:end]) {
			continue
		}
		var f [9]string
		escaped := strings.Contains(line, "\x00")
		for i := range f {
			f[i], line, _ = strings.Cut(line, "\t")
			if escaped {
				f[i] = strings.ReplaceAll(strings.ReplaceAll(f[i], "\x00t", "\t"), "\x00n", "\n")
			}
		}
		millis, _ := strconv.ParseInt(f[2], 36, 64)
		marks = append(marks, mark{f[0], f[1], time.UnixMilli(millis), workTree{f[3], f[4], f[5]}, f[6] == "t", f[7], f[8]})
	}
	return marks
}

// index reads each of its files at most once.
type index struct {
	home home.Home
	read map[string]string
}

func shardOf(key string) string {
	if key == presenceKey || key == askedKey {
		return key
	}
	return strconv.FormatUint(checksum(key)>>8%shards, 10)
}

func allShards() []string {
	names := []string{presenceKey, askedKey}
	for i := range shards {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

func (x *index) shard(name string) string {
	text, ok := x.read[name]
	if !ok {
		data, _ := files.Read(x.home.Path(indexDir, name), maxShard) // what cannot be read holds nothing
		text = string(data)
		if x.read == nil {
			x.read = map[string]string{}
		}
		x.read[name] = text
	}
	return text
}

// byTime puts in their place the marks that a resumed session added late.
func byTime(marks []mark) []mark {
	slices.SortStableFunc(marks, func(a, b mark) int { return a.time.Compare(b.time) })
	return marks
}

func (x *index) marks(key string) []mark {
	return byTime(parseMarks(x.shard(shardOf(key)), field(key)+"\t"))
}

func (x *index) allMarks() (marks []mark) {
	for _, name := range allShards() {
		marks = append(marks, parseMarks(x.shard(name), "")...)
	}
	return byTime(marks)
}

// lock keeps an append from landing in a file that Tidy is about to replace.
func (x *index) lock() (unlock func(), err error) {
	err = x.home.Into(x.home.Path(indexDir, "lock"), func(path string) (err error) {
		unlock, err = files.Lock(path, indexWait)
		return err
	})
	return unlock, err
}

func (x *index) add(marks ...mark) error {
	if len(marks) == 0 {
		return nil
	}
	unlock, err := x.lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, m := range marks {
		f, err := files.Open(x.home.Path(indexDir, shardOf(m.key)), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
		if err != nil {
			return err
		}
		_, err = f.WriteString(m.line())
		if err = errors.Join(err, f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Tidy drops from the index what can no longer give a notice. The background calls it.
func Tidy(h home.Home, now time.Time) (failed error) {
	x := index{home: h}
	over := map[string]bool{}
	needed := func(m mark) bool {
		if strings.HasPrefix(m.key, jobPrefix) || strings.HasPrefix(m.key, rootPrefix) {
			return now.Sub(m.time) < keepJobs
		}
		// An idle session may go on, and its changes are then still its own.
		if _, known := over[m.session]; !known {
			s, err := open(h, m.session)
			over[m.session] = errors.Is(err, session.ErrNone) || err == nil && s.Ended()
		}
		return !over[m.session] && now.Sub(m.time) < keepWork
	}
	for _, name := range allShards() {
		// The sessions are read before the lock is taken, and most files need no change.
		if text := x.shard(name); compact(text, needed) != text {
			failed = errors.Join(failed, x.rewrite(name, needed))
		}
	}
	return failed
}

func (x *index) rewrite(name string, needed func(mark) bool) error {
	unlock, err := x.lock()
	if err != nil {
		return err
	}
	defer unlock()
	path := x.home.Path(indexDir, name)
	data, err := files.Read(path, maxShard)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return files.Replace(path, []byte(compact(string(data), needed)))
}

// compact keeps each session's latest mark of each thing, if it is needed. A
// mark that says a file had no changes stays as long as an older one that it cancels.
func compact(text string, needed func(mark) bool) string {
	marks := byTime(parseMarks(text, ""))
	latest, older := map[mark]int{}, map[[2]string]bool{}
	for i, m := range marks {
		latest[mark{key: m.key, session: m.session, tree: m.tree, flag: m.flag}] = i
	}
	var kept []string
	for i, m := range marks {
		thing := [2]string{m.key, m.tree.root}
		if latest[mark{key: m.key, session: m.session, tree: m.tree, flag: m.flag}] == i &&
			(needed(m) || m.flag && older[thing] && strings.HasPrefix(m.key, filePrefix)) {
			kept, older[thing] = append(kept, m.line()), true
		}
	}
	return strings.Join(kept, "")
}
