package signin

import (
	"cmp"
	"context"
	"fmt"

	"terse/app/accounts"
	"terse/auth"
)

// explainMatch logs why an address did not lead where its holder may have expected, and returns what to tell them.
// That is the same for every address, because an unvouched one may be someone else's.
func (h *Handler) explainMatch(ctx context.Context, provider *auth.Provider, result accounts.SignInResult) string {
	madeApart := result.Created && result.Doubt != ""
	if madeApart || result.HolderID != 0 || result.MissedAdmin {
		h.Log.WarnContext(ctx, "a sign-in was not matched by its e-mail address", "provider", provider.ID, "user", result.ID,
			"reason", cmp.Or(result.Doubt, "this sign-in already had an account of its own"),
			"address_of_user", result.HolderID, "in_admin_emails", result.MissedAdmin)
	}
	if !madeApart {
		return ""
	}
	return fmt.Sprintf("This is a new account: %s did not vouch for your e-mail address, so we did not look for an earlier one.",
		provider.Name)
}
