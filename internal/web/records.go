package web

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/record"
)

const (
	recordsFresh  = 3 * time.Second
	registerFresh = time.Minute
	registerWait  = 10 * time.Second
	// verifiedUpTo is the longest chain, in lines, that is checked while its page waits.
	verifiedUpTo = 1000
)

// records verifies sealed sessions with the code of `bailiff verify`, each one again only when it may have changed.
type records struct {
	home home.Home

	mu        sync.Mutex
	reports   map[home.SessionID]stampedReport
	elsewhere *drain.Elsewhere // nil until it has been asked
	asked     time.Time
}

// stampedReport is a report, and the state of things that it is about.
type stampedReport struct {
	evidence.Report
	stamp recordStamp
}

// recordStamp is a session's files as the disk describes them, and what is known of its seals elsewhere.
type recordStamp struct {
	chain, seals, mandate, receipts, documents files.Info
	sealedElsewhere                            string
	unreached                                  bool
}

// brokenRecord is a sealed session that does not verify.
type brokenRecord struct {
	evidence.Report
	At time.Time // when it was last sealed or touched
}

func (c *records) stamp(id home.SessionID, elsewhere *drain.Elsewhere) recordStamp {
	s := session.Session{Dir: c.home.SessionDir(id)}
	stat := func(name string) files.Info { return files.Stat(s.Path(name)) }
	return recordStamp{
		stat(session.ChainFile), stat(evidence.SealsFile), stat(session.MandateFile), stat(evidence.ReceiptsFile),
		files.Stat(filepath.Dir(s.DocumentPath(record.Hash{}))), elsewhere.Latest(id), elsewhere.Unreached != nil,
	}
}

// check verifies one session, unless that was done with things as they are now.
func (c *records) check(id home.SessionID, elsewhere *drain.Elsewhere) stampedReport {
	stamp := c.stamp(id, elsewhere)
	c.mu.Lock()
	known, ok := c.reports[id]
	c.mu.Unlock()
	if ok && known.stamp == stamp && (known.Unknown == "" || stamp.unreached) {
		return known
	}
	known = stampedReport{elsewhere.Verify(id), stamp}
	c.keep(id, known)
	return known
}

func (c *records) keep(id home.SessionID, report stampedReport) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reports[id] = report
}

// ask reads what the register and the Clerk have of the sessions that start with prefix.
func (c *records) ask(ctx context.Context, prefix string) (*drain.Elsewhere, error) {
	ctx, stop := context.WithTimeout(ctx, registerWait)
	defer stop()
	court, err := link.Open(c.home)
	if err != nil {
		return nil, err
	}
	defer court.Close()
	return drain.AskElsewhere(ctx, court, prefix)
}

// isDue reports whether it is time to ask about every session again.
func (c *records) isDue() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.asked) > registerFresh
}

// latest returns the last answer about every session, or nil before the first.
func (c *records) latest() (_ *drain.Elsewhere, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.elsewhere == nil {
		return nil, nil
	}
	elsewhere := *c.elsewhere
	elsewhere.Keys, err = link.CourtKeys(c.home) // one can be newer than the answer
	return &elsewhere, err
}

// broken returns the sealed sessions that do not verify, the latest first. Only one call runs at a time.
func (c *records) broken(ctx context.Context) (broken []brokenRecord, err error) {
	if c.isDue() {
		asked, err := c.ask(ctx, "")
		if err != nil {
			return nil, err
		}
		c.mu.Lock()
		c.elsewhere, c.asked = asked, time.Now()
		c.mu.Unlock()
	}
	elsewhere, err := c.latest()
	if err != nil {
		return nil, err
	}
	onDisk, err := c.home.Sessions()
	sealed := map[home.SessionID]time.Time{}
	for _, id := range onDisk {
		if files.Stat(filepath.Join(c.home.SessionDir(id), evidence.SealsFile)).Exists() {
			sealed[id] = time.Time{}
		}
	}
	maps.Copy(sealed, elsewhere.SealedAt)
	for id, at := range sealed {
		if ctx.Err() != nil {
			break
		}
		if report := c.check(id, elsewhere); report.Problem != "" {
			times := []time.Time{at, report.stamp.chain.Changed(), files.Stat(c.home.SessionDir(id)).Changed()}
			broken = append(broken, brokenRecord{report.Report, slices.MaxFunc(times, time.Time.Compare)})
		}
	}
	slices.SortFunc(broken, func(a, b brokenRecord) int { return b.At.Compare(a.At) })
	return broken, errors.Join(err, ctx.Err())
}

func (l *Local) readBroken() func() reading[[]brokenRecord] {
	return l.broken.start(recordsFresh, func() ([]brokenRecord, error) { return l.records.broken(l.ctx) })
}

// sealing is how far a chain is sealed, and what that was checked against.
type sealing struct {
	evidence.Report
	Against  string // empty if it was not checked
	Checking bool   // it is being checked in the background
}

// upTo is the last line that is not to be marked as waiting for its seal. A broken chain waits for none.
func (s sealing) upTo() int64 {
	if s.Problem != "" {
		return allSealed
	}
	return s.Sealed
}

// seal verifies a session for its page. With askNow, the register is asked afresh.
func (l *Local) seal(ctx context.Context, id home.SessionID, lines int64, askNow bool) sealing {
	unchecked := sealing{Report: evidence.Report{Lines: lines, Sealed: evidence.SealedTo(l.machine.Home, id)}}
	against, ask := "its seals", l.elsewhere
	if askNow {
		against, ask = "the register", func() (*drain.Elsewhere, error) { return l.records.ask(ctx, id.String()) }
	}
	elsewhere, err := ask()
	if err != nil {
		unchecked.Unknown = err.Error()
		return unchecked
	}
	unchecked.Checking = true
	if elsewhere == nil {
		return unchecked
	}
	stamp := l.records.stamp(id, elsewhere)
	if lines <= verifiedUpTo {
		report := elsewhere.Verify(id)
		l.records.keep(id, stampedReport{report, stamp})
		return sealing{Report: report, Against: against}
	}
	read := slowFor[stampedReport](&l.longRecords, id.String()).start(0, func() (stampedReport, error) { return l.records.check(id, elsewhere), nil })()
	if read.Value.stamp != stamp {
		return unchecked
	}
	return sealing{Report: read.Value.Report, Against: against}
}

// elsewhere returns what the register and the Clerk had when they were last asked, or nil while the first answer is awaited.
func (l *Local) elsewhere() (*drain.Elsewhere, error) {
	if l.records.isDue() {
		if err := l.readBroken()().Err; err != nil {
			return nil, err
		}
	}
	return l.records.latest()
}
