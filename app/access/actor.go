// Package access says who a caller is and what they may do. A service method takes the caller as an Actor and refuses for
// itself, so that no way into Terse can forget a rule.
package access

import (
	"cmp"
	"context"
	"net/netip"
	"strconv"

	"terse/app/admin/audit"
	"terse/internal/fault"
	"terse/models"
)

// Actor is a user at work in one workspace.
type Actor struct {
	UserID        int64
	WorkspaceID   int64
	WorkspaceName string
	Role          models.Role
	Email         string
	Name          string
	Admin         bool
	// TimeZone is an IANA name, or empty if the user has chosen none.
	TimeZone string
	// KeyID is the API key that the user came with, if any. A ReadOnly one changes nothing, whatever their role.
	KeyID    int64
	ReadOnly bool
	// Address is where the request came from, for the rate limits. Callers without one share an allowance.
	Address netip.Addr `gorm:"-"`
	// Unmetered callers spend no allowance: commands, and the anonymous pool, which has limits of its own.
	Unmetered bool `gorm:"-"`
}

// Operator is whoever can run commands on the data.
var Operator = Actor{Admin: true, Unmetered: true}

// AsAdmin refuses anyone who is not an admin, and marks the context for the audit log.
func (a Actor) AsAdmin(ctx context.Context) (context.Context, error) {
	if !a.Admin {
		return ctx, fault.New(fault.Forbidden, "Only an admin can do this.")
	}
	if a == Operator { // A command brings its own author and deadline.
		return ctx, nil
	}
	ctx = models.WithCallTimeout(ctx, models.JobTimeout) // An admin's queries span every tenant.
	return audit.As(ctx, audit.Author{UserID: &a.UserID, Name: cmp.Or(a.Email, Unnamed(a.UserID))}), nil
}

// AsWritingAdmin is AsAdmin for a change.
func (a Actor) AsWritingAdmin(ctx context.Context) (context.Context, error) {
	if a.ReadOnly {
		return ctx, errReadOnly()
	}
	return a.AsAdmin(ctx)
}

// Unnamed is what stands for a user who has no e-mail address.
func Unnamed(userID int64) string { return "user " + strconv.FormatInt(userID, 10) }
