package attest

import (
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"slices"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// The names that in-toto gives to its formats, and ours for the predicate.
const (
	PayloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	PredicateType = "urn:bailiff:attestation:v1"
)

// Envelope is a signed statement, in the DSSE format.
type Envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []Signature `json:"signatures"`
}

// Signature is one key's.
type Signature struct {
	KeyID string `json:"keyid"`
	Sig   []byte `json:"sig"`
}

// signed returns the bytes that DSSE signs.
func (e Envelope) signed() []byte {
	return fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(e.PayloadType), e.PayloadType, len(e.Payload), e.Payload)
}

type statement struct {
	Type          string    `json:"_type"`
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     predicate `json:"predicate"`
}

type subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

type predicate struct {
	Account
	Proofs []record.Bundle `json:"proofs"`
	// Key signs the envelope, and is given as PEM for other verifiers. Receipt shows that an agent on the register lodged it.
	Key      string         `json:"key"`
	Receipt  record.Receipt `json:"receipt"`
	CourtKey string         `json:"court_key"` // the register's; trusting it is the reader's choice
}

// Sign returns the account as a statement, with proofs of the lines that it rests on. Those must have been sealed.
func Sign(ctx context.Context, l *link.Link, a *Account) (Envelope, error) {
	p := predicate{Account: *a, Proofs: []record.Bundle{}}
	name, err := signerOf(l, a)
	if err != nil {
		return Envelope{}, err
	}
	agent, err := l.As(ctx, name)
	if err != nil {
		return Envelope{}, err
	}
	p.Key, err = toPEM(agent.Signer.Public())
	if err != nil {
		return Envelope{}, err
	}
	receipts, err := agent.Lodge(ctx, courtapi.Lodgement{Kind: entry.LeafMessage, Ref: refOf(a.Tree), SHA256: record.Sum([]byte(p.Key))})
	if err != nil {
		return Envelope{}, fmt.Errorf("lodging the statement's key: %w", err)
	}
	p.Receipt, p.CourtKey = receipts[0], agent.CourtKey

	sources := a.sources()
	for _, s := range a.Sessions {
		if len(sources[s.Ref]) == 0 {
			continue
		}
		bundle, err := prove(l.Home, s.Ref, p.CourtKey, sources[s.Ref])
		if err != nil {
			return Envelope{}, fmt.Errorf("session %s: %w", s.Ref, err)
		}
		p.Proofs = append(p.Proofs, bundle)
	}
	return seal(ctx, agent.Signer, p)
}

func (a *Account) digests() map[string]string {
	return map[string]string{"gitTree": a.Tree, "sha256": a.SHA256.String()}
}

func seal(ctx context.Context, signer courtapi.Signer, p predicate) (Envelope, error) {
	payload, err := json.Marshal(statement{statementType, []subject{{"tree", p.digests()}}, PredicateType, p})
	if err != nil {
		return Envelope{}, err
	}
	e := Envelope{PayloadType: PayloadType, Payload: payload}
	signature, err := signer.Sign(ctx, courtapi.Step{Note: string(e.signed())})
	e.Signatures = []Signature{{Sig: signature}}
	return e, err
}

// signerOf names an agent that is on the roll already, if there is one. The Clerk signs only for its own duties.
func signerOf(l *link.Link, a *Account) (string, error) {
	if len(a.Sessions) > 0 {
		return a.Sessions[0].Agent, nil
	}
	names, err := l.Names()
	names = slices.DeleteFunc(names, func(name string) bool { return name == entry.Clerk })
	return append(names, "attest")[0], err
}

func refOf(tree string) string { return "attest:" + tree }

func toPEM(key ed25519.PublicKey) (string, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})), err
}

func prove(h home.Home, ref, courtKey string, seqs []int64) (record.Bundle, error) {
	id, _ := home.ParseRef(ref)
	s, err := session.Open(h, id)
	if err != nil {
		return record.Bundle{}, err
	}
	return evidence.Prove(s, []string{courtKey}, seqs...)
}
