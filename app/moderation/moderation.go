// Package moderation is what people do about bad links: visitors report, admins decide and owners appeal.
package moderation

import (
	"context"
	"strings"

	"terse/app/accounts"
	"terse/app/blocks"
	"terse/app/domains"
	"terse/app/invalidation"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/app/reputation"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// The most characters in an admin's reason, and in the words of a report or an appeal.
const (
	MaxReason = 500
	MaxWords  = 2000
)

// The outcomes of reports and appeals.
const (
	Open      = "open"
	Dismissed = "dismissed"
	Upheld    = "upheld"
	Accepted  = models.AppealAccepted
	Rejected  = models.AppealRejected
)

var (
	errNoLink  = fault.New(fault.NotFound, "There is no such link.")
	errNoBlock = fault.New(fault.NotFound, "There is no such block. It may have been lifted already.")
)

// Service moderates links.
type Service struct {
	db       *models.DB
	feed     *invalidation.Feed
	accounts *accounts.Service
	blocks   *blocks.Service
	gate     *reputation.Gate
	links    *links.Service
	hosts    *domains.Directory
	limits   *ratelimit.Service
	baseURL  string
}

// New returns the service.
func New(
	db *models.DB, feed *invalidation.Feed, accounts *accounts.Service, blocks *blocks.Service, gate *reputation.Gate,
	links *links.Service, hosts *domains.Directory, limits *ratelimit.Service, baseURL string,
) *Service {
	return &Service{
		db: db, feed: feed, accounts: accounts, blocks: blocks, gate: gate, links: links, hosts: hosts, limits: limits, baseURL: baseURL,
	}
}

// withLink runs work under the lock of the link's owner, so that no edit or delete comes between.
func (s *Service) withLink(ctx context.Context, id int64, work func(*models.Tx, *models.Link) error) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		var link models.Link
		err := linkquery.ByID(tx.DB, id).Select("workspace_id").Take(&link).Error
		if err == nil {
			_, err = plans.Lock(tx, link.WorkspaceID)
		}
		if err == nil {
			err = linkquery.ByID(tx.DB, id).Take(&link).Error
		}
		if err != nil {
			return missingAs(err, errNoLink)
		}
		return work(tx, &link)
	})
}

func missingAs(err, absent error) error {
	if models.Missing(err) {
		return absent
	}
	return err
}

func parseReason(typed string) (string, error) {
	reason, err := parseText("reason", strings.Join(strings.Fields(typed), " "), MaxReason)
	if err == nil && reason == "" {
		err = fault.New(fault.Invalid, "Give a reason.").On("reason")
	}
	return reason, err
}

func parseText(field, typed string, most int) (string, error) {
	return text.Lines(field, "This text", typed, most)
}
