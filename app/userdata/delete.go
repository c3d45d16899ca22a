// Package userdata lets users download everything that is kept about them, and delete their accounts.
package userdata

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/billing"
	"terse/app/clicks/folding"
	"terse/app/domains"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// patience is how long a request works at a deletion before it leaves the rest to Resume.
const patience = 2 * time.Second

var (
	codeShape    = regexp.MustCompile(`^[0-9A-Za-z]+$`)
	errNoReceipt = fault.New(fault.NotFound, "There is no deletion request with that code.")
)

// Service downloads and deletes accounts. To delete one, a transaction closes it and records the request;
// short ones then remove what it owned, so any node can carry on after a crash.
type Service struct {
	db       *models.DB
	links    *links.Service
	domains  *domains.Service
	billing  *billing.Service
	repairer *folding.Repairer
	log      *slog.Logger
}

// New returns the service.
func New(
	db *models.DB, links *links.Service, domains *domains.Service, billing *billing.Service, repairer *folding.Repairer, log *slog.Logger,
) *Service {
	return &Service{db: db, links: links, domains: domains, billing: billing, repairer: repairer, log: log}
}

// Outlook is what deleting an account would take with it.
type Outlook struct {
	Workspaces []Holding
	// Obstacle says why it cannot be deleted now, and Shared names the workspaces that are in the way.
	Obstacle string
	Shared   []string
}

// Holding is a workspace that the user owns.
type Holding struct {
	Name  string
	Links int64
}

// Outlook changes nothing.
func (s *Service) Outlook(ctx context.Context, actor access.Actor) (outlook Outlook, err error) {
	db := s.db.Read(ctx)
	err = accounts.CheckClosable(db, actor.UserID)
	if refusal, refused := fault.As(err); refused {
		outlook.Obstacle = refusal.Message
		outlook.Shared, err = accounts.SharedWorkspaces(db, actor.UserID)
	}
	if err != nil {
		return outlook, err
	}
	err = db.Table("workspaces w").
		Select("w.name, (SELECT count(*) FROM "+linkquery.Table+" WHERE l.workspace_id = w.id) AS links").
		Where("w.owner_id = ?", actor.UserID).Order("w.id").Scan(&outlook.Workspaces).Error
	return outlook, err
}

// Delete deletes the user's own account, and returns the code of its receipt.
func (s *Service) Delete(ctx context.Context, actor access.Actor) (string, error) {
	// An address in TERSE_ADMIN_EMAILS would come back as an admin who has no passkey yet.
	if err := cmp.Or(actor.RequireOwnWrite(), actor.RequirePasskey()); err != nil {
		return "", err
	}
	request := models.Erasure{Code: rand.Text(), UserID: &actor.UserID, CreatedAt: s.db.Now()}
	if err := s.begin(ctx, &request); err != nil {
		return "", err
	}
	s.hasten(ctx, request)
	return request.Code, nil
}

// Receipt looks a request up by its code.
func (s *Service) Receipt(ctx context.Context, code string) (request models.Erasure, err error) {
	if !codeShape.MatchString(code) {
		return request, errNoReceipt
	}
	if err = s.db.Read(ctx).Where("code = ?", code).Take(&request).Error; models.Missing(err) {
		return request, errNoReceipt
	}
	return request, err
}

// Resume carries every unfinished request through.
func (s *Service) Resume(ctx context.Context) (failures error) {
	var unfinished []models.Erasure
	if err := s.db.Read(ctx).Where("user_id IS NOT NULL").Find(&unfinished).Error; err != nil {
		return err
	}
	for _, request := range unfinished {
		if err := s.advance(ctx, request); err != nil {
			failures = errors.Join(failures, fmt.Errorf("deleting user %d: %w", *request.UserID, err))
		}
	}
	return failures
}

// hasten cannot fail, because the request is on record and Resume will find it.
func (s *Service) hasten(ctx context.Context, request models.Erasure) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := s.advance(ctx, request); err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "an account's deletion will be tried again", "user", *request.UserID, "error", err)
	}
}

func (s *Service) advance(ctx context.Context, request models.Erasure) error {
	if request.State == models.ErasureWaiting {
		err := s.begin(ctx, &request)
		if refusal, ok := fault.As(err); ok && (refusal.Kind == fault.Conflict || refusal.Kind == fault.Forbidden) {
			return s.refuse(ctx, request, refusal.Message)
		}
		if err != nil {
			return err
		}
	}
	return s.removeAll(ctx, *request.UserID)
}

// begin checks first, so that a refusal costs nobody their subscription, and cancels before it
// closes, so that nobody goes on paying for an account that is gone.
func (s *Service) begin(ctx context.Context, request *models.Erasure) error {
	userID := *request.UserID
	if err := accounts.CheckClosable(s.db.Read(ctx), userID); err != nil {
		return err
	}
	if err := s.billing.Cancel(ctx, userID); err != nil {
		return err
	}
	// The subscription is gone, so a caller who hangs up now must not keep the account.
	return s.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		if err := closeAccount(tx, userID); err != nil {
			return err
		}
		request.State = models.ErasureRunning
		return tx.Save(request).Error
	})
}

func (s *Service) refuse(ctx context.Context, request models.Erasure, reason string) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&request).Where("state = ?", models.ErasureWaiting).
			Updates(map[string]any{"state": models.ErasureRefused, "reason": reason, "user_id": nil}).Error
	})
}
