package accounts

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

// Profile is a user as admins see them.
type Profile struct {
	models.User
	Tier      string
	TierLinks int
	// SuspensionReason is empty unless the user is suspended.
	SuspensionReason string
}

// Limit is the user's own quota, or else the tier's.
func (p Profile) Limit() int { return *cmp.Or(p.LinkLimit, &p.TierLinks) }

// Query narrows the users.
type Query struct {
	// Search is part of an address or a name, or a whole id.
	Search string
	Tier   string
	// Status is active, suspended or admin.
	Status string
	paging.Window
}

// Profile looks a user up as Find does.
func (s *Service) Profile(ctx context.Context, actor access.Actor, emailOrID string) (profile Profile, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return profile, err
	}
	user, err := s.Find(ctx, emailOrID)
	if err != nil {
		return profile, err
	}
	err = s.profiles(ctx).Where("u.id = ?", user.ID).Take(&profile).Error
	return profile, err
}

// Search returns a page of users, newest first.
func (s *Service) Search(ctx context.Context, actor access.Actor, query Query) (page paging.Page[Profile], err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return page, err
	}
	if err := cmp.Or(paging.CheckText("q", query.Search), paging.CheckText("tier", query.Tier)); err != nil {
		return page, err
	}
	matching := paging.Containing(s.db.Read(ctx), query.Search, "u.email", "u.name")
	if id, err := strconv.ParseInt(strings.TrimSpace(query.Search), 10, 64); err == nil {
		matching = matching.Or("u.id = ?", id)
	}
	users := s.profiles(ctx).Where(matching)
	if query.Tier != "" {
		users = users.Where("t.name = ?", strings.ToLower(query.Tier))
	}
	switch query.Status {
	case "":
	case "active":
		users = users.Where("u.suspended_at IS NULL")
	case "suspended":
		users = users.Where("u.suspended_at IS NOT NULL")
	case "admin":
		users = users.Where("u.admin")
	default:
		return page, fault.New(fault.Invalid, "The status must be active, suspended or admin, not %q.", query.Status).On("status")
	}
	return paging.Read(users, "u.id", query.Window, func(profile Profile) int64 { return profile.ID })
}

func (s *Service) profiles(ctx context.Context) *gorm.DB {
	return s.db.Read(ctx).Table("users u").Joins("JOIN tiers t ON t.id = u.tier_id").Where("u.id <> ?", models.PoolOwnerID).
		Select(`u.*, t.name AS tier, t.max_links AS tier_links,
		` + suspensionReason)
}
