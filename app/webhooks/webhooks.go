// Package webhooks keeps a workspace's webhooks, and sends them what package events has queued.
package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/destination"
	"terse/app/domains"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/models"
)

// The API's names for the inputs, which faults blame and forms reuse.
const (
	FieldURL    = "url"
	FieldEvents = "events"
)

const secretBytes = 32

var errNotFound = fault.New(fault.NotFound, "There is no such webhook.")

// Service manages webhooks.
type Service struct {
	db           *models.DB
	hosts        *domains.Directory
	limits       *ratelimit.Service
	allowPrivate bool
}

// New returns the service.
func New(db *models.DB, hosts *domains.Directory, limits *ratelimit.Service, allowPrivate bool) *Service {
	return &Service{db: db, hosts: hosts, limits: limits, allowPrivate: allowPrivate}
}

// Create adds a webhook, if the tier has room for it.
func (s *Service) Create(ctx context.Context, actor access.Actor, address string, names []string) (*models.Webhook, error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return nil, err
	}
	now, key := s.db.Now(), make([]byte, secretBytes)
	_, _ = rand.Read(key) // It never fails.
	webhook := &models.Webhook{
		WorkspaceID: actor.WorkspaceID, Secret: "whsec_" + base64.StdEncoding.EncodeToString(key), LeasedUntil: now, RestsUntil: now,
	}
	if err := s.apply(webhook, Patch{URL: &address, Events: &names}); err != nil {
		return nil, err
	}
	return webhook, s.db.Write(ctx, func(tx *models.Tx) error {
		if err := lockAsOwner(tx, actor); err != nil {
			return err
		}
		if err := checkRoom(tx, actor.WorkspaceID); err != nil {
			return err
		}
		return tx.Create(webhook).Error
	})
}

// lockAsOwner is plans.Lock, but refuses an actor whose ownership has passed since the request began.
func lockAsOwner(tx *models.Tx, actor access.Actor) error {
	plan, err := plans.Lock(tx, actor.WorkspaceID)
	if err == nil && plan.OwnerID != actor.UserID {
		return fault.New(fault.Forbidden, "Only the workspace's owner can manage its webhooks.")
	}
	return err
}

func checkRoom(tx *models.Tx, workspaceID int64) error {
	plan, err := lockAllowing(tx, workspaceID)
	if err != nil {
		return err
	}
	var used int64
	err = tx.Model(&models.Webhook{}).Where("workspace_id = ?", workspaceID).Count(&used).Error
	if limit := plan.Tier.MaxWebhooks; err == nil && int(used) >= limit {
		return plans.OverLimit(tx.DB, plan.Tier, "The %s tier allows %s, and this workspace has %d. Delete %d",
			plan.Tier.Name, english.Plural(limit, "webhook", ""), used, int(used)-limit+1)
	}
	return err
}

// lockAllowing is plans.Lock, but refuses a tier that has no webhooks.
func lockAllowing(tx *models.Tx, workspaceID int64) (*plans.Plan, error) {
	plan, err := plans.Lock(tx, workspaceID)
	if err == nil && plan.Tier.MaxWebhooks == 0 {
		err = plans.NotInTier(tx.DB, plan.Tier, "webhooks")
	}
	return plan, err
}

// parseURL catches early what it can from the spelling. The client judges the real address at each attempt.
func (s *Service) parseURL(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", fault.New(fault.Invalid, "Give the address that events are to be posted to.")
	}
	if parsed, err := url.Parse(strings.TrimSpace(typed)); err == nil && parsed.Host != "" &&
		!slices.Contains([]string{"", "http", "https"}, parsed.Scheme) {
		return "", fault.New(fault.Invalid, "A webhook needs an http or https address, and this one begins with %.40s:.", parsed.Scheme)
	}
	address, err := destination.Parse(typed)
	if err != nil {
		return "", err
	}
	if address.Private() && !s.allowPrivate {
		return "", fault.New(fault.UnsafeDestination, "%s is a private or local address. Use a public one.", address.Host)
	}
	if _, err := url.Parse(address.Location); err != nil {
		return "", fault.New(fault.Invalid, "No request can be sent to this address. Check its host, and write any %% in it as %%25.")
	}
	return address.Location, nil
}

func parseEvents(names []string) (string, error) {
	choices := english.OxfordWordSeries(events.All, "and")
	if len(names) == 0 {
		return "", fault.New(fault.Invalid, "Choose at least one of %s.", choices)
	}
	for _, name := range names {
		if !slices.Contains(events.All, name) {
			return "", fault.New(fault.Invalid, "There is no event %.40q. The events are %s.", name, choices)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(events.All), func(name string) bool { return !slices.Contains(names, name) })
	return strings.Join(chosen, " "), nil
}

// List returns the workspace's webhooks, oldest first.
func (s *Service) List(ctx context.Context, actor access.Actor) (found []*models.Webhook, err error) {
	if err := actor.Require(access.ManageWorkspace); err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Where("workspace_id = ?", actor.WorkspaceID).Order("id").Find(&found).Error
	return found, err
}

// Get returns one of the workspace's webhooks.
func (s *Service) Get(ctx context.Context, actor access.Actor, id int64) (*models.Webhook, error) {
	return find(s.db.Read(ctx), actor, id)
}

func find(db *gorm.DB, actor access.Actor, id int64) (*models.Webhook, error) {
	if err := actor.Require(access.ManageWorkspace); err != nil {
		return nil, err
	}
	var webhook models.Webhook
	err := db.Where("id = ? AND workspace_id = ?", id, actor.WorkspaceID).Take(&webhook).Error
	if models.Missing(err) {
		return nil, errNotFound
	}
	return &webhook, err
}

// Delete removes a webhook, with its log and whatever was waiting.
func (s *Service) Delete(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		webhook, err := find(tx.DB, actor, id)
		if err != nil {
			return err
		}
		return tx.Delete(webhook).Error
	})
}
