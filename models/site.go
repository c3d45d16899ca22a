package models

import (
	"gorm.io/gorm"
)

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

// DefaultTierID is the tier that new accounts get.
func DefaultTierID(db *gorm.DB) (id int64, err error) {
	err = db.Model(&Site{}).Select("default_tier_id").Scan(&id).Error
	return id, err
}
