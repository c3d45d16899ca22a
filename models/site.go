package models

// Site is the one row of values that admins give the whole installation. Its lists have a value on each line.
type Site struct {
	ID                         int64
	Name, Accent, SupportEmail string
	// Logo is a PNG that Terse encoded, or empty.
	Logo                           []byte
	Terms, Privacy                 string
	Purpose, SignUp, SignUpDomains string
	EmailSignIn, InvitationSignUp  bool
	Passkeys, AdminPasskey         bool
	DefaultTierID                  int64
	ReservedNames                  string
}

// TableName is singular, as there is one row.
func (Site) TableName() string { return "site" }
