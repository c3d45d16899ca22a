package auth

import (
	"context"
	"encoding/json"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"terse/internal/fault"
	"terse/models"
)

// BeginSignIn returns the options for navigator.credentials.get. They name no account.
func (p *Passkeys) BeginSignIn(ctx context.Context) (*protocol.CredentialAssertion, error) {
	party, err := p.relyingParty()
	if err != nil {
		return nil, err
	}
	options, ceremony, err := party.BeginDiscoverableLogin()
	if err != nil {
		return nil, err
	}
	return options, p.keepChallenge(ctx, 0, ceremony)
}

// SignIn returns whose passkey gave a browser's answer.
func (p *Passkeys) SignIn(ctx context.Context, answer string) (userID int64, err error) {
	party, err := p.relyingParty()
	if err != nil {
		return 0, err
	}
	parsed, err := protocol.ParseCredentialRequestResponseBytes([]byte(answer))
	if err != nil {
		return 0, refuseAnswer(err)
	}
	var passkey models.Passkey
	err = p.db.Write(ctx, func(tx *models.Tx) error {
		ceremony, err := p.spendChallenge(tx, 0, parsed.Response.CollectedClientData.Challenge)
		if err != nil {
			return err
		}
		if err := tx.Locking().Where("credential_id = ?", parsed.RawID).Take(&passkey).Error; models.Missing(err) {
			return fault.New(fault.Invalid, "No account here has that passkey. It may have been removed in Settings.")
		} else if err != nil {
			return err
		}
		user, err := holderOf(passkey)
		if err != nil {
			return err
		}
		_, used, err := party.ValidatePasskeyLogin(func(_, _ []byte) (webauthn.User, error) { return user, nil }, ceremony, parsed)
		if err != nil {
			return refuseAnswer(err)
		}
		if used.Authenticator.CloneWarning {
			return fault.New(fault.Invalid, "That passkey was not accepted: its count of uses has gone back, so it may have been copied.")
		}
		encoded, err := json.Marshal(used)
		if err != nil {
			return err
		}
		return tx.Model(&passkey).Updates(map[string]any{"credential": string(encoded), "last_used_at": p.db.Now()}).Error
	})
	return passkey.UserID, err
}
