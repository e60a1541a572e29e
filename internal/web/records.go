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
)

// records verifies sealed sessions as `bailiff verify` does, each one again only when its files have changed.
type records struct {
	home home.Home

	mu      sync.Mutex
	reports map[home.SessionID]stampedReport
	held    map[home.SessionID]record.Seal // the register's latest seal of each session
	asked   time.Time                      // when held was read
}

// stampedReport is a report, and the state of the files that it is about.
type stampedReport struct {
	evidence.Report
	stamp recordStamp
}

// recordStamp is a session's chain, seals and mandate as the disk describes them.
type recordStamp struct{ chain, seals, mandate files.Info }

// brokenRecord is a sealed session that does not verify.
type brokenRecord struct {
	evidence.Report
	At time.Time // when it was last sealed or touched
}

func (c *records) stamp(id home.SessionID) recordStamp {
	stat := func(name string) files.Info { return files.Stat(filepath.Join(c.home.SessionDir(id), name)) }
	return recordStamp{stat(session.ChainFile), stat(evidence.SealsFile), stat(session.MandateFile)}
}

// check verifies one session, against the register's seal too if that has been read.
func (c *records) check(id home.SessionID, keys []string) stampedReport {
	stamp := c.stamp(id)
	c.mu.Lock()
	known, ok := c.reports[id]
	seal, isHeld := c.held[id]
	c.mu.Unlock()
	if ok && known.stamp == stamp && known.Unknown == "" {
		return known
	}
	var held []record.Seal
	if isHeld {
		held = append(held, seal)
	}
	known = stampedReport{evidence.Verify(c.home, id, keys, held...), stamp}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reports[id] = known
	return known
}

// askRegister learns which sessions were sealed, so that one that was deleted with its seals is missed.
// While a Court is out of reach, the seals on this machine are all there is to go by.
func (c *records) askRegister(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, registerWait)
	defer stop()
	court, err := link.Open(c.home)
	if err != nil {
		return
	}
	defer court.Close()
	seals, _ := court.Seals(ctx, "")
	past, _ := drain.ReadHistory(ctx, court)
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := map[home.SessionID]record.Seal{}
	for id, held := range past.Standing(evidence.ByChain(seals)) {
		if len(held) > 0 {
			latest[id] = held[len(held)-1]
		}
		if latest[id].Checkpoint != c.held[id].Checkpoint {
			delete(c.reports, id)
		}
	}
	c.held = latest
}

// broken returns the sealed sessions that do not verify, the latest first. Only one call runs at a time.
func (c *records) broken(ctx context.Context) (broken []brokenRecord, err error) {
	if time.Since(c.asked) > registerFresh {
		c.askRegister(ctx)
		c.asked = time.Now()
	}
	keys, err := link.CourtKeys(c.home)
	if err != nil {
		return nil, err
	}
	onDisk, err := c.home.Sessions()
	sealed := map[home.SessionID]record.Seal{}
	for _, id := range onDisk {
		if files.Stat(filepath.Join(c.home.SessionDir(id), evidence.SealsFile)).Exists() {
			sealed[id] = record.Seal{}
		}
	}
	maps.Copy(sealed, c.held)
	for id, seal := range sealed {
		if ctx.Err() != nil {
			break
		}
		report := c.check(id, keys)
		if report.Problem == "" {
			continue
		}
		times := []time.Time{report.stamp.chain.Changed(), files.Stat(c.home.SessionDir(id)).Changed()}
		if seal.Receipt != nil {
			times = append(times, seal.Receipt.Leaf.Time)
		}
		broken = append(broken, brokenRecord{report.Report, slices.MaxFunc(times, time.Time.Compare)})
	}
	slices.SortFunc(broken, func(a, b brokenRecord) int { return b.At.Compare(a.At) })
	return broken, errors.Join(err, ctx.Err())
}

func (l *Local) readBroken() func() reading[[]brokenRecord] {
	return l.broken.start(recordsFresh, func() ([]brokenRecord, error) { return l.records.broken(l.ctx) })
}

// checkLong verifies a long session in the background, and reports whether that is done for its files as they are now.
func (l *Local) checkLong(id home.SessionID, keys []string) (evidence.Report, bool) {
	stamp := l.records.stamp(id)
	read := slowFor[stampedReport](&l.longRecords, id.String()).start(0, func() (stampedReport, error) { return l.records.check(id, keys), nil })()
	return read.Value.Report, !read.At.IsZero() && read.Value.stamp == stamp
}
