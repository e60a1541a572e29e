package opencode

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// The database also holds credentials, so these read the tables session, message and part, and no other.
const (
	sessionsQuery = `SELECT id FROM session ORDER BY time_created`

	// A subagent's session is the one at the top of its line of parents.
	headerQuery = `
		WITH RECURSIVE above(id, parent) AS (
			SELECT id, parent_id FROM session WHERE id = ?1
			UNION SELECT session.id, session.parent_id FROM session JOIN above ON session.id = above.parent)
		SELECT json_object('opencode', id, 'top', (SELECT id FROM above WHERE parent IS NULL), 'created', time_created),
			(SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = ?1),
			max(time_updated, (SELECT coalesce(max(time_created), 0) FROM message WHERE session_id = ?1))
		FROM session WHERE id = ?1`

	// A user's message can hold a summary of every file changed in the turn, so only what is needed of one is taken.
	linesQuery = `
		SELECT json_object('id', message.id, 'created', part.time_created, 'directory', session.directory,
			'role', message.data ->> 'role', 'model', message.data ->> 'modelID', 'mode', message.data ->> 'mode',
			'error', message.data ->> '$.error.name', 'part', json(part.data))
		FROM message JOIN session ON session.id = message.session_id JOIN part ON part.message_id = message.id
		WHERE message.session_id = ?1 AND json_valid(message.data) AND json_valid(part.data)
			AND part.data ->> 'type' IN ('text', 'tool', 'compaction')
		ORDER BY message.time_created, message.id, part.id`
)

// TranscriptPlaces lists the databases. Each channel of releases has its own.
func (adapter) TranscriptPlaces(_ launcher.Profile, user string, getenv launcher.Getenv) (places []string) {
	dir := filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "opencode")
	names, _ := fs.Glob(os.DirFS(dir), "opencode*.db") // the pattern is sound
	for _, name := range names {
		places = append(places, filepath.Join(dir, name))
	}
	return places
}

func (adapter) Sniff(t *launcher.Transcript, header jsonl.Value) bool {
	id := header.Get("opencode").Str()
	if id == "" {
		return false
	}
	t.Launcher, t.Session, t.Started = Name, cmp.Or(header.Get("top").Str(), id), timeOf(header.Get("created"))
	if t.Session != id {
		t.Helper = launcher.Helper{ID: id}
	}
	return true
}

func timeOf(milliseconds jsonl.Value) time.Time {
	return time.UnixMilli(0).Add(milliseconds.Millis()).UTC()
}

type reader struct {
	*launcher.Reader
	speaking string // the message that the reply so far is from
	calling  string // the last message that called a tool
}

func (adapter) Replay(shared *launcher.Reader) func(jsonl.Value) bool {
	r := &reader{Reader: shared}
	return r.line
}

// line reads one part of a message.
func (r *reader) line(line jsonl.Value) bool {
	part := line.Get("part")
	r.Now.Cwd, r.Now.Time = line.Get("directory").Str(), timeOf(line.Get("created"))
	r.Now.Model = cmp.Or(line.Get("model").Str(), r.Now.Model)
	switch kind := part.Get("type").Word(); {
	case kind == "compaction":
		r.Compacted()
	case kind == "tool":
		r.calling = line.Get("id").Str()
		r.call(part)
	case kind != "text" || part.Get("synthetic") == "true" || line.Get("mode").Word() == "compaction":
	case line.Get("role").Word() == "user":
		r.Prompt(unquote(part.Get("text").Str()))
	case line.Get("error").Given():
		r.Interrupt()
	default:
		r.spoke(line.Get("id").Str(), part.Get("text").Str())
	}
	return part.IsObject()
}

func (r *reader) spoke(message, text string) {
	if message == r.calling || strings.TrimSpace(text) == "" {
		return
	}
	if r.Reply != nil && message == r.speaking {
		text = r.Reply.Reply + "\n" + text
	}
	r.speaking = message
	r.Say(text, message)
}

func (r *reader) call(part jsonl.Value) {
	state := part.Get("state")
	input := state.Get("input")
	c := launcher.Call{ID: part.Get("callID").Str(), Tool: part.Get("tool").Str(), Input: string(input), Dir: r.Now.Cwd}
	describe(&c, input)
	r.Before(c.ID, c)
	if end := state.Get("time", "end"); end != "" {
		r.Now.Time = timeOf(end)
	}
	e, _ := r.Ending(c.ID)
	// An error does not say whether the call ran or was refused, so it is left with no end.
	if state.Get("status").Word() == "completed" {
		readResult(e, state, "")
		r.After(e)
	}
}
