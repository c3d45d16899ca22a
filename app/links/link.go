// Package links makes, changes and lists links. Every door into Terse comes through here, so the
// rules hold for all of them.
package links

import (
	"log/slog"
	"time"

	"terse/app/clicks/folding"
	"terse/app/destination"
	"terse/app/domains"
	"terse/app/invalidation"
	"terse/app/ratelimit"
	"terse/app/redirect"
	"terse/app/reputation"
	"terse/app/site"
	"terse/app/slugs"
	"terse/internal/batch"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// Service manages links.
type Service struct {
	db       *models.DB
	feed     *invalidation.Feed
	codes    *slugs.Generator
	gate     *reputation.Gate
	resolver *redirect.Resolver
	hosts    *domains.Directory
	site     *site.Service
	repairer *folding.Repairer
	limits   *ratelimit.Service
	// lane sheds creates when the node is overloaded.
	lane    *ratelimit.Lane
	schemes destination.Schemes
	// dateOrder settles dates such as 1/10/2028.
	dateOrder string
	log       *slog.Logger

	inserts batch.Queue[int64, *draft]
}

// New returns the service.
func New(
	db *models.DB, feed *invalidation.Feed, codes *slugs.Generator, gate *reputation.Gate, resolver *redirect.Resolver,
	hosts *domains.Directory, site *site.Service, repairer *folding.Repairer, limits *ratelimit.Service, lane *ratelimit.Lane,
	schemes destination.Schemes, dateOrder string, log *slog.Logger,
) *Service {
	s := &Service{
		db: db, feed: feed, codes: codes, gate: gate, resolver: resolver, hosts: hosts, site: site, repairer: repairer,
		limits: limits, lane: lane, schemes: schemes, dateOrder: dateOrder, log: log,
	}
	s.inserts.Run, s.inserts.Max = s.insertBatch, MaxBatch
	return s
}

// Link is a stored link with what its owner sees of it.
type Link struct {
	models.Link
	// Host is the custom domain, or empty for Terse's own.
	Host     string
	ShortURL string
	Tags     []string
	Status   Status
	Clicks   int64
	// BlockReason is set while the link is blocked.
	BlockReason string
	// ImageURL is where the image of its social preview is served, if it has one.
	ImageURL string
}

// The API's names for the inputs, which faults blame and forms reuse.
const (
	FieldLongURL  = "long_url"
	FieldAlias    = "custom_alias"
	FieldExpiry   = "expiration_date"
	FieldTitle    = "title"
	FieldDomain   = "domain"
	FieldTags     = "tags"
	FieldNotes    = "notes"
	FieldArchived = "archived"

	FieldStartsAt         = "starts_at"
	FieldFallback         = "fallback_url"
	FieldForwardQuery     = "forward_query"
	FieldTrackConversions = "track_conversions"
	FieldPassword         = "password"
	FieldMaxClicks        = "max_clicks"
	FieldRules            = "rules"
	FieldSplit            = "split"
	FieldForwardPath      = "forward_path"
	FieldStatus           = "redirect_status"
	FieldWebURL           = "web_url"

	FieldPreviewTitle       = "preview.title"
	FieldPreviewDescription = "preview.description"
	FieldPreviewImage       = "preview.image"
)

var errNotFound = fault.New(fault.NotFound, "There is no such link.")

// linkRow is a stored link with what the database adds to it.
type linkRow struct {
	models.Link
	Host        string
	Clicks      int64
	BlockReason *string
	DomainLost  bool
}

func (s *Service) present(stored linkRow, tags []string, now time.Time) *Link {
	return &Link{
		Link: stored.Link, Host: stored.Host, ShortURL: s.hosts.ShortURL(stored.Host, stored.Code), Tags: tags, Clicks: stored.Clicks,
		Status: StatusOf(&stored.Link, stored.BlockReason != nil, stored.DomainLost, now), BlockReason: nullable.Value(stored.BlockReason),
		ImageURL: s.ImageURL(stored.Host, stored.ID, stored.PreviewImage),
	}
}
