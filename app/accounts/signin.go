package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// Identity is what a provider says about the person who has just signed in. One that came by a link has no Provider.
type Identity struct {
	Provider string
	Subject  string
	Email    string
	Name     string
	// Vouched means that the provider stands behind Email. Otherwise it is only display text.
	Vouched bool
	// Doubt tells the operator why, if it does not.
	Doubt string
}

// SignInResult is the account that a sign-in reached, and what its address did not bring about.
type SignInResult struct {
	*models.User
	// Created means that the sign-in made the account.
	Created bool
	// Doubt is why the address was not believed, or empty if it was.
	Doubt string
	// HolderID is another account that has the address, or 0.
	HolderID int64
	// MissedAdmin means that the address would have made an admin, had it been vouched for.
	MissedAdmin bool
}

// VouchedEmail is the address if it can be believed, or else empty.
func (i Identity) VouchedEmail() string {
	if email, err := ParseEmail(i.Email); err == nil && i.Vouched {
		return email
	}
	return ""
}

// ErrUninvited is in the chain of the fault that the rules on sign-up give.
var ErrUninvited = errors.New("the rules on sign-up admit no such account")

// SignIn returns the identity's user. A new identity joins the account that has its vouched
// address, or else gets an account of its own if the rules on sign-up allow it.
func (s *Service) SignIn(ctx context.Context, identity Identity) (result SignInResult, err error) {
	signIn := func(tx *models.Tx) error {
		if result, err = s.SignInInvited(tx, identity); err != nil || !result.Created {
			return err
		}
		rules, err := site.Read(tx.DB)
		if err != nil || s.Welcomes(rules, identity.VouchedEmail()) {
			return err
		}
		return errors.Join(fault.New(fault.Forbidden, "You have no account here. %s", rules.SignUpRule()), ErrUninvited)
	}
	err = s.db.Write(ctx, signIn)
	if models.Duplicate(err) { // The same person signed in twice at once, and the other request won.
		err = s.db.Write(ctx, signIn)
	}
	return result, err
}

// Welcomes reports whether the holder of a vouched address, which may be empty, needs no invitation.
func (s *Service) Welcomes(rules *site.Site, vouchedEmail string) bool {
	return rules.Admits(vouchedEmail) || s.namedAsAdmin(vouchedEmail)
}

// SignInInvited is SignIn without the rules on sign-up, for a transaction that spends an invitation.
func (s *Service) SignInInvited(tx *models.Tx, identity Identity) (result SignInResult, err error) {
	identity.Email, _ = ParseEmail(identity.Email) // An address that cannot be read is as good as none.
	if identity.Email == "" {
		identity.Vouched, identity.Doubt = false, "the provider gave no usable e-mail address"
	}
	identity.Name = strings.Join(strings.FieldsFunc(identity.Name, unicode.IsControl), " ")
	named := s.namedAsAdmin(identity.Email)
	if named { // That lock comes before any other.
		if err := tx.Lock(models.LockAdmins, ""); err != nil {
			return result, err
		}
	}
	if result, err = findOrCreate(tx, identity); err != nil {
		return result, err
	}
	awaited := named && !result.Admin
	if !identity.Vouched {
		result.Doubt, result.MissedAdmin = identity.Doubt, awaited
	} else if awaited {
		err = setAdmin(tx, result.ID, true)
	}
	return result, err
}

func (s *Service) namedAsAdmin(email string) bool {
	return email != "" && slices.ContainsFunc(s.adminEmails, func(named string) bool { return text.EmailKey(named) == text.EmailKey(email) })
}

func findOrCreate(tx *models.Tx, identity Identity) (SignInResult, error) {
	var holder models.User
	if err := tx.Where("email_key = ?", text.EmailKey(identity.Email)).Limit(1).Find(&holder).Error; err != nil {
		return SignInResult{}, err
	}
	result := SignInResult{User: &models.User{}}
	err := tx.Where("id = (SELECT user_id FROM identities WHERE provider = ? AND subject = ?)", identity.Provider, identity.Subject).
		Take(result.User).Error
	switch {
	case models.Missing(err):
		result, err = joinOrCreate(tx, identity, &holder)
	case err == nil && result.EmailKey == nil && identity.Vouched && holder.ID == 0:
		// An address that was vouched for after the first sign-in comes to identify the account.
		result.Email, result.EmailKey = identity.Email, new(text.EmailKey(identity.Email))
		err = tx.Select("email", "email_key").Updates(result.User).Error
	}
	if holder.ID != result.ID {
		result.HolderID = holder.ID
	}
	return result, err
}

// joinOrCreate finds a new identity its account. The holder of its address has the id 0 if there is none.
func joinOrCreate(tx *models.Tx, identity Identity, holder *models.User) (result SignInResult, err error) {
	result = SignInResult{User: holder, Created: !identity.Vouched || holder.ID == 0}
	if result.Created {
		result.User = &models.User{Email: identity.Email, Name: identity.Name}
		if identity.Vouched {
			result.EmailKey = new(text.EmailKey(identity.Email))
		}
		err = create(tx, result.User)
	} else if holder.Name == "" {
		err = tx.Model(holder).Update("name", identity.Name).Error
	}
	if err != nil || identity.Provider == "" {
		return result, err
	}
	return result, tx.Create(&models.Identity{Provider: identity.Provider, Subject: identity.Subject, UserID: result.ID}).Error
}
