package auth

import (
	"cmp"
	"context"
	"net/http"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// wellKnown stands in for discovery where a provider's endpoints are fixed.
type wellKnown struct{ fixed *endpoints }

func newWellKnown(addresses *oidc.ProviderConfig) wellKnown {
	addresses.Algorithms = []string{oidc.RS256}
	// The provider keeps only the client from this context, to fetch keys with later.
	ctx := oidc.ClientContext(context.Background(), &http.Client{Timeout: providerTimeout})
	return wellKnown{&endpoints{Provider: addresses.NewProvider(ctx), authStyle: oauth2.AuthStyleInParams}}
}

//nolint:unparam // The signature is dialect's.
func (w wellKnown) endpoints(context.Context) (*endpoints, error) { return w.fixed, nil }

// via gives an endpoint's address, at the operator's proxy if there is one.
func via(proxy, origin, path string) string { return cmp.Or(proxy, origin) + path }
