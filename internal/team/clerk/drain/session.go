package drain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// Done is what Session did.
type Done struct {
	Lodged int
	Sealed bool
}

// Session lodges and seals one session's new lines. The caller holds the home's lock.
func Session(ctx context.Context, l *link.Link, id home.SessionID) (done Done, err error) {
	s, err := session.Open(l.Home, id)
	if err != nil {
		return done, err
	}
	chain, err := files.Open(s.Path(session.ChainFile), os.O_RDWR)
	if err != nil {
		return done, err
	}
	defer chain.Close()

	// What the Court has lost, or holds another version of, is sent from its first line.
	again := resend(l.Home).Has(id)
	if again {
		if err := files.RemoveAll(s.Path(cursorFile)); err != nil {
			return done, err
		}
	}
	silent := witnessLate(l, s)
	u, w, err := read(s, chain)
	if err != nil {
		return done, err
	}
	if lines := transcripts(s, w.transcripts); len(lines) > 0 {
		if err := s.Append(l.Now(), lines...); err != nil {
			return done, err
		}
		if u, w, err = read(s, chain); err != nil {
			return done, err
		}
	}
	if u.Seq == u.from.Seq {
		return done, silent
	}
	if err := flush(s, chain, u, w); err != nil {
		return done, err
	}
	settleClerksPart(l, s, w.lodgements)
	// The Clerk and the Court each get their copy though the other is down.
	silent = cmp.Or(silent, showClerk(l, s, u, w.prev))
	if silent != nil && !errors.Is(silent, witness.ErrSilent) {
		return done, silent
	} else if silent != nil {
		delete(w.lodgements, entry.Clerk)
	}
	// A refused document must not keep the chain from being sealed, so it is reported last.
	done.Lodged, err = lodge(ctx, l, s, w.lodgements, again)
	if err != nil && !courtapi.Refused(err) {
		return done, err
	}
	if again || u.Seq > u.old && !u.endsAt(lastSealed(s)) {
		if err := seal(ctx, l, s, u, w.prev); err != nil {
			return done, cmp.Or(silent, err)
		}
		done.Sealed = true
	}
	if err = cmp.Or(silent, err); err != nil {
		return done, err
	}
	if again {
		err = resend(l.Home).Remove(id)
	}
	return done, errors.Join(err, saveCursor(s, u.Verified, l.Now()))
}

// work is what a chain's new lines ask for.
type work struct {
	lodgements  map[string][]courtapi.Lodgement // by local agent
	transcripts map[string]string               // paths not yet hashed, by helper; "" is the session's own
	prev        record.Hash                     // of the last line
}

func read(s *session.Session, chain *os.File) (unsealed, work, error) {
	w := work{lodgements: map[string][]courtapi.Lodgement{}, transcripts: map[string]string{}}
	u, err := readOn(s, chain)
	if err != nil {
		return u, w, err
	}
	for raw, err := range record.Lines(io.NewSectionReader(chain, u.from.Offset, u.Offset-u.from.Offset)) {
		if err != nil {
			return u, w, err
		}
		line, _ := record.Parse(raw) // it has just been verified
		w.prev = line.Prev
		for _, item := range entry.LodgedBy(line) {
			by := cmp.Or(item.By, s.Agent)
			w.lodgements[by] = append(w.lodgements[by], askedBy(s, item))
		}
		switch line.Kind {
		case entry.KindEnd:
			end, _ := entry.Decode[entry.End](line)
			w.transcripts[""] = cmp.Or(end.Transcript, s.Launch().Transcript)
		case entry.KindHelperEnd:
			end, _ := entry.Decode[entry.HelperEnd](line)
			w.transcripts[end.ID] = end.Transcript
		case entry.KindTranscript:
			transcript, _ := entry.Decode[entry.Transcript](line)
			delete(w.transcripts, transcript.Helper)
		}
	}
	return u, w, nil
}

