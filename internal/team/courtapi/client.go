package courtapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"bailiff/internal/sys/plain"
)

const (
	callTimeout   = 15 * time.Second
	maxAnswer     = 256 << 20
	maxRetryAfter = time.Hour
)

// Client calls one Court as one agent.
type Client struct {
	URL       string // with no final slash
	Transport http.RoundTripper
	CourtKey  string           // as it was pinned
	Keyring   Keyring          // optional; without it, no other key is trusted
	Signer    Signer           // with none, requests are unsigned
	Memory    Memory           // optional
	Now       func() time.Time // optional
	Header    http.Header      // sent with every request
	// Reenrol, if set, is called when the Court does not know the key, and the request is then sent once more.
	Reenrol func(context.Context) error
}

// Do sends in as JSON, unless it is nil, and reads the answer into out, unless
// that is nil; a *[]byte takes the answer as it is. target is a path and query.
// A read that gets no answer is tried once more, and a write never is.
func (c *Client) Do(ctx context.Context, method, target string, in, out any) (err error) {
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	answer, err := c.send(ctx, method, target, body)
	if e, ok := Coded(err, CodeUnavailable); ok && e.Status == 0 && method == http.MethodGet && ctx.Err() == nil {
		answer, err = c.send(ctx, method, target, body)
	}
	if c.Reenrol != nil && Is(err, CodeUnknownKey) {
		if err = c.Reenrol(ctx); err == nil {
			answer, err = c.send(ctx, method, target, body)
		}
	}
	if err != nil || out == nil {
		return err
	}
	if raw, ok := out.(*[]byte); ok {
		*raw = answer
	} else if err := json.Unmarshal(answer, out); err != nil {
		return Refuse(0, CodeUnavailable, "%s did not answer as a Court does: %v", c.URL, err)
	}
	return nil
}

// NewRequest returns a signed request.
func (c *Client) NewRequest(ctx context.Context, method, target string, body []byte) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, method, c.URL+target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.Header != nil {
		r.Header = c.Header.Clone()
	}
	if body != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	if c.Signer == nil {
		return r, nil
	}
	now := time.Now
	if c.Now != nil {
		now = c.Now
	}
	signed := Request{method, r.URL.EscapedPath(), r.URL.RawQuery, body, r.Header.Get(HeaderInvite), Origin(c.CourtKey), now().Unix(), rand.Text()}
	return r, signed.Sign(ctx, c.Signer, r.Header)
}

func (c *Client) send(ctx context.Context, method, target string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	r, err := c.NewRequest(ctx, method, target, body)
	if err != nil {
		return nil, err
	}
	// A transport follows no redirect, so nothing signed is ever sent elsewhere.
	response, err := cmp.Or(c.Transport, http.DefaultTransport).RoundTrip(r)
	if err != nil {
		return nil, errors.Join(Refuse(0, CodeUnavailable, "the Court at %s was not reached", c.URL), err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, errors.Join(Refuse(0, CodeUnavailable, "the Court at %s broke off its answer", c.URL), err)
	} else if response.StatusCode != http.StatusOK {
		return nil, c.refusal(response, answer)
	}
	return answer, nil
}

// refusal reads an answer other than success. One that is not in the Court's
// own form came from something in between, so it is worth trying again.
func (c *Client) refusal(response *http.Response, answer []byte) *Error {
	e := &Error{}
	if json.Unmarshal(answer, e) != nil || e.Code == "" {
		e = &Error{Code: CodeUnavailable, Message: fmt.Sprintf("%s answered %s, and not as a Court does", c.URL, response.Status)}
	}
	e.Status, e.Message = response.StatusCode, plain.Line(e.Message, 2000)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		e.RetryAfter = min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	return e
}

// Me asks the Court about the calling agent.
func (c *Client) Me(ctx context.Context) (me Me, err error) {
	// An empty answer must not be read as saying that the company has no rules.
	if err = c.Do(ctx, http.MethodGet, V1+"/agents/me", nil, &me); err == nil && me.Handle == "" {
		err = Refuse(http.StatusOK, CodeUnavailable, "%s did not answer as a Court does", c.URL)
	}
	return me, err
}

// Enrol puts the client's key on the roll, or finds it there. If the handle is
// taken, as on an operator's second computer, it takes the one the Court suggests.
func (c *Client) Enrol(ctx context.Context, e Enrolment) (agent Agent, err error) {
	e.Key = KeyID(c.Signer.Public())
	for range 4 {
		err = c.Do(ctx, http.MethodPost, V1+"/enrol", e, &agent)
		taken, ok := Coded(err, CodeHandleTaken)
		if !ok {
			break
		}
		e.Handle = taken.Suggest
	}
	return agent, err
}

// With returns a client that also sends a header.
func (c *Client) With(header, value string) *Client {
	with := *c
	with.Header = c.Header.Clone()
	if with.Header == nil {
		with.Header = http.Header{}
	}
	with.Header.Set(header, value)
	return &with
}
