// Package auth finds out who is asking: through an OpenID Connect provider, a login session,
// a one-time sign-in link, a passkey or an API key.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"terse/app/accounts"
	"terse/app/config"
)

const providerTimeout = 10 * time.Second

// Provider is one way to sign in.
type Provider struct {
	// ID names the provider in paths, as in /auth/google.
	ID string
	// Key is what its identities are stored under. Compare them with this, never with ID.
	Key string
	// Name is what people call it.
	Name string
	// StartURL is on the public host even if the page that links to it is not, because the
	// callback is, and it needs the cookie that is set here.
	StartURL string

	dialect dialect
	oauth   oauth2.Config
	client  *http.Client
}

// dialect is what differs from one provider to the next.
type dialect interface {
	endpoints(ctx context.Context) (*endpoints, error)
	probe(ctx context.Context) error
	identify(ctx context.Context, token *oauth2.Token, person claims) (accounts.Identity, error)
}

type endpoints struct {
	*oidc.Provider
	// authStyle is always set: left to guess, x/oauth2 sends a one-time code twice.
	authStyle oauth2.AuthStyle
}

// Providers are the configured ways to sign in, in the order of their buttons.
type Providers []*Provider

// NewProviders makes no connection, so a provider that is down cannot stop Terse from starting.
func NewProviders(cfg *config.Config) Providers {
	var providers Providers
	add := func(key, name, clientID, secret string, speaks dialect, scopes ...string) {
		if clientID == "" {
			return
		}
		id, _ := SplitKey(key)
		providers = append(providers, &Provider{
			ID: id, Key: key, Name: name, StartURL: cfg.BaseURL + "/auth/" + id,
			dialect: speaks, client: &http.Client{Timeout: providerTimeout},
			oauth: oauth2.Config{
				ClientID: clientID, ClientSecret: secret, Scopes: scopes,
				RedirectURL: cfg.BaseURL + "/auth/" + id + "/callback",
			},
		})
	}
	add("google", "Google", cfg.Google.ClientID, cfg.Google.ClientSecret,
		newGoogle(cfg.Google), "openid", "email", "profile")
	add("facebook", "Facebook", cfg.Facebook.ClientID, cfg.Facebook.ClientSecret,
		newFacebook(cfg.Facebook), "openid", "email")
	// Subjects are unique only within an issuer, so after a change of provider its user "1" must not get the last one's account.
	add("oidc:"+cfg.OIDC.Issuer, cfg.OIDC.Name, cfg.OIDC.ClientID, cfg.OIDC.ClientSecret,
		&discovered{settings: cfg.OIDC}, "openid", "email", "profile")
	return providers
}

// Find returns the provider with that id, if it is configured.
func (providers Providers) Find(id string) (*Provider, bool) {
	for _, provider := range providers {
		if provider.ID == id {
			return provider, true
		}
	}
	return nil, false
}

// Keys lists the keys under which an identity is a way in today.
func (providers Providers) Keys() []string {
	keys := make([]string, len(providers))
	for i, provider := range providers {
		keys[i] = provider.Key
	}
	return keys
}

// SplitKey reads a provider's key, even if it is no longer offered. Only the operator's own provider has an issuer.
func SplitKey(key string) (id, issuer string) {
	id, issuer, _ = strings.Cut(key, ":")
	return id, issuer
}

// Probe asks the provider afresh for a public document. Only a sign-in can try the client's secret.
func (p *Provider) Probe(ctx context.Context) error { return p.dialect.probe(ctx) }

// Attempt ties a provider's answer to the browser that asked. That browser keeps it meanwhile.
type Attempt struct {
	State, Nonce, Verifier string
}

// Begin returns where to send the browser.
func (p *Provider) Begin(ctx context.Context) (string, Attempt, error) {
	oauth, _, err := p.connect(oidc.ClientContext(ctx, p.client))
	if err != nil {
		return "", Attempt{}, err
	}
	attempt := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return oauth.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// Finish trades the code for the person's identity. The caller has compared the state.
// Its errors are for the operator's log, not for the page.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, code string) (accounts.Identity, error) {
	ctx = oidc.ClientContext(ctx, p.client)
	oauth, issuer, err := p.connect(ctx)
	if err != nil {
		return accounts.Identity{}, err
	}
	token, err := oauth.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return accounts.Identity{}, exchangeError(err, code)
	}
	raw, _ := token.Extra("id_token").(string)
	person, err := verify(ctx, issuer.Verifier(&oidc.Config{ClientID: oauth.ClientID}), raw, attempt.Nonce)
	if err != nil {
		return accounts.Identity{}, fmt.Errorf("checking the ID token: %w", err)
	}
	identity, err := p.dialect.identify(ctx, token, person)
	identity.Provider = p.Key
	return identity, err
}

func (p *Provider) connect(ctx context.Context) (*oauth2.Config, *endpoints, error) {
	issuer, err := p.dialect.endpoints(ctx)
	if err != nil {
		return nil, nil, err
	}
	oauth := p.oauth
	oauth.Endpoint = issuer.Endpoint()
	oauth.Endpoint.AuthStyle = issuer.authStyle
	return &oauth, issuer, nil
}

// exchangeError reads the body because Facebook's errors are not in RFC 6749's shape.
func exchangeError(err error, code string) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		reason := cmp.Or(strings.TrimSpace(refusal.ErrorCode+" "+refusal.ErrorDescription), string(refusal.Body))
		return fmt.Errorf("exchanging the code: status %d, %.300s",
			refusal.Response.StatusCode, strings.ReplaceAll(reason, code, "[code]"))
	}
	return fmt.Errorf("exchanging the code: %w", err)
}
