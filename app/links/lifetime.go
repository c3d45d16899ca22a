package links

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"terse/app/plans"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/models"
)

func zoneOrUTC(zone *time.Location) *time.Location {
	if zone == nil {
		return time.UTC
	}
	return zone
}

func spell(at time.Time, zone *time.Location) string {
	return at.In(zoneOrUTC(zone)).Format(dates.LongTime)
}

// expiryRequest is the end that an owner asks for. Its zero value leaves the end to the tier.
type expiryRequest struct {
	dates.Expiry
	zone *time.Location
	// anyLength lets the tier shorten an end that it would otherwise refuse.
	anyLength bool
	// private says that the site sells nothing, for the advice in a refusal.
	private bool
}

func (s *Service) parseExpiry(typed string, zone *time.Location) (request expiryRequest, err error) {
	if strings.TrimSpace(typed) == "" {
		return request, nil
	}
	request.zone, request.private = zoneOrUTC(zone), s.site.Current().Private()
	if request.Expiry, err = dates.ParseExpiry(typed, request.zone, s.dateOrder); err != nil {
		return request, fault.Blame(FieldExpiry, err)
	}
	if !request.At.After(s.db.Now()) {
		return request, fault.New(fault.Invalid, "%s is in the past. Choose a later date.", strings.TrimSpace(typed)).On(FieldExpiry)
	}
	return request, nil
}

// within returns the requested end, unless it is beyond the tier's lifetime.
func (r expiryRequest) within(tier models.Tier, role models.Role, now time.Time) (*time.Time, error) {
	if r.At.IsZero() {
		return nil, nil
	}
	end := tier.LifetimeEnd(now)
	if end == nil || r.anyLength || !r.At.After(*end) {
		return new(r.At.Truncate(time.Microsecond)), nil
	}
	lastDay := end.In(r.zone)
	// The lifetime's last day may be chosen, although the link ends part of the way through it.
	if r.WholeDay && r.At.In(r.zone).Format(time.DateOnly) == lastDay.Format(time.DateOnly) {
		return &r.At, nil
	}
	latest := lastDay.Format(dates.LongDate)
	if !r.WholeDay {
		latest = lastDay.Format(dates.LongTime)
	}
	return nil, fault.New(fault.Invalid, "The %s tier keeps links for %s at most. Choose %s or earlier, or %s.",
		tier.Name, english.Plural(tier.LifetimeDays, "day", ""), latest, plans.MoreAdvice(role, r.private)).On(FieldExpiry)
}

// setEnd gives a link the end that its owner asks for, as far as the tier allows.
func setEnd(link *models.Link, tier models.Tier, requested *time.Time, now time.Time) {
	if control := link.Controls(); control.Fallback != "" {
		if control.EndsAt = 0; requested != nil {
			control.EndsAt = requested.Unix()
		}
		link.Control, requested = &control, nil
	}
	link.RequestedExpiry, link.ExpiresAt = requested, plans.ExpiryInForce(tier, requested, now)
}

// moveEnd is setEnd for a saved link, which needs a slot to come back and room in the quota to last longer.
func moveEnd(tx *models.Tx, link *models.Link, plan *plans.Plan, requested *time.Time, now time.Time) (err error) {
	before := *link
	setEnd(link, plan.Tier, requested, now)
	link.HoldsSlot = true
	switch {
	case before.Expired(now):
		// Releasing first leaves one way back to life, whether or not the job had got to this link.
		if err = plan.Release(tx, link.ID, now); err == nil {
			err = plan.TakeSlot(tx, now)
		}
	case link.Controls().EndsAt != 0 && before.RequestedExpiry == nil && before.End() != nil && !requested.After(*before.End()):
		link.ExpiresAt = before.ExpiresAt // An earlier end gives the fallback no new lease.
	case requested == nil || (before.ExpiresAt != nil && (link.ExpiresAt == nil || link.ExpiresAt.After(*before.ExpiresAt))):
		err = plan.CheckWithinQuota(tx, now)
	}
	return err
}

// editLifetime applies a new end, and the coming or going of a fallback, which is already on the link.
func editLifetime(tx *models.Tx, before, link *models.Link, plan *plans.Plan, request *expiryRequest, now time.Time) error {
	requested, had, has := before.RequestedEnd(), before.Controls().Fallback != "", link.Controls().Fallback != ""
	if link.Control != nil && !has {
		link.Control.EndsAt = 0
	}
	switch {
	case request != nil:
		requested, err := request.within(plan.Tier, plan.Role, now)
		if err != nil {
			return err
		}
		return moveEnd(tx, link, plan, requested, now)
	case requested == nil || had == has:
		return nil
	case has:
		return moveEnd(tx, link, plan, requested, now)
	}
	link.RequestedExpiry = requested
	if !before.Expired(now) {
		// A link that was on its fallback expires now, so that it is kept for as long as any other.
		if link.ExpiresAt = before.End(); link.ExpiresAt.Before(now) {
			link.ExpiresAt = &now
		}
	}
	return nil
}

func checkStart(link *models.Link, zone *time.Location) error {
	if start, end := link.Controls().Start(), link.End(); start != nil && end != nil && !start.Before(*end) {
		return fault.New(fault.Invalid, "The link would end on %s, before it starts. Choose an earlier start, or a later end.",
			spell(*end, zone)).On(FieldStartsAt)
	}
	return nil
}
