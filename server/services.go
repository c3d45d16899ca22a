package server

import (
	"context"
	"fmt"

	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/admin/setup"
	"terse/app/analytics"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/blocks"
	"terse/app/clicks/folding"
	"terse/app/conversions"
	"terse/app/conversions/clickid"
	"terse/app/demo"
	"terse/app/digests"
	"terse/app/domains"
	"terse/app/idempotency"
	"terse/app/importexport"
	"terse/app/invalidation"
	"terse/app/linkcheck"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/pulls"
	"terse/app/qrcodes"
	"terse/app/ratelimit"
	"terse/app/redirect"
	"terse/app/reputation"
	"terse/app/reputation/feeds"
	"terse/app/site"
	"terse/app/slugs"
	"terse/app/userdata"
	"terse/app/visitor"
	"terse/app/webhooks"
	"terse/app/workspaces"
	"terse/auth"
	"terse/web/brand"
)

// wire builds every service, each from a constructor that takes what it uses, in the order in which they need each other.
func (s *Server) wire(ctx context.Context) (err error) {
	if err := s.openShared(ctx); err != nil {
		return err
	}
	cfg, db, log := s.Config, s.DB, s.Log
	s.Plans = plans.New(db, s.Feed)
	if s.Site, err = site.Open(ctx, db, s.Feed, s.Plans, cfg); err != nil {
		return err
	}
	s.brand = &brand.Brand{Site: s.Site, BaseURL: cfg.BaseURL}
	if s.Mail != nil {
		s.outbox = notices.NewOutbox(db, s.Mail, s.brand.Letterhead)
	}
	s.Limits = ratelimit.New(cfg.RateLimits, s.Plans, db.Now)
	if s.Redis != nil {
		ratelimit.UseRedis(s.Limits, s.Redis)
	}
	s.Blocks = blocks.New(db, s.Feed)
	s.Gate = reputation.NewGate(db, s.Blocks, s.Feeds, s.sources, s.Hosts.Address, s.Hosts.Verified, cfg, log)
	s.Repairer = folding.NewRepairer(db, log)
	s.Compactor = folding.NewCompactor(db, s.Repairer)
	s.Accounts = accounts.New(db, s.Plans, s.Blocks, cfg.AdminEmails)
	s.Keys = auth.NewKeys(db, s.Accounts)
	s.LoginLinks = auth.NewLoginLinks(db, s.Accounts, s.Site, cfg.BaseURL)
	s.Sessions = auth.NewSessions(db, s.Accounts, s.Site)
	s.Passkeys = auth.NewPasskeys(db, s.Site, cfg)
	s.Workspaces = workspaces.New(db, s.Accounts, s.Plans, s.Site, s.Limits, s.outbox, cfg.BaseURL, log)
	s.MailedLinks = auth.NewMailedLinks(db, s.Accounts, s.Workspaces, s.Site, s.Limits, s.outbox, cfg.BaseURL)
	s.Billing = billing.New(db, s.Plans, cfg, log)
	s.Notices = notices.New(db)
	s.Idempotency = idempotency.New(db)
	s.Analytics = analytics.New(db, s.Plans, s.Shedder.Reports, s.Repairer, cfg.Public().Host)
	if s.clickIDs, err = clickid.Open(ctx, db); err != nil {
		return err
	}
	s.Conversions = conversions.New(db, s.clickIDs, s.Repairer)
	s.Digests = digests.New(db, s.Analytics, s.outbox, cfg.BaseURL)
	s.Domains = domains.New(db, s.Hosts, s.Gate, s.Limits, cfg)
	s.Webhooks = webhooks.New(db, s.Hosts, s.Limits, cfg.AllowPrivateHosts)
	s.Links = s.linksBehind(s.Gate)
	s.QRCodes = qrcodes.New(db, s.Limits, s.Shedder.Reports)
	s.LinkCheck = linkcheck.New(db, s.Links, cfg)
	s.ImportExport = importexport.New(db, s.Accounts, s.Links, s.Limits, cfg.DateOrder)
	s.Pulls = pulls.New(db, s.Accounts, s.Analytics, s.Domains, s.Hosts, s.Links, s.Limits, s.Plans, cfg.AllowPrivateHosts)
	s.Moderation = moderation.New(db, s.Feed, s.Accounts, s.Blocks, s.Gate, s.Links, s.Hosts, s.Limits, cfg.BaseURL)
	s.UserData = userdata.New(db, s.Links, s.Domains, s.Billing, s.Repairer, log)
	s.Admin = admin.New(db, s.Gate, s.serviceChecks())
	s.Setup = setup.New(cfg, s.Site, s.Backups(), s.outbox, s.providerChecks(), s.sourceChecks())
	if cfg.Anonymous {
		s.Anonymous, err = anonymous.Open(ctx, db, s.Links, s.Blocks, s.Limits)
	}
	return err
}

// openShared opens what the services share, which reads the database or a setting, and so can fail.
func (s *Server) openShared(ctx context.Context) (err error) {
	cfg, db := s.Config, s.DB
	if s.Feed, err = invalidation.Open(ctx, db); err != nil {
		return err
	}
	if err := s.openRedis(ctx); err != nil {
		return err
	}
	if s.Resolver, err = redirect.NewResolver(ctx, db, s.Feed, s.Redis, uint64(cfg.CacheMegabytes)<<20); err != nil {
		return err
	}
	if s.codes, err = slugs.NewGenerator(ctx, db, cfg.CodeLength); err != nil {
		return err
	}
	if cfg.SMTPURL != "" {
		if s.Mail, err = notices.NewMailer(cfg.SMTPURL, cfg.MailFrom); err != nil {
			return err
		}
	}
	if s.Hosts, err = domains.OpenDirectory(ctx, db, s.Feed, cfg.Public()); err != nil {
		return err
	}
	if s.Feeds, err = feeds.New(db, cfg.BlocklistFeeds); err != nil {
		return fmt.Errorf("TERSE_BLOCKLIST_FEEDS: %w", err)
	}
	s.sources = s.reputationSources()
	return nil
}

func (s *Server) reputationSources() (sources []*reputation.Service) {
	cfg := s.Config
	if cfg.WebRiskKey != "" {
		sources = append(sources, reputation.NewWebRisk(cfg.WebRiskURL, cfg.WebRiskKey))
	}
	if cfg.URLhausKey != "" {
		sources = append(sources, reputation.NewURLhaus(cfg.URLhausURL, cfg.URLhausKey))
	}
	if cfg.DNSFilter {
		sources = append(sources, reputation.NewDNSFilter(cfg.DNSFilterURL))
	}
	for _, source := range sources {
		source.Source = measuredSource{Source: source.Source, metrics: s.Metrics}
	}
	return sources
}

func (s *Server) linksBehind(gate *reputation.Gate) *links.Service {
	return links.New(s.DB, s.Feed, s.codes, gate, s.Resolver, s.Hosts, s.Site, s.Repairer, s.Limits, s.Shedder.Creates,
		s.Config.AllowSchemes, s.Config.DateOrder, s.Log)
}

// Demo returns the maker of sample data. Its gate has no outside source, whose calls cost money.
func (s *Server) Demo() *demo.Filler {
	return demo.New(s.DB, s.Accounts, s.Plans, s.linksBehind(s.Gate.WithoutCalls()), folding.New(s.DB, visitor.New(), s.Log), s.Compactor)
}
