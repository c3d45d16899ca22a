package site

import (
	"cmp"
	"net/netip"
	"strings"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// MailsLinks reports whether people can sign in by e-mail now.
func (s *Service) MailsLinks() bool { return s.Current().EmailSignIn && s.config.SMTPURL != "" }

// HasWayIn reports whether anyone can sign in without an admin's help.
func (s *Service) HasWayIn() bool {
	return s.config.HasProvider() || s.MailsLinks() || s.TakesPasskeys()
}

// MailObstacle says why no link could be mailed, if none could.
func (s *Service) MailObstacle() error {
	if s.config.SMTPURL == "" {
		return fault.New(fault.Invalid, "Sign-in by e-mail needs an SMTP server. Set TERSE_SMTP_URL and TERSE_MAIL_FROM first.")
	}
	return nil
}

// TakesPasskeys reports whether people can add a passkey, and sign in with one, now.
func (s *Service) TakesPasskeys() bool { return s.Current().Passkeys && s.PasskeyObstacle() == nil }

// PasskeyObstacle says why browsers would refuse passkeys at this site's address, if they would.
func (s *Service) PasskeyObstacle() error {
	host := s.config.Public().Hostname()
	if _, err := netip.ParseAddr(host); err == nil || (!s.config.Secure() && !isLocalhost(host)) {
		return fault.New(fault.Invalid, "Browsers offer passkeys only at a domain name with HTTPS, or at localhost, and TERSE_BASE_URL is %s.",
			s.config.BaseURL)
	}
	return nil
}

func isLocalhost(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// setWaysIn refuses only what a change turns on, so that a setting which has gone missing since does not stop other changes.
func (s *Service) setWaysIn(tx *models.Tx, actor access.Actor, before, values *Site, changes Changes) error {
	// With no provider, an invitation would otherwise be of no use to someone who has no account.
	// A command may lack the server's settings, so the database is asked too.
	if values.SignUp == SignUpInvite && before.SignUp != SignUpInvite && !values.InvitationSignUp && !s.config.HasProvider() {
		if err := tx.Raw("SELECT NOT EXISTS (SELECT 1 FROM identities)").Scan(&values.InvitationSignUp).Error; err != nil {
			return err
		}
	}
	values.EmailSignIn = *cmp.Or(changes.EmailSignIn, &values.EmailSignIn)
	values.InvitationSignUp = *cmp.Or(changes.InvitationSignUp, &values.InvitationSignUp)
	values.Passkeys = *cmp.Or(changes.Passkeys, &values.Passkeys)
	values.AdminPasskey = *cmp.Or(changes.AdminPasskey, &values.AdminPasskey)
	switch {
	case values.EmailSignIn && !before.EmailSignIn && s.MailObstacle() != nil:
		return fault.Blame(FieldEmailSignIn, s.MailObstacle())
	case values.AdminPasskey && !values.Passkeys:
		return fault.New(fault.Invalid, "The console cannot need a passkey while sign-in by passkey is off.").On(FieldAdminPasskey)
	case values.AdminPasskey && !before.AdminPasskey:
		return fault.Blame(FieldAdminPasskey, cmp.Or(s.PasskeyObstacle(), requirePasskey(tx, actor)))
	}
	return nil
}

func requirePasskey(tx *models.Tx, actor access.Actor) error {
	var held int64
	if err := tx.Model(&models.Passkey{}).Where("user_id = ?", actor.UserID).Count(&held).Error; err != nil || held > 0 {
		return err
	}
	if actor == access.Operator {
		return nil
	}
	return fault.New(fault.Invalid, "Add a passkey of your own in Settings first.")
}
