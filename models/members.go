package models

import "time"

// Role is a user's place in a workspace.
type Role string

// The roles.
const (
	RoleOwner  Role = "owner"
	RoleEditor Role = "editor"
	RoleViewer Role = "viewer"
)

// Member is a user, other than its owner, who belongs to a workspace.
type Member struct {
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
	UserID      int64 `gorm:"primaryKey;autoIncrement:false"`
	Role        Role
	CreatedAt   time.Time
}

// Invitation lets whoever holds its token join a workspace, once.
type Invitation struct {
	ID          int64
	WorkspaceID int64
	TokenHash   []byte
	// MailedHash is of a second token, which only the mail to Email holds. That one vouches for the address.
	MailedHash []byte
	// Email says whom it was meant for, and may be empty.
	Email     string
	Role      Role
	CreatedAt time.Time
	ExpiresAt time.Time
}
