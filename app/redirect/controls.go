package redirect

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/app/ratelimit"
	"terse/app/redirect/routing"
	"terse/internal/fault"
	"terse/internal/password"
	"terse/models"
)

// applyControls takes a visit through a link's password, its click limit and its rules. It leaves what comes of them in
// d.Link, or else a page in d.Page, and reports whether the visit still counts.
func (s *Service) applyControls(ctx context.Context, visit *Visit, d *Decision, counts, previewing bool) (bool, error) {
	control := d.Link.Control
	sender := senderOf(visit, control)
	if d.Link.Outcome == UsedUp {
		// A used-up link is still live for whoever has just used a click of it.
		held, err := s.hasPass(s.db.Read(ctx), d.Link.LinkID, sender)
		if !held {
			d.Link = d.Link.Ended()
			return counts, err
		}
		d.Link.Outcome = Live
	}
	if d.Link.Outcome != Live {
		return counts, nil
	}
	// The route comes first, so that a path which is blocked spends no click.
	chosen := d.Link
	reported, err := s.route(ctx, visit, &chosen)
	if err != nil {
		return false, s.unavailable(err)
	}
	if chosen.Outcome != Live {
		d.Link = chosen
		return false, nil
	}
	if !control.Preview.Empty() && !previewing && s.visitors.Unfurls(visit.UserAgent) {
		d.show(http.StatusOK, SocialPage)
		d.Counted = counts && !control.Guarded()
		return false, nil
	}
	if control.PasswordHash != "" {
		if err := s.askPassword(ctx, visit, d); err != nil || d.Page != NoPage {
			return false, err
		}
	}
	if control.MaxClicks > 0 {
		if !counts || s.visitors.IsBot(visit.UserAgent) {
			d.show(http.StatusOK, ClickLimitPage)
			return false, nil
		}
		use, err := s.useClick(ctx, d.Link.LinkID, sender)
		if err != nil {
			return false, err
		}
		if use == noneLeft {
			d.Link = d.Link.Ended()
			return true, nil
		}
		counts = use != repeated
	}
	d.Link, d.Click.Destination = chosen, reported
	return counts, nil
}

// senderOf marks who posted a password form, with no cookie. It is nil for any other visit.
func senderOf(visit *Visit, control *models.Control) []byte {
	if visit.Method != http.MethodPost || control.PasswordHash == "" {
		return nil
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", ratelimit.Network(visit.Address), visit.UserAgent, visit.Form.Nonce))
	return digest[:16]
}

func (s *Service) askPassword(ctx context.Context, visit *Visit, d *Decision) error {
	if visit.Method != http.MethodPost {
		d.show(http.StatusOK, PasswordPage)
		return nil
	}
	d.Click.Referrer = visit.Form.Referrer // The form's own referrer would be this site.
	linkID, typed := d.Link.LinkID, visit.Form.Password
	right, err := s.limits.Guess(ctx, linkID, visit.Address, func() (bool, error) { return s.unlocks(ctx, linkID, typed) })
	switch {
	case right:
	case err == nil:
		d.Refusal = fault.New(fault.Forbidden, "That is not the password. Check for capital letters, and try again.")
		d.show(http.StatusForbidden, PasswordPage)
	case fault.Is(err, fault.RateLimited):
		d.Refusal = err
		d.show(http.StatusTooManyRequests, PasswordPage)
	default:
		return err
	}
	return nil
}

// unlocks asks the database, since a password's hash is in no cache.
func (s *Service) unlocks(ctx context.Context, linkID int64, typed string) (bool, error) {
	var link models.Link
	if err := linkquery.ByID(s.db.Read(ctx), linkID).Select("control").Find(&link).Error; err != nil {
		return false, err
	}
	return password.Matches(link.Controls().PasswordHash, typed), nil
}

// route gives a live answer this visitor's destination. It returns that as reports name it, unless the link has only one.
func (s *Service) route(ctx context.Context, visit *Visit, link *Answer) (reported string, err error) {
	control := link.Control
	routed := len(control.Rules)+len(control.Split) > 0
	if routed {
		agent := s.visitors.Agent(visit.UserAgent)
		if chosen := routing.Choose(link.LinkID, control, &routing.Traits{
			Country: s.visitors.Country(visit.Address, visit.Country), Device: agent.Device, System: agent.System,
			AcceptLanguage: visit.AcceptLanguage, Network: ratelimit.Network(visit.Address), UserAgent: visit.UserAgent,
		}); chosen != "" {
			link.Destination, link.Location = chosen, destination.Location(chosen)
		}
	}
	if routed || control.Fallback != "" {
		reported = link.Location
	}
	link.WebLocation = link.webLocation()
	if link.Rest != "" {
		err = s.forwardPath(ctx, link, link.Rest, visit.Query)
	}
	return reported, err
}
