package court

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"bailiff/internal/team/court/register"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

const (
	v1        = courtapi.V1
	plainText = "text/plain; charset=utf-8"
)

func (c *Court) registerRoutes() []Route {
	return []Route{
		Handle("POST "+v1+"/notarise", "Put documents' hashes on the register", Enrolled, c.lodge).Limit(512 << 10),
		Handle("GET "+v1+"/notarise/{sha256}", "Get the receipts for a document's hash", Public, c.find),
		Handle("POST "+v1+"/chains", "Lodge a chain's checkpoint", Enrolled, c.seal),
		Handle("GET "+v1+"/chains", "List the latest seals of the caller's machine", Enrolled, c.seals).Takes("prefix", "after"),
		Handle("GET "+v1+"/chains/conflicts", "List the checkpoints of the caller's machine that were refused, or replaced another", Enrolled,
			func(ctx context.Context, call *Call, _ None) ([]courtapi.Conflict, error) {
				return register.Conflicts(ctx, c.DB, call.Agent.Machine)
			}),
		Handle("GET "+v1+"/chains/unwitnessed", "List the sessions of the caller's machine that its Clerk did not attest", Enrolled,
			func(ctx context.Context, call *Call, _ None) ([]Unattested, error) {
				return Unwitnessed(ctx, c.DB, call.Agent.Machine)
			}),
		Handle("GET "+v1+"/consistency", "Prove the register consistent with an earlier size", Public, c.consistency).Takes("old", "size"),
		Handle("GET /checkpoint", "The register's signed checkpoint (C2SP tlog-checkpoint)", Public,
			func(ctx context.Context, _ *Call, _ None) (Raw, error) {
				_, checkpoint, err := c.Register.Checkpoint(ctx)
				return Raw{Type: plainText, Body: []byte(checkpoint)}, err
			}),
		Handle("GET /tile/{path...}", "The register's tiles (C2SP tlog-tiles)", Public, c.tile),
	}
}

func (c *Court) lodge(ctx context.Context, call *Call, in courtapi.LodgeRequest) (courtapi.Lodged, error) {
	if len(in.Lodgements) == 0 || len(in.Lodgements) > courtapi.MaxBatch {
		return courtapi.Lodged{}, courtapi.Invalid("a request holds 1 to %d lodgements", courtapi.MaxBatch)
	}
	for _, l := range in.Lodgements {
		// Else a checkpoint could get a receipt without being held against the one before it.
		if l.Kind == record.LeafCheckpoint || l.Kind == register.LeafConflict {
			return courtapi.Lodged{}, courtapi.Invalid("a leaf of kind %q comes only from POST %s/chains", l.Kind, v1)
		}
	}
	if err := c.checkWitness(ctx, call.Agent, in.Lodgements); err != nil {
		return courtapi.Lodged{}, err
	}
	receipts, err := c.Register.Lodge(ctx, call.Lodger(), in.Lodgements...)
	if err == nil {
		err = c.noteWitness(ctx, call.Agent.Machine, receipts)
	}
	if err != nil {
		return courtapi.Lodged{}, err
	}
	return c.lodged(ctx, in.Since, receipts...)
}

// lodged adds the proof that the receipts' checkpoint extends what the caller last saw.
func (c *Court) lodged(ctx context.Context, since int64, receipts ...record.Receipt) (courtapi.Lodged, error) {
	checkpoint, err := record.PeekCheckpoint(receipts[0].Checkpoint)
	if err != nil {
		return courtapi.Lodged{}, err
	}
	proof, err := c.Register.Consistency(ctx, since, checkpoint.Size)
	return courtapi.Lodged{Receipts: receipts, Consistency: proof}, err
}

func (c *Court) seal(ctx context.Context, call *Call, in courtapi.SealRequest) (courtapi.Lodged, error) {
	if !courtapi.SameKey(in.Key, call.Key) {
		return courtapi.Lodged{}, courtapi.Forbidden("a checkpoint is lodged by the key that signed it")
	}
	if c.RequireWitness {
		chain, _ := record.PeekCheckpoint(in.Checkpoint) // the register refuses what is not one
		if err := c.requireWitness(ctx, call.Agent.Machine, strings.TrimPrefix(chain.Origin, record.OriginPrefix)); err != nil {
			return courtapi.Lodged{}, err
		}
	}
	receipt, err := c.Register.Seal(ctx, call.Lodger(), call.Agent.Machine, in)
	if courtapi.Is(err, courtapi.CodeConflict) {
		c.Log.WarnContext(ctx, "conflicting checkpoint", "agent", call.Agent.Handle, "error", err)
	}
	if err != nil {
		return courtapi.Lodged{}, err
	}
	return c.lodged(ctx, in.Since, receipt)
}

func (c *Court) seals(ctx context.Context, call *Call, _ None) (courtapi.Seals, error) {
	query := call.URL.Query()
	return c.Register.Seals(ctx, call.Agent.Machine, query.Get("prefix"), query.Get("after"))
}

func (c *Court) find(ctx context.Context, call *Call, _ None) (courtapi.Lodged, error) {
	document, err := record.ParseHash(strings.ToLower(call.PathValue("sha256")))
	if err != nil {
		return courtapi.Lodged{}, courtapi.Invalid("%v", err)
	}
	receipts, err := c.Register.Find(ctx, document)
	if err == nil && len(receipts) == 0 {
		err = courtapi.NotFound("nothing with that hash is on the register")
	}
	return courtapi.Lodged{Receipts: receipts}, err
}

func (c *Court) consistency(ctx context.Context, call *Call, _ None) (out courtapi.Consistency, err error) {
	latest, checkpoint, err := c.Register.Checkpoint(ctx)
	if err != nil {
		return out, err
	}
	query := call.URL.Query()
	old, oldErr := strconv.ParseUint(cmp.Or(query.Get("old"), "0"), 10, 62)
	size, sizeErr := strconv.ParseUint(cmp.Or(query.Get("size"), strconv.FormatInt(latest, 10)), 10, 62)
	if oldErr != nil || sizeErr != nil || int64(size) > latest {
		return out, courtapi.Invalid("old and size are numbers of entries, and the register has %d", latest)
	}
	proof, err := c.Register.Consistency(ctx, int64(old), int64(size))
	return courtapi.Consistency{Checkpoint: checkpoint, Proof: proof}, err
}

func (c *Court) tile(ctx context.Context, call *Call, _ None) (Raw, error) {
	path := call.PathValue("path")
	if strings.HasPrefix(path, "entries/") && !c.PublicEntries {
		return Raw{}, courtapi.Forbidden("the register's entries name every account's agents and sessions, and are served only with --public-entries")
	}
	tile, err := c.Register.Tile(ctx, path)
	return Raw{Type: "application/octet-stream", Body: tile, Immutable: true}, err
}
