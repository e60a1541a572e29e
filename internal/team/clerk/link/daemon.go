package link

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"bailiff/internal/session/witness"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
)

// daemonKey is the Clerk's key as the operator's account has it: something to ask.
type daemonKey struct {
	*witness.Clerk
	public ed25519.PublicKey
}

func newDaemonKey(c *witness.Clerk) (courtapi.Signer, error) {
	public, err := courtapi.ParseKeyID(c.Key)
	return daemonKey{c, public}, err
}

func (k daemonKey) Public() ed25519.PublicKey { return k.public }

func (k daemonKey) Sign(_ context.Context, step courtapi.Step) ([]byte, error) {
	raw, err := json.Marshal(step)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(witness.Patience)
	reply, err := k.Ask(witness.Request{Sign: raw}, deadline)
	if _, unreadable := witness.Coded(err, witness.CodeUnreadable); unreadable && step.Request != nil {
		if err := k.Grant(deadline, k.complaint(step.Request.Body)...); err != nil {
			return nil, err
		}
		reply, err = k.Ask(witness.Request{Sign: raw}, deadline)
	}
	if refusal, ok := witness.Coded(err, witness.CodeRefused); ok {
		return nil, courtapi.Forbidden("%s", refusal.Message)
	}
	return reply.Signature, err
}

// complaint lists the file that a step names, and its folders up to the complaints root.
func (k daemonKey) complaint(body []byte) []string {
	var move procedure.Move
	paths := []string{k.Complaints}
	if json.Unmarshal(body, &move) == nil && filepath.IsLocal(move.File) {
		for name := filepath.Clean(move.File); name != "."; name = filepath.Dir(name) {
			paths = append(paths, filepath.Join(k.Complaints, name))
		}
	}
	return paths
}

// handOver retires the key file that the Clerk had before its daemon was
// installed, so that the Court knows the daemon as the same agent.
func (l *Link) handOver(ctx context.Context, path string) error {
	old, err := courtapi.ReadKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// Invalid means that the Court has the daemon's key already.
	if err := l.retire(ctx, old, l.Clerk); err != nil && !courtapi.Is(err, courtapi.CodeInvalid) {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
