// Package sso asks an OpenID Connect provider who someone is, by the
// authorisation code flow with PKCE. What they may then do is for the roll to say.
package sso

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// Config is a Court's place at its provider.
type Config struct {
	Issuer, ClientID, ClientSecret string
	Scopes                         []string // beside openid, email and profile
	GroupsClaim                    string   // by default "groups"
	// AdminGroups, if there are any, decide at each sign-in who is an administrator.
	AdminGroups []string
	// Domains, if there are any, are the only ones whose addresses may sign in, and those need no invitation to Account.
	Domains []string
	Account string
	// TrustEmail takes an address of which the provider does not say whether it is verified.
	TrustEmail bool
}

// Provider is a provider that is looked up when it is first needed, so that a Court starts without it.
type Provider struct {
	Config
	client *http.Client

	mu    sync.Mutex
	found *oidc.Provider
}

// New checks a configuration. It calls nobody.
func New(c Config) (*Provider, error) {
	u, err := url.Parse(c.Issuer)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !courtapi.IsLoopback(u.Hostname())):
		return nil, errors.New("the issuer is an https:// URL")
	case c.ClientID == "":
		return nil, errors.New("an issuer needs a client id")
	}
	c.GroupsClaim, c.Account = cmp.Or(c.GroupsClaim, "groups"), cmp.Or(c.Account, roll.DefaultAccount)
	return &Provider{Config: c, client: &http.Client{Timeout: 10 * time.Second}}, nil
}

// Attempt is one sign-in under way. The browser keeps it in a cookie, so any replica can finish it.
type Attempt string

// NewAttempt returns a fresh secret.
func NewAttempt() Attempt { return Attempt(oauth2.GenerateVerifier()) }

// The provider is shown only hashes of the secret until the code is exchanged.
func (a Attempt) state() string { return record.Sum([]byte("state " + a)).String() }
func (a Attempt) nonce() string { return record.Sum([]byte("nonce " + a)).String() }

func (p *Provider) discover(ctx context.Context, redirect string) (*oidc.Provider, *oauth2.Config, error) {
	p.mu.Lock()
	found := p.found
	p.mu.Unlock()
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer); err != nil {
			return nil, nil, fmt.Errorf("reading the provider at %s: %w", p.Issuer, err)
		}
		p.mu.Lock()
		p.found = found
		p.mu.Unlock()
	}
	return found, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(), RedirectURL: redirect,
		Scopes: append([]string{oidc.ScopeOpenID, "email", "profile"}, p.Scopes...),
	}, nil
}

// Begin returns the provider's page for an attempt. It sends the browser back to redirect.
func (p *Provider) Begin(ctx context.Context, a Attempt, redirect string) (string, error) {
	_, config, err := p.discover(ctx, redirect)
	if err != nil {
		return "", err
	}
	return config.AuthCodeURL(a.state(), oidc.Nonce(a.nonce()), oauth2.S256ChallengeOption(string(a))), nil
}

// Finish reads the query that the browser came back with. A *courtapi.Error is fit to show.
func (p *Provider) Finish(ctx context.Context, a Attempt, redirect string, query url.Values) (roll.Identity, error) {
	if a == "" || query.Get("state") != a.state() {
		return roll.Identity{}, courtapi.Invalid("that sign-in was not begun in this browser, or took too long: try again")
	} else if refusal := query.Get("error"); refusal != "" {
		return roll.Identity{}, courtapi.Forbidden("the provider did not sign you in: %.200s", cmp.Or(query.Get("error_description"), refusal))
	}
	provider, config, err := p.discover(ctx, redirect)
	if err != nil {
		return roll.Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := config.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(string(a)))
	if err != nil {
		return roll.Identity{}, fmt.Errorf("exchanging the code: %w", err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return roll.Identity{}, err
	} else if token.Nonce != a.nonce() {
		return roll.Identity{}, errors.New("the ID token is for another sign-in")
	}
	claims, err := p.claims(ctx, provider, token, tokens)
	if err != nil {
		return roll.Identity{}, err
	}
	return p.identify(token.Subject, claims)
}

// claims returns those of the ID token, with any that it lacks from the UserInfo endpoint, where some providers keep them.
func (p *Provider) claims(ctx context.Context, provider *oidc.Provider, token *oidc.IDToken, tokens *oauth2.Token) (map[string]any, error) {
	var claims, more map[string]any
	if err := token.Claims(&claims); err != nil {
		return nil, err
	}
	enough := claims["email"] != nil && (claims["email_verified"] != nil || p.TrustEmail) && (claims[p.GroupsClaim] != nil || len(p.AdminGroups) == 0)
	if enough || provider.UserInfoEndpoint() == "" {
		return claims, nil
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, fmt.Errorf("reading the user's details: %w", err)
	} else if info.Subject != token.Subject {
		return nil, errors.New("the provider gave another user's details")
	} else if err := info.Claims(&more); err != nil {
		return nil, err
	}
	maps.Copy(more, claims)
	return more, nil
}

const googleIssuer = "https://accounts.google.com"

// identify holds a user's claims against the configuration.
func (c Config) identify(subject string, claims map[string]any) (roll.Identity, error) {
	id := roll.Identity{Subject: c.Issuer + " " + subject}
	id.Email, _ = claims["email"].(string)
	id.Name, _ = claims["name"].(string)
	domain := id.Email[strings.LastIndex(id.Email, "@")+1:]
	allowed := slices.ContainsFunc(c.Domains, func(d string) bool { return strings.ToLower(strings.TrimPrefix(d, "@")) == asciiLower(domain) })
	// Anyone with a mailbox at a company can make a private Google account under that address. Only the company's own have hd.
	allowed = allowed && (c.Issuer != googleIssuer || claims["hd"] != nil)
	switch verified := claims["email_verified"]; {
	case id.Email == "" || strings.ContainsAny(id.Email, " <>()\"") || strings.ToLower(id.Email) != asciiLower(id.Email):
		return id, courtapi.Forbidden("the provider gave no usable address for you")
	case verified == nil && !c.TrustEmail:
		return id, courtapi.Forbidden(
			"the provider does not say whether %s is verified: if it always is, serve the Court with --oidc-trust-email", id.Email)
	case verified != nil && verified != true && verified != "true":
		return id, courtapi.Forbidden("the provider has not verified %s", id.Email)
	case len(c.Domains) > 0 && !allowed:
		return id, courtapi.Forbidden("%s is not in a domain that may sign in here", id.Email)
	case allowed:
		id.Account = c.Account
	}
	if len(c.AdminGroups) > 0 {
		groups, isList := claims[c.GroupsClaim].([]any)
		if !isList {
			groups = []any{claims[c.GroupsClaim]}
		}
		id.Admin = new(slices.ContainsFunc(c.AdminGroups, func(name string) bool { return slices.Contains(groups, any(name)) }))
	}
	return id, nil
}

// asciiLower leaves other letters alone. Some of those, such as the Kelvin sign, would turn into someone else's address.
func asciiLower(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
