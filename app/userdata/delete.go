// Package erasure deletes accounts. One transaction closes the account and records the request;
// short ones then remove what it owned, so any node can carry on after a crash.
package erasure

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"terse/app/accounts"
	"terse/app/billing"
	"terse/app/domains"
	"terse/app/fault"
	"terse/app/links"
	"terse/models"
)

// patience is how long a request works at a deletion before it leaves the rest to Resume.
const patience = 2 * time.Second

var (
	codeShape    = regexp.MustCompile(`^[0-9A-Za-z]+$`)
	errNoReceipt = fault.New(fault.NotFound, "There is no deletion request with that code.")
)

// Service deletes accounts.
type Service struct {
	DB      *models.DB
	Links   *links.Service
	Domains *domains.Service
	Billing *billing.Service
	Log     *slog.Logger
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
func (s *Service) Outlook(ctx context.Context, actor accounts.Actor) (outlook Outlook, err error) {
	db := s.DB.Read(ctx)
	err = accounts.CheckClosable(db, actor.UserID)
	if refusal, refused := fault.As(err); refused {
		outlook.Obstacle = refusal.Message
		outlook.Shared, err = accounts.SharedWorkspaces(db, actor.UserID)
	}
	if err != nil {
		return outlook, err
	}
	err = db.Table("workspaces w").Select("w.name, (SELECT count(*) FROM links l WHERE l.workspace_id = w.id) AS links").
		Where("w.owner_id = ?", actor.UserID).Order("w.id").Scan(&outlook.Workspaces).Error
	return outlook, err
}

// Delete deletes the user's own account, and returns the code of its receipt.
func (s *Service) Delete(ctx context.Context, actor accounts.Actor) (string, error) {
	request := models.Erasure{Code: rand.Text(), UserID: &actor.UserID, CreatedAt: s.DB.Now()}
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
	if err = s.DB.Read(ctx).Where("code = ?", code).Take(&request).Error; models.Missing(err) {
		return request, errNoReceipt
	}
	return request, err
}

// Resume carries every unfinished request through.
func (s *Service) Resume(ctx context.Context) (failures error) {
	var unfinished []models.Erasure
	if err := s.DB.Read(ctx).Where("user_id IS NOT NULL").Find(&unfinished).Error; err != nil {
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
		s.Log.WarnContext(ctx, "an account's deletion will be tried again", "user", *request.UserID, "error", err)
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
	if err := accounts.CheckClosable(s.DB.Read(ctx), userID); err != nil {
		return err
	}
	if err := s.Billing.Cancel(ctx, userID); err != nil {
		return err
	}
	// The subscription is gone, so a caller who hangs up now must not keep the account.
	return s.DB.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		if err := closeAccount(tx, userID); err != nil {
			return err
		}
		request.State = models.ErasureRunning
		return tx.Save(request).Error
	})
}

func (s *Service) refuse(ctx context.Context, request models.Erasure, reason string) error {
	return s.DB.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&request).Where("state = ?", models.ErasureWaiting).
			Updates(map[string]any{"state": models.ErasureRefused, "reason": reason, "user_id": nil}).Error
	})
}
