package courtapi

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dunglas/httpsfv"
)

// Request is what a signature covers, in this profile of RFC 9421: the method,
// path, query and body, and the invitation if there is one. Its tag names the
// Court, which unlike the host survives a proxy, so no other Court accepts it.
type Request struct {
	Method  string `json:"method"`
	Path    string `json:"path"` // escaped
	Query   string `json:"query,omitempty"`
	Body    []byte `json:"body,omitempty"`
	Invite  string `json:"invite,omitempty"`
	Court   string `json:"court"`
	Created int64  `json:"created"`
	Nonce   string `json:"nonce"`
}

const signatureLabel = "bailiff"

func (r *Request) covered() (names, values []string) {
	names = []string{"@method", "@path", "@query", "content-digest"}
	values = []string{r.Method, r.Path, "?" + r.Query, digest(r.Body)}
	if r.Invite != "" {
		return append(names, strings.ToLower(HeaderInvite)), append(values, r.Invite)
	}
	return names, values
}

func (r *Request) params(names []string, key ed25519.PublicKey) string {
	return `("` + strings.Join(names, `" "`) + `");created=` + strconv.FormatInt(r.Created, 10) + `;nonce=` + strconv.Quote(r.Nonce) +
		`;keyid="` + KeyID(key) + `";alg="ed25519";tag=` + strconv.Quote(r.Court)
}

func (r *Request) base(key ed25519.PublicKey) []byte {
	names, values := r.covered()
	return signatureBase(names, values, r.params(names, key))
}

// signatureBase is RFC 9421, section 2.5.
func signatureBase(names, values []string, params string) []byte {
	base := make([]byte, 0, 512)
	for i, name := range names {
		base = append(append(append(append(append(base, '"'), name...), `": `...), values[i]...), '\n')
	}
	return append(append(base, `"@signature-params": `...), params...)
}

// digest is a Content-Digest of RFC 9530.
func digest(body []byte) string {
	sum := sha256.Sum256(body)
	return "sha-256=:" + base64.StdEncoding.EncodeToString(sum[:]) + ":"
}

// Sign sets the headers that sign r.
func (r *Request) Sign(ctx context.Context, by Signer, header http.Header) error {
	signature, err := by.Sign(ctx, Step{Request: r})
	if err != nil {
		return err
	}
	names, _ := r.covered()
	header.Set("Content-Digest", digest(r.Body))
	header.Set("Signature-Input", signatureLabel+"="+r.params(names, by.Public()))
	header.Set("Signature", signatureLabel+"=:"+base64.StdEncoding.EncodeToString(signature)+":")
	return nil
}

// Signature is a request's signature, once it has verified.
type Signature struct {
	KeyID   string
	Created time.Time
	Nonce   string
}

// message is the first signature on a request, with what it signs.
type message struct {
	names           []string
	params          *httpsfv.Params
	base, signature []byte
}

func parseMessage(r *http.Request) (m message, err error) {
	inputs, err := httpsfv.UnmarshalDictionary(r.Header.Values("Signature-Input"))
	if err != nil || len(inputs.Names()) == 0 {
		return m, errors.New("it has no Signature-Input that parses")
	}
	signatures, err := httpsfv.UnmarshalDictionary(r.Header.Values("Signature"))
	if err != nil {
		return m, errors.New("its Signature does not parse")
	}
	input, _ := inputs.Get(inputs.Names()[0])
	signature, _ := signatures.Get(inputs.Names()[0])
	components, isList := input.(httpsfv.InnerList)
	item, _ := signature.(httpsfv.Item)
	m.signature, _ = item.Value.([]byte)
	if !isList || m.signature == nil {
		return m, errors.New("its Signature and Signature-Input do not match")
	}
	var values []string
	for _, c := range components.Items {
		name, _ := c.Value.(string)
		value, ok := component(r, name)
		if !ok || len(c.Params.Names()) > 0 || slices.Contains(m.names, name) {
			return m, fmt.Errorf("the component %.40q is missing, repeated or not supported", name)
		}
		m.names, values = append(m.names, name), append(values, value)
	}
	params, err := httpsfv.Marshal(httpsfv.List{components})
	m.params, m.base = components.Params, signatureBase(m.names, values, params)
	return m, err
}

func component(r *http.Request, name string) (string, bool) {
	switch name {
	case "@method":
		return r.Method, true
	case "@authority":
		return strings.ToLower(r.Host), true
	case "@path":
		return r.URL.EscapedPath(), true
	case "@query":
		return "?" + r.URL.RawQuery, true
	}
	values := r.Header.Values(name)
	return strings.Join(values, ", "), len(values) > 0 && name == strings.ToLower(name)
}

func param[T any](m message, name string) T {
	found, _ := m.params.Get(name)
	value, _ := found.(T)
	return value
}

// Verify checks that r and its body were signed for the named Court, by the key
// that the signature names. Whose key that is, and whether the signature is
// fresh, are the caller's to check.
func Verify(r *http.Request, body []byte, court string) (Signature, error) {
	m, err := parseMessage(r)
	if err != nil {
		return Signature{}, err
	}
	required, _ := (&Request{Invite: r.Header.Get(HeaderInvite)}).covered()
	for _, name := range required {
		if !slices.Contains(m.names, name) {
			return Signature{}, fmt.Errorf("the signature does not cover %s", name)
		}
	}
	s := Signature{param[string](m, "keyid"), time.Unix(param[int64](m, "created"), 0), param[string](m, "nonce")}
	key, err := ParseKeyID(s.KeyID)
	switch {
	case err != nil:
		return Signature{}, err
	case s.Nonce == "":
		return Signature{}, errors.New("the signature has no nonce")
	case param[string](m, "tag") != court:
		return Signature{}, errors.New("it was signed for another Court, or for a key that this Court does not have")
	case r.Header.Get("Content-Digest") != digest(body):
		return Signature{}, errors.New("the body does not match its sha-256 Content-Digest")
	case !ed25519.Verify(key, m.base, m.signature):
		return Signature{}, errors.New("the signature does not verify")
	}
	return s, nil
}
