package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"terse/internal/fault"
	"terse/models"
)

const challengeLifetime = 5 * time.Minute

var errDeadChallenge = fault.New(fault.Invalid, "That request for a passkey has expired, or was answered already. Try again.")

// relyingParty is made for each use, since the site's name may change.
func (p *Passkeys) relyingParty() (*webauthn.WebAuthn, error) {
	if !p.site.TakesPasskeys() {
		return nil, fault.New(fault.NotFound, "Passkeys are not turned on here.")
	}
	return webauthn.New(&webauthn.Config{
		RPID: p.config.Public().Hostname(), RPDisplayName: p.site.Current().Name, RPOrigins: []string{p.config.BaseURL},
		// A passkey signs in by itself, so the device must know its holder and the account.
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			ResidentKey: protocol.ResidentKeyRequirementRequired, RequireResidentKey: new(true), UserVerification: protocol.VerificationRequired,
		},
	})
}

// holder is an account as go-webauthn sees it.
type holder struct {
	handle      []byte
	name, title string
	credentials []webauthn.Credential
}

func (h holder) WebAuthnID() []byte                         { return h.handle }
func (h holder) WebAuthnName() string                       { return h.name }
func (h holder) WebAuthnDisplayName() string                { return h.title }
func (h holder) WebAuthnCredentials() []webauthn.Credential { return h.credentials }

// holderOf gives an account with no passkey a new handle.
func holderOf(passkeys ...models.Passkey) (holder, error) {
	h := holder{handle: models.NewKey(), credentials: make([]webauthn.Credential, len(passkeys))}
	for i, passkey := range passkeys {
		h.handle = passkey.Handle
		if err := json.Unmarshal([]byte(passkey.Credential), &h.credentials[i]); err != nil {
			return h, fmt.Errorf("reading passkey %d: %w", passkey.ID, err)
		}
	}
	return h, nil
}

// keepChallenge stores a ceremony, so that any node can finish it and none can finish it twice.
func (p *Passkeys) keepChallenge(ctx context.Context, userID int64, ceremony *webauthn.SessionData) error {
	encoded, err := json.Marshal(ceremony)
	if err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Create(&models.PasskeyChallenge{
			TokenHash: models.HashToken(ceremony.Challenge), UserID: userID, Ceremony: string(encoded),
			ExpiresAt: p.db.Now().Add(challengeLifetime),
		}).Error
	})
}

func (p *Passkeys) spendChallenge(tx *models.Tx, userID int64, challenge string) (ceremony webauthn.SessionData, err error) {
	var encoded []string
	err = tx.Raw("DELETE FROM passkey_challenges WHERE token_hash = ? AND user_id = ? AND expires_at > ? RETURNING ceremony",
		models.HashToken(challenge), userID, p.db.Now()).Scan(&encoded).Error
	if err != nil {
		return ceremony, err
	}
	if len(encoded) == 0 {
		return ceremony, errDeadChallenge
	}
	err = json.Unmarshal([]byte(encoded[0]), &ceremony)
	return ceremony, err
}

// refuseAnswer words go-webauthn's objection to what a browser sent.
func refuseAnswer(err error) error {
	if objection, ok := errors.AsType[*protocol.Error](err); ok {
		return fault.New(fault.Invalid, "That passkey was not accepted: %.200s.", strings.TrimSuffix(objection.Details, "."))
	}
	return fault.New(fault.Invalid, "That passkey was not accepted, because its answer could not be read.")
}
