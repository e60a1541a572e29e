package attest

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo/branch"
	"bailiff/record"
)

// Verified is a statement whose signature and proofs hold under the register that it names.
type Verified struct {
	Account
	Signer   string    `json:"signer"` // the agent's handle on that register
	Lodged   time.Time `json:"lodged"`
	CourtKey string    `json:"court_key"`
	Lines    int       `json:"lines"` // how many were proved
}

// Verify checks a statement against a checkout, with no network, and adds the reader's own
// requirements to those that it was made with. Whether its register is to be trusted is for the caller to say.
func Verify(e Envelope, at branch.Files, require []string) (*Verified, error) {
	var s statement
	err := json.Unmarshal(e.Payload, &s)
	p := &s.Predicate
	switch {
	case p.Version > Version:
		return nil, &record.NewerError{What: "the statement", Version: p.Version}
	case err != nil || e.PayloadType != PayloadType || s.Type != statementType || s.PredicateType != PredicateType:
		return nil, errors.New("it is not a statement that `bailiff attest` made")
	case !isSigned(e, p.Key):
		return nil, errors.New("its signature does not hold: it was changed after it was signed")
	case len(s.Subject) != 1 || !maps.Equal(s.Subject[0].Digest, p.digests()):
		return nil, errors.New("its subject is not the tree that it gives an account of")
	case p.Receipt.Leaf.SHA256 != record.Sum([]byte(p.Key)) || p.Receipt.Leaf.Ref != refOf(p.Tree):
		return nil, errors.New("it is signed with a key that was not lodged for these files")
	case p.Tree != at.Tree || p.State != at.State || p.SHA256 != at.SHA256:
		return nil, fmt.Errorf("it is about other files: those of commit %s, and not HEAD's", branch.Short(p.Commit))
	case len(at.Edited) > 0:
		return nil, fmt.Errorf("it is about HEAD's files, but %s has been changed here and not committed", at.Edited[0])
	}
	_, err = p.Receipt.Verify(p.CourtKey)
	if err != nil {
		return nil, err
	}

	v := &Verified{Account: p.Account, Signer: p.Receipt.Leaf.Agent, Lodged: p.Receipt.Leaf.Time, CourtKey: p.CourtKey}
	var chains []chain
	for _, bundle := range p.Proofs {
		checkpoint, lines, err := bundle.Verify(p.CourtKey)
		if err != nil {
			return nil, fmt.Errorf("a proof does not hold: %w", err)
		}
		chains = append(chains, chain{strings.TrimPrefix(checkpoint.Origin, record.OriginPrefix), lines})
		v.Lines += len(lines)
	}
	var own []string
	for _, required := range p.Required {
		own = append(own, required.Command)
	}
	if !slices.Equal(p.findings(), derive(at, own, chains).findings()) {
		return nil, errors.New("what it says of the checks, lifts or claims is not what its proved lines show")
	}
	require = slices.DeleteFunc(slices.Clone(require), func(command string) bool { return slices.Contains(own, command) })
	v.Recorded = derive(at, slices.Concat(own, require), chains)
	return v, nil
}

// findings spells what is said of the lines, without the wording, which another release may have changed.
func (r Recorded) findings() (list []string) {
	for _, required := range r.Required {
		list = append(list, fmt.Sprint(required))
	}
	for _, c := range r.Checks {
		if c.Result != NotRun {
			list = append(list, fmt.Sprint(c.Command, c.Result, c.Passed, c.Failed, c.Skipped, c.Source))
		}
	}
	for _, e := range slices.Concat(r.Lifted, r.Standing) {
		list = append(list, fmt.Sprint(e.Source))
	}
	return list
}

func isSigned(e Envelope, keyPEM string) bool {
	block, _ := pem.Decode([]byte(keyPEM))
	if block == nil {
		return false
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes) // a key that cannot be read signs nothing
	key, ok := parsed.(ed25519.PublicKey)
	return ok && slices.ContainsFunc(e.Signatures, func(s Signature) bool { return ed25519.Verify(key, e.signed(), s.Sig) })
}
