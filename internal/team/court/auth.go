package court

import (
	"context"
	"encoding/binary"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// maxSkew is how far from the Court's clock a request may be dated.
const maxSkew = 5 * time.Minute

// authenticate finds out who signed a call, and refuses one that must not go further.
func (c *Court) authenticate(access Access, call *Call) error {
	signature, err := courtapi.Verify(call.Request, call.body, c.Origin)
	if err != nil {
		return courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeUnsigned, "the request must be signed to RFC 9421: %v", err)
	}
	call.Key = signature.KeyID
	// A key is looked up before anything is written for it, unless it was on the roll last time.
	last, seen := c.holders.Load(call.Key)
	if !seen {
		if err := c.identify(access, call); err != nil || c.Embedded {
			return err
		}
	}
	if skew := c.Now().Sub(signature.Created).Abs(); skew > maxSkew {
		return courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeClock,
			"the request is dated %s from the Court's clock: check this machine's", skew.Round(time.Second))
	}
	// Nothing is written for a stranger's signature. All that one can ask is safe to repeat, so it needs no nonce.
	if !seen && call.Agent.ID == 0 {
		return c.spend(call, 1)
	}
	n := newNonce(signature)
	if err := c.nonces.Do(call.Context(), n); err != nil {
		return err
	} else if n.replayed {
		return courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeReplayed, "this request was already received")
	}
	// The edition was read after this request arrived, so a revocation holds at once on every replica.
	if last, _ := last.(holder); seen && last.edition == n.edition {
		call.Agent = last.agent
		return nil
	}
	err = c.identify(access, call)
	if err == nil && call.Agent.ID != 0 {
		c.holders.Store(call.Key, holder{call.Agent, n.edition})
	} else {
		c.holders.Delete(call.Key)
	}
	return err
}

// holder is whose a key was, in one edition of the roll.
type holder struct {
	agent   courtapi.Agent
	edition int64
}

func (c *Court) identify(access Access, call *Call) (err error) {
	call.Agent, err = c.Roll.Holder(call.Context(), c.DB, call.Key)
	if access == Newcomer && courtapi.Is(err, courtapi.CodeUnknownKey) {
		return nil
	}
	return err
}

// nonce stands for one signature. The database holds it for as long as that could be accepted.
type nonce struct {
	id, created int64
	replayed    bool
	edition     int64 // of the roll, which is read once for all the nonces kept together
}

func newNonce(s courtapi.Signature) *nonce {
	// The low bits of the time lead, so that a second's inserts fall on few pages. The other 52 are a hash.
	sum := record.Sum([]byte(s.KeyID + s.Nonce))
	return &nonce{id: s.Created.Unix()&0x7ff<<52 | int64(binary.BigEndian.Uint64(sum[:])>>12), created: s.Created.UnixMilli()}
}

// keepNonces need not wait for the disk: whatever a request goes on to change
// is written later to the same journal, and so makes its nonce durable too.
func (c *Court) keepNonces(ctx context.Context, nonces []*nonce) error {
	return c.DB.Note(ctx, func(tx store.Tx) error {
		ids := make([]int64, len(nonces))
		for i, n := range nonces {
			ids[i] = n.id
		}
		old, err := store.All(ctx, tx, store.Value[int64], `SELECT id FROM nonces WHERE id IN LIST($1)`, ids)
		if err != nil {
			return err
		}
		edition, err := roll.Edition(ctx, tx)
		if err != nil {
			return err
		}
		seen := make(map[int64]bool, len(nonces))
		for _, id := range old {
			seen[id] = true
		}
		var rows [][]any
		for _, n := range nonces {
			n.replayed, n.edition = seen[n.id], edition
			if !n.replayed {
				seen[n.id], rows = true, append(rows, []any{n.id, n.created})
			}
		}
		return tx.Insert(ctx, "nonces (id, created)", rows)
	})
}

// sweepNonces allows for another replica's clock being as far behind as a machine's may be.
func (c *Court) sweepNonces(ctx context.Context) error {
	return c.DB.Note(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM nonces WHERE created < $1`, c.Now().Add(-2*maxSkew).UnixMilli())
		return err
	})
}

// spender is an agent, one key of a pool's agent, or else the network of a caller that is not enrolled.
type spender struct {
	agent int64
	name  string
}

func spenderOf(call *Call) spender {
	switch {
	case call.Agent.Pool:
		return spender{call.Agent.ID, call.Key}
	case call.Agent.ID != 0:
		return spender{agent: call.Agent.ID}
	}
	return spender{name: network(call.Request)}
}

// network names where a request came from. One IPv6 subscriber has a whole /64.
func network(r *http.Request) string {
	from, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return ""
	}
	address := from.Addr().Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

type allowances struct {
	mu   sync.Mutex
	left map[spender]*rate.Limiter
}

// spend takes writes from the caller's allowance.
func (c *Court) spend(call *Call, writes int) error {
	if c.Embedded || call.Method == http.MethodGet || call.Method == http.MethodHead {
		return nil
	}
	writes = min(writes, c.WriteAllowance) // a larger batch takes it all, rather than waiting for ever
	who := spenderOf(call)
	c.allowances.mu.Lock()
	defer c.allowances.mu.Unlock()
	if c.allowances.left == nil {
		c.allowances.left = map[spender]*rate.Limiter{}
	}
	left := c.allowances.left[who]
	if left == nil {
		left = rate.NewLimiter(rate.Limit(c.WriteAllowance)/60, c.WriteAllowance)
		c.allowances.left[who] = left
	}
	now := c.Now()
	if left.AllowN(now, writes) {
		return nil
	}
	over := courtapi.Refuse(http.StatusTooManyRequests, courtapi.CodeAllowance, "over the allowance of %d writes a minute", c.WriteAllowance)
	over.RetryAfter = time.Duration((float64(writes)-left.TokensAt(now))/float64(left.Limit())*float64(time.Second)) + time.Millisecond
	return over
}

// sweep forgets the allowances that are full again.
func (a *allowances) sweep(now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.left, func(_ spender, left *rate.Limiter) bool { return left.TokensAt(now) >= float64(left.Burst()) })
}
