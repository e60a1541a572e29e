package session

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"slices"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// A cache is saved again once this many bytes of chain have been replayed on top of it.
const replayLimit = 4 << 10

// replay brings the named cache up to the chain's end. restore is given its
// saved state, if that still fits the chain, and reports whether it could be
// used; apply is given each later line; save returns the state to store.
//
// A cache is its last line's offset and hash, then the state.
func (s *Session) replay(name string, restore func([]byte) bool, apply func(raw []byte), save func() []byte) (last record.Line, err error) {
	chain, err := files.Open(s.Path(ChainFile), os.O_RDONLY)
	if err != nil {
		return last, err
	}
	defer chain.Close()

	const header = 8 + len(record.Hash{})
	var from int64
	cache, cached := files.LoadCache(s.Path(name))
	cached = cached && len(cache) >= header
	if cached {
		from = int64(binary.BigEndian.Uint64(cache))
	}
	for {
		at, lastAt, lastRaw := from, from, []byte(nil)
		for raw, err := range record.Lines(io.NewSectionReader(chain, from, 1<<62)) {
			if err != nil {
				return last, err
			}
			if at == from && cached {
				if record.Sum(raw) != record.Hash(cache[8:]) || !restore(cache[header:]) {
					break
				}
			} else {
				apply(raw)
			}
			lastAt, lastRaw, at = at, append(lastRaw[:0], raw...), at+int64(len(raw))+1
		}
		if cached && at == from {
			from, cached = 0, false // the chain is not the one that was summarised
			continue
		}
		if lastAt-from > replayLimit {
			sum := record.Sum(lastRaw)
			// A cache that cannot be saved is rebuilt next time.
			_ = files.SaveCache(s.Path(name), slices.Concat(binary.BigEndian.AppendUint64(nil, uint64(lastAt)), sum[:], save()))
		}
		if last, err = record.Parse(lastRaw); err != nil && at > 0 {
			last.Seq = -1 // damaged, which verify will report; the session still exists
		}
		last.Body = nil
		return last, nil
	}
}

// load reads the kept lines. The summary holds them as they are on the chain.
func (s *Session) load() (err error) {
	var kept []byte
	s.Last, err = s.replay("summary",
		func(state []byte) bool { kept = state; return true },
		func(raw []byte) {
			if kind := record.KindOf(raw); entry.Kept(string(kind)) {
				kept = append(append(kept, raw...), '\n')
			} else if len(kept) == 0 && string(kind) == record.KindPrune {
				kept = keptThroughPrune(raw)
			}
		},
		func() []byte { return kept })
	if err != nil {
		return err
	}
	for raw := range bytes.Lines(kept) {
		if line, err := record.Parse(raw[:len(raw)-1]); err == nil {
			s.kept = append(s.kept, line)
		}
	}
	return nil
}

func (s *Session) readKey() []byte {
	key, err := files.Read(s.Path(KeyFile), 100)
	if err != nil {
		return New(s.Home, s.ID, "", "").key // hashes under a lost key still give nothing away
	}
	return key
}

func keptThroughPrune(raw []byte) (kept []byte) {
	line, _ := record.Parse(raw)
	prune, _ := entry.Decode[entry.Prune](line) // damage is for verify to report
	for _, raw := range prune.Kept {
		kept = append(append(kept, raw...), '\n')
	}
	return kept
}

func (s *Session) note(line record.Line) {
	if entry.Kept(line.Kind) {
		s.kept = append(s.kept, line)
	}
	line.Body = nil
	s.Last = line
}

// Folder is state that is derived from a chain, and that encoding/json can store.
type Folder interface {
	// Apply takes the next line. Its Body is valid only during the call.
	Apply(record.Line)
}

// Fold returns the state that results from applying every line of the chain
// to a zero S. It keeps a cache in the named file and replays only what is
// new, so change the name when S or its meaning changes.
func Fold[S any, P interface {
	*S
	Folder
}](s *Session, name string) (P, error) {
	state, first := P(new(S)), true
	_, err := s.replay(name,
		func(saved []byte) bool {
			if json.Unmarshal(saved, state) != nil {
				state = new(S)
				return false
			}
			first = false
			return true
		},
		func(raw []byte) {
			line, err := record.Parse(raw)
			if err == nil && first && line.Kind == record.KindPrune {
				applyPruned(state, line)
			}
			first = false
			if err == nil {
				state.Apply(line)
			}
		},
		func() []byte {
			saved, _ := json.Marshal(state) // what cannot be stored is not restored
			return saved
		})
	return state, err
}

// applyPruned gives a fold what a tombstone still says of the lines before it: that some are missing, and the last checks.
func applyPruned(state Folder, tombstone record.Line) {
	state.Apply(record.Line{Time: tombstone.Time, Kind: entry.KindGap, Body: []byte("{}")})
	prune, _ := entry.Decode[entry.Prune](tombstone) // damage is for verify to report
	for _, raw := range prune.Checks {
		if line, err := record.Parse([]byte(raw)); err == nil {
			state.Apply(line)
		}
	}
}
