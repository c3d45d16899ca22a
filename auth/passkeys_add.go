package auth

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// BeginAdding returns the options for navigator.credentials.create. It checks the name now, before a device has stored anything.
func (p *Passkeys) BeginAdding(ctx context.Context, actor access.Actor, name string) (*protocol.CredentialCreation, error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return nil, err
	}
	party, err := p.relyingParty()
	if err != nil {
		return nil, err
	}
	if _, err := parsePasskeyName(name); err != nil {
		return nil, err
	}
	held, err := p.List(ctx, actor)
	if err := cmp.Or(err, mayAdd(actor, held)); err != nil {
		return nil, err
	}
	user, err := holderOf(held...)
	if err != nil {
		return nil, err
	}
	user.name = cmp.Or(actor.Email, access.Unnamed(actor.UserID))
	user.title = cmp.Or(actor.Name, user.name)
	options, ceremony, err := party.BeginRegistration(user,
		webauthn.WithExclusions(webauthn.Credentials(user.credentials).CredentialDescriptors()))
	if err != nil {
		return nil, err
	}
	return options, p.keepChallenge(ctx, actor.UserID, ceremony)
}

// mayAdd lets an admin who must use a passkey add only their first without one.
func mayAdd(actor access.Actor, held []models.Passkey) error {
	switch {
	case len(held) >= maxPasskeys:
		return fault.New(fault.QuotaExceeded, "One account may have %d passkeys. Remove one that you no longer use.", maxPasskeys)
	case len(held) > 0:
		return actor.RequirePasskey()
	}
	return nil
}

// Add stores the passkey in a browser's answer. The login session with this token then counts as signed in by passkey.
func (p *Passkeys) Add(ctx context.Context, actor access.Actor, sessionToken, name, answer string) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	party, err := p.relyingParty()
	if err != nil {
		return err
	}
	if name, err = parsePasskeyName(name); err != nil {
		return err
	}
	parsed, err := protocol.ParseCredentialCreationResponseBytes([]byte(answer))
	if err != nil {
		return refuseAnswer(err)
	}
	err = p.db.Write(ctx, func(tx *models.Tx) error {
		held, err := lockPasskeys(tx, actor.UserID)
		if err := cmp.Or(err, mayAdd(actor, held)); err != nil {
			return err
		}
		ceremony, err := p.spendChallenge(tx, actor.UserID, parsed.Response.CollectedClientData.Challenge)
		if err != nil {
			return err
		}
		credential, err := party.CreateCredential(holder{handle: ceremony.UserID}, ceremony, parsed)
		if err != nil {
			return refuseAnswer(err)
		}
		encoded, err := json.Marshal(credential)
		if err != nil {
			return err
		}
		passkey := models.Passkey{
			UserID: actor.UserID, CredentialID: credential.ID, Handle: ceremony.UserID, Credential: string(encoded), Name: name,
		}
		if err := tx.Create(&passkey).Error; err != nil {
			return err
		}
		return session(tx.DB, sessionToken).Update("by_passkey", true).Error
	})
	if models.Duplicate(err) {
		return fault.New(fault.Conflict, "That passkey has been added already.")
	}
	return err
}
