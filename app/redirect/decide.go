// Package redirect decides what a visitor to a short link gets, from the cache whenever it can. The cached redirect of a
// plain link does no SQL and no parsing of the user agent.
package redirect

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"terse/app/blocks"
	"terse/app/clicks"
	"terse/app/config"
	"terse/app/conversions/clickid"
	"terse/app/destination/utm"
	"terse/app/domains"
	"terse/app/invalidation"
	"terse/app/ratelimit"
	"terse/app/slugs"
	"terse/app/visitor"
	"terse/internal/fault"
	"terse/models"
)

var ownSite = &domains.Site{ID: models.DefaultDomain}

// Service decides visits.
type Service struct {
	db       *models.DB
	feed     *invalidation.Feed
	resolver *Resolver
	hosts    *domains.Directory
	blocks   *blocks.Service
	limits   *ratelimit.Service
	visitors *visitor.Classifier
	clickIDs *clickid.Signer
	ownHost  string
	// cdnLifetime is how long a CDN may keep a redirect.
	cdnLifetime time.Duration
	log         *slog.Logger
	outages     rate.Sometimes
}

// New returns the service.
func New(
	db *models.DB, feed *invalidation.Feed, resolver *Resolver, hosts *domains.Directory, blocks *blocks.Service, limits *ratelimit.Service,
	visitors *visitor.Classifier, clickIDs *clickid.Signer, config *config.Config, log *slog.Logger,
) *Service {
	return &Service{
		db: db, feed: feed, resolver: resolver, hosts: hosts, limits: limits, visitors: visitors, clickIDs: clickIDs, log: log,
		blocks: blocks, ownHost: config.Public().Host, cdnLifetime: config.EdgeLifetime, outages: rate.Sometimes{Interval: 10 * time.Second},
	}
}

// Decide answers a visit. It fails for a caller past the rate limit, and when neither a cache nor the database answers.
func (s *Service) Decide(ctx context.Context, visit *Visit) (d Decision, err error) {
	site := s.siteOf(visit.Host)
	if site == nil {
		d.show(http.StatusNotFound, UnknownHostPage)
		return d, nil
	}
	now := s.db.Now()
	if err := s.limits.Visit(visit.Address, now); err != nil {
		return d, err
	}
	if d.File = site.File(visit.Path); d.File != "" {
		d.show(http.StatusOK, FilePage)
		return d, nil
	}
	name, previewing := nameIn(visit)
	if d.Link, err = s.resolver.Resolve(site.ID, name, now); err != nil {
		return d, s.unavailable(err)
	}
	if d.Link.Outcome == NotFound && s.showPixel(ctx, visit, &d) {
		return d, nil
	}
	d.Domain, d.Name, d.NameLength = site.Name, name, len(name)-len(d.Link.Rest)
	if d.Link.Rest != "" {
		var sound bool
		if d.Link.Rest, sound = forwardedPath(visit, len("/")+d.NameLength, previewing); !sound {
			d.Link = Answer{}
		}
	}
	if visit.Method == http.MethodPost && !visit.Form.Sent && !d.Link.passesPosts() {
		d.show(http.StatusMethodNotAllowed, WrongMethodPage)
		return d, nil
	}
	d.Click = clicks.Record{
		LinkID: d.Link.LinkID, At: now, Address: visit.Address, UserAgent: visit.UserAgent, Referrer: visit.Referrer, Country: visit.Country,
		Region: visit.Region, City: visit.City,
	}
	// These are never clicks, whoever sends them.
	counts := visit.Method != http.MethodHead && !previewing && !visit.prefetch()
	if d.Link.Control != nil {
		if counts, err = s.applyControls(ctx, visit, &d, counts, previewing); err != nil || d.Page != NoPage {
			return d, err
		}
	}

	switch outcome := d.Link.Outcome; {
	case outcome == Gone:
		d.show(http.StatusGone, GonePage)
	case outcome == Blocked:
		d.show(http.StatusForbidden, BlockedPage)
	case outcome == NotStarted:
		d.notFound(site.NotFound, NotStartedPage)
	case outcome == NotFound && name == "" && site != ownSite:
		d.notFound(site.Root, NotFoundPage)
	case outcome == NotFound:
		s.limits.Missed(visit.Address, now)
		d.notFound(site.NotFound, NotFoundPage)
	case previewing:
		d.show(http.StatusOK, PreviewPage)
	default:
		d.Counted = counts
		s.follow(visit, &d)
		if s.cdnLifetime > 0 {
			d.CDN = cdnCaching(slugs.KeyOf(site.ID, name), &d.Link, s.cdnLifetime)
		}
	}
	return d, nil
}

// siteOf is nil beneath a custom domain, where Terse's own links must not answer.
func (s *Service) siteOf(host string) *domains.Site {
	if host == s.ownHost {
		return ownSite
	}
	if site := s.hosts.Find(host); site != nil || s.hosts.Beneath(host) {
		return site
	}
	return ownSite
}

func (s *Service) unavailable(cause error) error {
	s.outages.Do(func() { s.log.Error("a link could not be looked up", "error", cause) })
	refusal := fault.New(fault.Unavailable, "This link cannot be looked up just now. Try again in a moment.")
	refusal.RetryAfter = time.Second
	return refusal
}

// follow redirects to where the link leads.
func (s *Service) follow(visit *Visit, d *Decision) {
	if d.Link.Outcome == Fallback {
		d.Click.Destination = d.Link.Location
	}
	if scanned(visit.Query) {
		d.Click.Source = clicks.QRCode
	}
	if d.redirect(d.Link.Location); d.Link.Control != nil {
		s.deliver(visit, d)
	}
}

// deliver gives a redirect the form that the link's owner chose.
func (s *Service) deliver(visit *Visit, d *Decision) {
	control, signedID := d.Link.Control, ""
	if control.TrackConversions && d.Counted && !s.visitors.IsBot(visit.UserAgent) {
		id := clickid.New(d.Click.LinkID, d.Click.At)
		signedID, d.Click.Nonce = s.clickIDs.Sign(id), id.Nonce
	}
	// The id goes first, so that a forwarded query cannot put another in its place.
	complete := func(location string) string {
		if signedID != "" {
			location = utm.SetParameter(location, clickid.Parameter, signedID)
		}
		if control.ForwardQuery {
			location = forwardQuery(location, visit.Query)
		}
		return location
	}
	d.Location = complete(d.Location)
	// A fallback is not the link's lasting home, and a 307 or 308 would send a posted password on to the destination.
	if d.Link.Outcome == Live && !visit.Form.Sent {
		d.Status = control.RedirectStatus()
	}
	if d.Link.WebLocation == "" {
		return
	}
	if d.WebLocation = complete(d.Link.WebLocation); s.visitors.IsBot(visit.UserAgent) {
		d.redirect(d.WebLocation)
	} else {
		d.show(http.StatusOK, AppPage)
	}
}
