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
	// Looking means that an admin sees a workspace that they are no member of. They are ReadOnly.
	Looking bool `gorm:"-"`
	// NeedsPasskey is set for an admin who signed in another way, where the console needs a passkey.
	NeedsPasskey bool `gorm:"-"`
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
	if err := a.RequirePasskey(); err != nil {
		return ctx, err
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
		return ctx, a.errReadOnly()
	}
	return a.AsAdmin(ctx)
}

// RequirePasskey guards the console, and whatever would lead round its passkey, such as a new API key.
func (a Actor) RequirePasskey() error {
	if a.NeedsPasskey {
		return fault.New(fault.Forbidden, "An admin must sign in with a passkey to do this. Open Admin to do that.")
	}
	return nil
}

// Unnamed is what stands for a user who has no e-mail address.
func Unnamed(userID int64) string { return "user " + strconv.FormatInt(userID, 10) }
