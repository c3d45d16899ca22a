// Package server is the one place where Terse is wired together, for the command line and the tests alike.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/admin/setup"
	"terse/app/analytics"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/blocks"
	"terse/app/clicks/folding"
	"terse/app/config"
	"terse/app/conversions"
	"terse/app/conversions/clickid"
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
	"terse/internal/metrics"
	"terse/internal/redis"
	"terse/models"
	"terse/web/brand"
)

// Options are what a Server takes from its surroundings.
type Options struct {
	Now func() time.Time
	Log *slog.Logger
}

// Server is one node's services. Commands use them directly, and Serve puts them on the web.
type Server struct {
	Config *config.Config
	Log    *slog.Logger
	DB     *models.DB
	// Redis is nil if there is none, and Mail is nil if there is no SMTP server.
	Redis   *redis.Client
	Mail    *notices.Mailer
	Metrics *metrics.Metrics

	Feed      *invalidation.Feed
	Resolver  *redirect.Resolver
	Hosts     *domains.Directory
	Gate      *reputation.Gate
	Feeds     *feeds.Set
	Shedder   *ratelimit.LoadShedder
	Limits    *ratelimit.Service
	Repairer  *folding.Repairer
	Compactor *folding.Compactor

	Accounts     *accounts.Service
	Admin        *admin.Service
	Analytics    *analytics.Service
	Billing      *billing.Service
	Blocks       *blocks.Service
	Conversions  *conversions.Service
	Digests      *digests.Service
	Domains      *domains.Service
	Idempotency  *idempotency.Service
	ImportExport *importexport.Service
	Pulls        *pulls.Service
	Keys         *auth.Keys
	LinkCheck    *linkcheck.Service
	Links        *links.Service
	QRCodes      *qrcodes.Service
	LoginLinks   *auth.LoginLinks
	MailedLinks  *auth.MailedLinks
	Moderation   *moderation.Service
	Notices      *notices.Service
	Passkeys     *auth.Passkeys
	Plans        *plans.Service
	Sessions     *auth.Sessions
	Setup        *setup.Service
	Site         *site.Service
	UserData     *userdata.Service
	Webhooks     *webhooks.Service
	Workspaces   *workspaces.Service
	// Anonymous is nil unless the settings turn it on.
	Anonymous *anonymous.Service

	brand *brand.Brand
	// outbox is nil if Mail is.
	outbox   *notices.Outbox
	clickIDs *clickid.Signer
	codes    *slugs.Generator
	sources  []*reputation.Service
	visitors *visitor.Classifier
	handler  atomic.Pointer[http.Handler]
	stopping atomic.Bool
}

// Open connects to the database, migrates it and builds the services.
func Open(ctx context.Context, cfg *config.Config, options Options) (*Server, error) {
	db, err := openDatabase(ctx, cfg, options.Now, nil)
	if err != nil {
		return nil, err
	}
	s := &Server{Config: cfg, Log: options.Log, DB: db, Metrics: metrics.New(), Shedder: ratelimit.NewLoadShedder()}
	if err := s.wire(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.Compactor.MoveQuarters(models.WithCallTimeout(ctx, models.JobTimeout)); err != nil {
		return nil, errors.Join(fmt.Errorf("moving clicks into blocks: %w", err), s.Close())
	}
	if err := s.Links.Relabel(models.WithCallTimeout(ctx, models.JobTimeout)); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing links for search: %w", err), s.Close())
	}
	return s, nil
}

func openDatabase(ctx context.Context, cfg *config.Config, now func() time.Time, schema models.SchemaPolicy) (*models.DB, error) {
	return models.Open(ctx, models.Options{
		URL: cfg.DatabaseURL, ReplicaURL: cfg.DatabaseReplicaURL, DataDir: cfg.DataDir, Connections: cfg.DatabaseConnections,
		Now: now, Schema: schema,
	})
}

// Close closes the connections. Call it after Serve has returned.
func (s *Server) Close() (err error) {
	if s.Redis != nil {
		err = s.Redis.Close()
	}
	return errors.Join(err, s.DB.Close())
}
