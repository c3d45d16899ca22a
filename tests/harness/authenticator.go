package harness

import (
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// PlugInAuthenticator gives the browser Chromium's virtual authenticator, which stores passkeys and knows its holder.
// It returns the way to lose it.
func (b *Browser) PlugInAuthenticator() (lose func()) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, webauthn.Enable, webauthn.EnableParams{})
	require.NoError(b.t, err)
	added, err := chromedp.Call(b.tab, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: webauthn.AuthenticatorProtocolCtap2, Transport: webauthn.AuthenticatorTransportInternal,
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
		},
	})
	require.NoError(b.t, err)
	return func() {
		_, err := chromedp.Call(b.tab, webauthn.ClearCredentials, webauthn.ClearCredentialsParams(added))
		require.NoError(b.t, err)
	}
}
