package courtapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"bailiff/record"
)

// Memory keeps the last checkpoint that a client saw of a Court's register.
type Memory interface {
	// Last returns it, signed, or "".
	Last() string
	// Remember keeps a checkpoint that extends the last.
	Remember(checkpoint string) error
	// Forked keeps the evidence that a checkpoint does not extend the last.
	Forked(Fork) error
}

// Fork is two checkpoints, both signed by a Court, of which the later does not
// extend the earlier. If it is the smaller, the register was rolled back.
type Fork struct {
	CourtKey string         `json:"court_key"`
	Earlier  string         `json:"earlier"`
	Later    string         `json:"later"`
	Proof    tlog.TreeProof `json:"proof,omitempty"` // what the Court offered
}

// view is what a client knew of the register before a request. Only that can
// be held against the answer: another process may since have seen more.
type view struct {
	signed string
	record.Checkpoint
}

func (c *Client) view() (v view) {
	if c.Memory != nil {
		v.signed = c.Memory.Last()
		v.Checkpoint, _ = record.OpenCheckpoint(v.signed, c.Keys()...) // what the Court did not sign is no evidence
	}
	return v
}

// follow checks the checkpoint in an answer against the view before it.
func (c *Client) follow(ctx context.Context, before view, signed string, proof tlog.TreeProof) (now record.Checkpoint, err error) {
	err = c.WithNewestKey(ctx, func(key string) (err error) {
		now, err = record.OpenCheckpoint(signed, key)
		return err
	})
	switch {
	case err != nil:
		return now, fmt.Errorf("the checkpoint from %s: %w", c.URL, err)
	case c.Memory == nil || now == before.Checkpoint:
		return now, nil
	case now.Extends(before.Checkpoint, proof) != nil:
		return now, c.Memory.Forked(Fork{c.CourtKey, before.signed, signed, proof})
	}
	return now, c.Memory.Remember(signed)
}

// check verifies that an answer proves exactly what was lodged.
func (c *Client) check(ctx context.Context, before view, sent []Lodgement, got Lodged) error {
	if len(got.Receipts) != len(sent) {
		return fmt.Errorf("%s gave %d receipts for %d lodgements", c.URL, len(got.Receipts), len(sent))
	}
	checkpoint, err := c.follow(ctx, before, got.Receipts[0].Checkpoint, got.Consistency)
	if err != nil {
		return err
	}
	for i, r := range got.Receipts {
		if (Lodgement{r.Leaf.Kind, r.Leaf.Ref, r.Leaf.SHA256}) != sent[i] || !record.ValidName(r.Leaf.Agent) ||
			r.Checkpoint != got.Receipts[0].Checkpoint || checkpoint.Includes(r.Index, r.Leaf.Bytes(), r.Proof) != nil {
			return fmt.Errorf("the receipt from %s does not prove %s", c.URL, sent[i].Ref)
		}
	}
	return nil
}

// Lodge puts documents' hashes on the register and returns their receipts, in
// order and verified. Lodging something again is harmless.
func (c *Client) Lodge(ctx context.Context, lodgements ...Lodgement) (receipts []record.Receipt, err error) {
	for batch := range slices.Chunk(lodgements, MaxBatch) {
		var got Lodged
		before := c.view()
		if err := c.Do(ctx, http.MethodPost, V1+"/notarise", LodgeRequest{batch, before.Size}, &got); err != nil {
			return nil, err
		}
		if err := c.check(ctx, before, batch, got); err != nil {
			return nil, err
		}
		receipts = append(receipts, got.Receipts...)
	}
	return receipts, nil
}

// Seal lodges a chain's checkpoint, and returns it with its receipt. It fails
// with CodeSize if req.Old is not the size that the Court holds, or the chain is
// shorter than that, and with CodeConflict if the chain was rewritten.
func (c *Client) Seal(ctx context.Context, req SealRequest) (record.Seal, error) {
	chain, err := record.PeekCheckpoint(req.Checkpoint)
	if err != nil {
		return record.Seal{}, err
	}
	var got Lodged
	before := c.view()
	req.Since = before.Size
	if err := c.Do(ctx, http.MethodPost, V1+"/chains", req, &got); err != nil {
		return record.Seal{}, err
	}
	sent := Lodgement{record.LeafCheckpoint, strings.TrimPrefix(chain.Origin, record.OriginPrefix) + ":chain", record.Sum([]byte(req.Checkpoint))}
	if err := c.check(ctx, before, []Lodgement{sent}, got); err != nil {
		return record.Seal{}, err
	}
	return record.Seal{Checkpoint: req.Checkpoint, Key: req.Key, Receipt: &got.Receipts[0], Prev: req.Prev}, nil
}

// Seals returns the latest seal of each of this machine's chains whose ref or
// session id starts with prefix. The caller opens them.
func (c *Client) Seals(ctx context.Context, prefix string) (seals []record.Seal, err error) {
	for after := ""; ; {
		var page Seals
		if err := c.Do(ctx, http.MethodGet, V1+"/chains?"+url.Values{"prefix": {prefix}, "after": {after}}.Encode(), nil, &page); err != nil {
			return nil, err
		}
		seals = append(seals, page.Seals...)
		switch page.Next {
		case "":
			return seals, nil
		case after:
			return nil, errors.New("the Court's list of seals does not end")
		}
		after = page.Next
	}
}

// Find returns verified receipts for a document's hash, whoever lodged it.
func (c *Client) Find(ctx context.Context, document record.Hash) ([]record.Receipt, error) {
	var got Lodged
	if err := c.Do(ctx, http.MethodGet, V1+"/notarise/"+document.String(), nil, &got); err != nil {
		return nil, err
	}
	for _, receipt := range got.Receipts {
		err := c.WithNewestKey(ctx, func(key string) error {
			_, err := receipt.Verify(key)
			return err
		})
		if err != nil {
			return nil, err
		} else if receipt.Leaf.SHA256 != document {
			return nil, fmt.Errorf("%s gave a receipt for another document", c.URL)
		}
	}
	return got.Receipts, nil
}

// Checkpoint fetches the register's checkpoint, and checks it against the last one seen.
func (c *Client) Checkpoint(ctx context.Context) (record.Checkpoint, error) {
	var got Consistency
	before := c.view()
	if err := c.Do(ctx, http.MethodGet, V1+"/consistency?old="+strconv.FormatInt(before.Size, 10), nil, &got); err != nil {
		return record.Checkpoint{}, err
	}
	return c.follow(ctx, before, got.Checkpoint, got.Proof)
}
