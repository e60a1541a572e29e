// Package daemon is the Clerk as a witness: a process under an account of its
// own, which holds the Clerk's key, inspects the machinery for itself, and keeps
// its own copy of every chain's checkpoint. It uses no network, and believes
// nothing that a caller tells it.
package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/courtapi"
)

const (
	maxRequest = 48 << 20 // a filing with its evidence, twice in base64
	maxCallers = 64
	watchEvery = time.Minute
)

// The folders of a place that the Clerk's account owns.
const (
	stateDir   = "state" // private
	runDir     = "run"
	adoptedDir = "adopted"
)

func keyPath(p witness.Place) string { return p.Path(stateDir, "clerk.key") }

// ErrAdopted ends Serve when the Clerk has adopted a release, so that it can go on as that one.
var ErrAdopted = errors.New("a newer release was adopted")

// Daemon is a Clerk at work.
type Daemon struct {
	*witness.Clerk
	Now func() time.Time
	Log *slog.Logger

	key     courtapi.Key
	adopted chan struct{}

	looking sync.Mutex // over the three below
	trusted trust
	hashes  map[string]hashed
	history []witness.Change

	keeping sync.Mutex // over the sessions' records
}

// Open reads a Clerk's key and what it has seen. Only its own account can.
func Open(clerk *witness.Clerk, log *slog.Logger) (d *Daemon, err error) {
	d = &Daemon{Clerk: clerk, Now: time.Now, Log: log, adopted: make(chan struct{}, 1), hashes: map[string]hashed{}, trusted: trustOf(clerk)}
	if d.key, err = courtapi.ReadKey(keyPath(clerk.Place)); err != nil {
		return nil, fmt.Errorf("the Clerk's key: %w", err)
	}
	d.history, err = files.ReadJSON[witness.Change](d.historyPath())
	return d, err
}

// Serve answers the operator's programs until ctx ends. It calls ready once they can reach it.
func (d *Daemon) Serve(ctx context.Context, ready func()) error {
	unlock, err := files.Lock(d.Path(stateDir, "lock"), 0)
	if errors.Is(err, files.ErrLocked) {
		return errors.New("the Clerk is running already")
	} else if err != nil {
		return err
	}
	defer unlock()
	listener, err := listen(d.Clerk)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	var work sync.WaitGroup
	defer work.Wait()
	defer stop(nil)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	work.Go(func() { stop(d.watch(ctx)) })
	ready()

	callers := make(chan struct{}, maxCallers)
	for {
		conn, err := listener.Accept()
		if err != nil {
			if cause := context.Cause(ctx); errors.Is(cause, ErrAdopted) {
				return cause
			} else if cause != nil {
				return nil
			}
			return err
		}
		// Checked before it takes a turn, so that another account cannot crowd the operator out.
		if err := admit(conn, d.Operator); err != nil {
			_ = conn.Close()
			continue
		}
		callers <- struct{}{}
		work.Go(func() {
			d.converse(conn)
			<-callers
		})
	}
}

// watch inspects between sessions too: with every hook gone, no session would ever ask.
func (d *Daemon) watch(ctx context.Context) error {
	for {
		d.status()
		select {
		case <-time.After(watchEvery):
		case <-d.adopted:
			return ErrAdopted
		case <-ctx.Done():
			return nil
		}
	}
}

func (d *Daemon) converse(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(witness.Patience)) // a closed connection fails below
	var request witness.Request
	reply := witness.Reply{Error: refuse("the Clerk cannot read the request")}
	if json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&request) == nil {
		reply = d.Answer(request)
	}
	_ = json.NewEncoder(conn).Encode(reply) // a caller that has stopped waiting asks again later
}

// Answer carries out one request.
func (d *Daemon) Answer(r witness.Request) (reply witness.Reply) {
	var err error
	switch {
	case r.Attest != nil:
		reply.Attestation, err = d.attest(*r.Attest)
	case r.Keep != nil:
		err = d.keep(*r.Keep)
	case r.Sign != nil:
		reply.Signature, err = d.sign(r.Sign)
	case r.Record != "":
		id, refErr := sessionOf(r.Record)
		one, readErr := d.record(id)
		reply.Records, err = []witness.Record{one}, cmp.Or(refErr, readErr)
	case r.Records != nil:
		reply.Records, err = d.records(*r.Records)
	case r.Status:
		reply.Status = d.status()
	default:
		err = refuse("the Clerk knows no such request")
	}
	if err == nil {
		return reply
	}
	refusal, ok := errors.AsType[*witness.Error](err)
	if !ok {
		refusal = &witness.Error{Code: witness.CodeFailed, Message: "the Clerk: " + err.Error()}
	}
	if refusal.Code != witness.CodeSize && refusal.Code != witness.CodeUnreadable {
		d.Log.Warn(refusal.Code, "why", refusal.Message)
	}
	return witness.Reply{Error: refusal}
}

func refuse(format string, args ...any) *witness.Error {
	return &witness.Error{Code: witness.CodeRefused, Message: fmt.Sprintf(format, args...)}
}
