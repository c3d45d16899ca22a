package site

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"terse/internal/forms"
)

// The names of the values, which the API, the console and errors share. The command line has - for _.
const (
	FieldName             = "name"
	FieldAccent           = "accent"
	FieldSupportEmail     = "support_email"
	FieldLogo             = "logo"
	FieldTerms            = "terms"
	FieldPrivacy          = "privacy"
	FieldPurpose          = "purpose"
	FieldSignUp           = "sign_up"
	FieldSignUpDomains    = "sign_up_domains"
	FieldEmailSignIn      = "email_sign_in"
	FieldInvitationSignUp = "invitation_sign_up"
	FieldPasskeys         = "passkeys"
	FieldAdminPasskey     = "admin_passkey"
	FieldDefaultTier      = "default_tier"
	FieldReservedNames    = "reserved_names"
)

// Fields is every value but the logo, as text.
func (s *Site) Fields() []forms.Field {
	return []forms.Field{
		{Name: FieldName, Label: "Name", Saved: s.Name},
		{Name: FieldAccent, Label: "Accent colour", Saved: s.Accent},
		{Name: FieldSupportEmail, Label: "Support address", Saved: s.SupportEmail},
		{Name: FieldPurpose, Label: "Purpose", Saved: s.Purpose},
		{Name: FieldSignUp, Label: "Sign-up", Saved: s.SignUp},
		{Name: FieldSignUpDomains, Label: "Domains that may sign up", Saved: forms.List(Lines(s.SignUpDomains))},
		{Name: FieldDefaultTier, Label: "Tier of new accounts", Saved: s.DefaultTier},
		{Name: FieldEmailSignIn, Label: "Sign-in by e-mail", Saved: forms.Ticked(s.EmailSignIn)},
		{Name: FieldInvitationSignUp, Label: "Invitations make accounts", Saved: forms.Ticked(s.InvitationSignUp)},
		{Name: FieldPasskeys, Label: "Sign-in by passkey", Saved: forms.Ticked(s.Passkeys)},
		{Name: FieldAdminPasskey, Label: "The console needs a passkey", Saved: forms.Ticked(s.AdminPasskey)},
		{Name: FieldReservedNames, Label: "Reserved names", Saved: forms.List(Lines(s.ReservedNames))},
		{Name: FieldTerms, Label: "Terms", Saved: s.Terms},
		{Name: FieldPrivacy, Label: "Privacy policy", Saved: s.Privacy},
	}
}

// differences words what has changed for the audit log, such as "Sign-up: open → invite".
func differences(before, after *Site) (lines []string) {
	const longest = 200
	earlier := before.Fields()
	for i, field := range after.Fields() {
		from, to := earlier[i].Saved, field.Saved
		switch {
		case from == to:
		case IsSwitch(field.Name) && to == "":
			lines = append(lines, field.Label+": turned off")
		case IsSwitch(field.Name):
			lines = append(lines, field.Label+": turned on")
		case len(from+to) > longest || strings.Contains(from+to, "\n"):
			lines = append(lines, field.Label+": changed")
		default:
			lines = append(lines, field.Label+": "+cmp.Or(from, "none")+" → "+cmp.Or(to, "none"))
		}
	}
	if !bytes.Equal(before.Logo, after.Logo) {
		lines = append(lines, "Logo: changed")
	}
	return lines
}

// IsSwitch reports whether a field is on or off.
func IsSwitch(field string) bool {
	return slices.Contains([]string{FieldEmailSignIn, FieldInvitationSignUp, FieldPasskeys, FieldAdminPasskey}, field)
}
