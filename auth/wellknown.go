package auth

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// wellKnown stands in for discovery where a provider's endpoints are fixed.
type wellKnown struct {
	fixed   *endpoints
	keysURL string
}

func newWellKnown(addresses *oidc.ProviderConfig) wellKnown {
	addresses.Algorithms = []string{oidc.RS256}
	// The provider keeps only the client from this context, to fetch keys with later.
	ctx := oidc.ClientContext(context.Background(), &http.Client{Timeout: providerTimeout})
	return wellKnown{&endpoints{Provider: addresses.NewProvider(ctx), authStyle: oauth2.AuthStyleInParams}, addresses.JWKSURL}
}

//nolint:unparam // The signature is dialect's.
func (w wellKnown) endpoints(context.Context) (*endpoints, error) { return w.fixed, nil }

func (w wellKnown) probe(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.keysURL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("fetching its keys: status %d", response.StatusCode)
	}
	return nil
}

// via gives an endpoint's address, at the operator's proxy if there is one.
func via(proxy, origin, path string) string { return cmp.Or(proxy, origin) + path }
