package site

import (
	"cmp"
	"context"
	"image"
	"io"
	"strings"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/invalidation"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/internal/picture"
	"terse/models"
)

// Changes lists what to set, as it was typed. A nil field keeps its value.
type Changes struct {
	Name, Accent, SupportEmail, Terms, Privacy *string
	// Purpose sets the sign-up and the default tier too, unless those are given.
	Purpose, SignUp, DefaultTier                          *string
	SignUpDomains, ReservedNames                          *string
	EmailSignIn, InvitationSignUp, Passkeys, AdminPasskey *bool
	// Logo is an upload, of which only the pixels are kept. It outranks RemoveLogo.
	Logo       io.Reader
	RemoveLogo bool
}

// logoBox keeps a logo sharp on a screen with three pixels to each of CSS.
var logoBox = image.Pt(480, 128)

// Get reads the values from the database, for a form that must not be drawn from a copy which is a moment old.
func (s *Service) Get(ctx context.Context, actor access.Actor) (*Site, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return Read(s.db.Read(ctx))
}

// Update changes the values, all or none. A check, if given, sees them under their lock, and may refuse.
func (s *Service) Update(ctx context.Context, actor access.Actor, changes Changes, check func(current *Site) error) (*Site, error) {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return nil, err
	}
	var logo []byte
	if changes.Logo != nil {
		if logo, err = picture.RedrawLogo(changes.Logo, logoBox); err != nil {
			return nil, fault.Blame(FieldLogo, err)
		}
	}
	var values *Site
	err = s.db.Write(ctx, func(tx *models.Tx) (err error) {
		if values, err = lock(tx); err != nil {
			return err
		}
		if check != nil {
			if err := check(values); err != nil {
				return err
			}
		}
		return s.save(tx, actor, values, changes, logo)
	})
	return values, err
}

// lock reads the values, and holds them until the commit.
func lock(tx *models.Tx) (*Site, error) {
	if err := tx.Locking().Select("id").Take(&models.Site{}).Error; err != nil {
		return nil, err
	}
	return Read(tx.DB)
}

// save applies changes to the locked values, stores them, and tells every node.
func (s *Service) save(tx *models.Tx, actor access.Actor, values *Site, changes Changes, logo []byte) error {
	if err := s.apply(tx, actor, values, changes, logo); err != nil {
		return err
	}
	s.feed.Publish(tx, invalidation.Slugs(feedKey)...)
	// After a failure the copy is still outdated, so the next Refresh tries again.
	tx.AfterCommit(func() { _ = s.load(context.Background()) })
	return tx.Select("*").Updates(&values.Site).Error
}

func (s *Service) apply(tx *models.Tx, actor access.Actor, values *Site, changes Changes, logo []byte) error {
	before := *values
	if logo != nil || changes.RemoveLogo {
		values.Logo = logo
	}
	if err := s.setPurpose(tx, values, changes.Purpose); err != nil {
		return err
	}
	err := cmp.Or(
		set(&values.Name, changes.Name, parseName),
		set(&values.Accent, changes.Accent, parseAccent),
		set(&values.SupportEmail, changes.SupportEmail, parseSupportEmail),
		set(&values.Terms, changes.Terms, documentParser(FieldTerms, "The text of the terms")),
		set(&values.Privacy, changes.Privacy, documentParser(FieldPrivacy, "The privacy policy")),
		set(&values.SignUp, changes.SignUp, parseSignUp),
		set(&values.SignUpDomains, changes.SignUpDomains, listParser(FieldSignUpDomains, parseDomain)),
		set(&values.ReservedNames, changes.ReservedNames, listParser(FieldReservedNames, parseReservedName)),
	)
	if err != nil {
		return err
	}
	if changes.DefaultTier != nil {
		if err := setDefaultTier(tx, values, *changes.DefaultTier); err != nil {
			return err
		}
	}
	if err := s.setWaysIn(tx, actor, &before, values, changes); err != nil {
		return err
	}
	if changed := differences(&before, values); len(changed) > 0 {
		return audit.Record(tx, "edit site", values.Name, strings.Join(changed, "; "))
	}
	return nil
}

func set(value, typed *string, parse func(string) (string, error)) (err error) {
	if typed != nil {
		*value, err = parse(*typed)
	}
	return err
}

func setDefaultTier(tx *models.Tx, values *Site, name string) error {
	tier, err := plans.FindAccountTier(tx.Locking(), cmp.Or(strings.TrimSpace(name), models.DefaultTier))
	switch {
	case err != nil:
		return fault.Blame(FieldDefaultTier, err)
	case tier.StripePrice != "":
		return fault.New(fault.Invalid, "The %s tier is for sale, and every new account would get it without paying. "+
			"Choose another, or take its price away first.", tier.Name).On(FieldDefaultTier)
	}
	values.DefaultTierID, values.DefaultTier = tier.ID, tier.Name
	return nil
}