// flush puts on disk what is about to be sealed, so that a power cut cannot look like tampering.
func flush(s *session.Session, chain *os.File, u unsealed, w work) error {
	var paths, dirs []string
	if u.from.Seq == 0 {
		paths = []string{s.Path(session.MandateFile), s.Path(session.KeyFile)}
		dirs = []string{s.Dir, s.Home.Path("sessions", s.ID.Launcher)}
	}
	for _, lodgement := range slices.Concat(slices.Collect(maps.Values(w.lodgements))...) {
		paths = append(paths, s.DocumentPath(lodgement.SHA256))
	}
	failed := chain.Sync()
	for _, path := range paths {
		if f, err := files.Open(path, os.O_RDWR); err == nil { // not every hash has a stored document
			failed = errors.Join(failed, f.Sync(), f.Close())
			dirs = append(dirs, filepath.Dir(path), s.Dir) // its name must last too
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		failed = errors.Join(failed, files.SyncDir(dir))
	}
	return failed
}

// lodge sends the Clerk's part first, since the rest rests on the mandate. With again, it also sends what it has receipts for.
func lodge(ctx context.Context, l *link.Link, s *session.Session, lodgements map[string][]courtapi.Lodgement, again bool) (int, error) {
	names := slices.Sorted(maps.Keys(lodgements))
	if i := slices.Index(names, entry.Clerk); i > 0 {
		names[0], names[i] = names[i], names[0]
	}
	var all []record.Receipt
	var failed error
	court, err := l.Client(ctx, nil)
	if err != nil {
		return 0, err
	}
	held := receipted(s, courtapi.Origin(court.CourtKey))
	for _, name := range names {
		fresh := slices.DeleteFunc(slices.Clone(lodgements[name]), func(l courtapi.Lodgement) bool { return !again && held[l] != nil })
		if len(fresh) == 0 {
			continue
		}
		agent, err := l.As(ctx, name)
		if err == nil {
			var receipts []record.Receipt
			receipts, err = agent.Lodge(ctx, fresh...)
			all = append(all, receipts...)
		}
		if err != nil && !courtapi.Refused(err) {
			return 0, err
		}
		failed = cmp.Or(failed, err)
	}
	if failed != nil { // they will all be asked for again
		return 0, failed
	}
	all = slices.DeleteFunc(all, func(r record.Receipt) bool {
		old := held[lodgementOf(r)]
		return old != nil && old.Index == r.Index && old.Leaf.Time.Equal(r.Leaf.Time)
	})
	return len(all), files.AppendJSON(s.Path(evidence.ReceiptsFile), all...)
}

// receipted returns what the session holds a receipt for, from the register with this origin.
// The cursor stays put while any part of a drain fails, and each try must not add the same receipts again.
func receipted(s *session.Session, origin string) map[courtapi.Lodgement]*record.Receipt {
	receipts, _ := evidence.Receipts(s.Home, s.ID) // what cannot be read is asked for again
	held := make(map[courtapi.Lodgement]*record.Receipt, len(receipts))
	for _, r := range receipts {
		if strings.HasPrefix(r.Checkpoint, origin+"\n") {
			held[lodgementOf(r)] = &r
		}
	}
	return held
}

// askedBy returns what a line of the session asks to have lodged.
func askedBy(s *session.Session, item entry.Lodgement) courtapi.Lodgement {
	return courtapi.Lodgement{Kind: item.Kind, Ref: s.ID.String() + item.Ref, SHA256: item.SHA256}
}

func lodgementOf(r record.Receipt) courtapi.Lodgement {
	return courtapi.Lodgement{Kind: r.Leaf.Kind, Ref: r.Leaf.Ref, SHA256: r.Leaf.SHA256}
}

// lastSealed returns the checkpoint of the session's latest seal, or the zero one.
func lastSealed(s *session.Session) record.Checkpoint {
	c, _ := record.PeekCheckpoint(evidence.LastSeal(s.Home, s.ID).Checkpoint)
	return c
}
