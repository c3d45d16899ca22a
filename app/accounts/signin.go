package accounts

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"terse/app/fault"
	"terse/models"
)

// Identity is what a provider says about the person who has just signed in.
type Identity struct {
	Provider string
	Subject  string
	Email    string
	Name     string
	// Vouched means that the provider stands behind Email. Otherwise it is only display text.
	Vouched bool
}

// SignIn returns the identity's user. A new identity joins the account that has its vouched
// address, or else gets an account of its own.
func (s *Service) SignIn(ctx context.Context, identity Identity) (user *models.User, err error) {
	identity.Email, _ = ParseEmail(identity.Email) // An address that cannot be read is as good as none.
	identity.Vouched = identity.Vouched && identity.Email != ""
	identity.Name = strings.Join(strings.FieldsFunc(identity.Name, unicode.IsControl), " ")

	signIn := func(tx *models.Tx) error {
		if user, err = userFor(tx, identity); err != nil {
			return err
		}
		if identity.Vouched && !user.Admin && s.namedAsAdmin(identity.Email) {
			return setAdmin(tx, user.ID, true)
		}
		return nil
	}
	err = s.db.Write(ctx, signIn)
	if models.Duplicate(err) { // The same person signed in twice at once, and the other request won.
		err = s.db.Write(ctx, signIn)
	}
	return user, err
}

func (s *Service) namedAsAdmin(email string) bool {
	return slices.ContainsFunc(s.adminEmails, func(named string) bool { return emailKey(named) == emailKey(email) })
}

func userFor(tx *models.Tx, identity Identity) (*models.User, error) {
	var known models.User
	err := tx.Where("id = (SELECT user_id FROM identities WHERE provider = ? AND subject = ?)", identity.Provider, identity.Subject).
		Take(&known).Error
	if err == nil && known.EmailKey == nil && identity.Vouched {
		err = adoptAddress(tx, &known, identity.Email)
	}
	if !models.Missing(err) {
		return &known, err
	}
	user, err := joinOrCreate(tx, identity)
	if err != nil {
		return nil, err
	}
	return user, tx.Create(&models.Identity{Provider: identity.Provider, Subject: identity.Subject, UserID: user.ID}).Error
}

// adoptAddress lets an address that was verified after the first sign-in identify the account, if no other has it.
func adoptAddress(tx *models.Tx, user *models.User, email string) error {
	if _, err := find(tx.DB, email); !fault.Is(err, fault.NotFound) {
		return err
	}
	user.Email, user.EmailKey = email, new(emailKey(email))
	return tx.Select("email", "email_key").Updates(user).Error
}

func joinOrCreate(tx *models.Tx, identity Identity) (*models.User, error) {
	user := &models.User{Email: identity.Email, Name: identity.Name}
	if !identity.Vouched {
		return user, create(tx, user)
	}
	holder, err := find(tx.DB, identity.Email)
	if fault.Is(err, fault.NotFound) {
		user.EmailKey = new(emailKey(identity.Email))
		return user, create(tx, user)
	}
	if err == nil && holder.Name == "" {
		err = tx.Model(holder).Update("name", identity.Name).Error
	}
	return holder, err
}
