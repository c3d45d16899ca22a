package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	// keyMark lets people and secret scanners tell what a stray key is.
	keyMark        = "terse_"
	shownKeyLength = len(keyMark) + 4
	maxKeyName     = 60
	// lastUsedGrain is how far LastUsedAt may lag, so that a busy key does not cost a write per request.
	lastUsedGrain = 5 * time.Minute
)

var errUnknownKey = fault.New(fault.Unauthorized, "This API key is not valid. It may have been revoked; make another in Settings.")

// Access is what a key may do, within its user's role.
type Access bool

// The kinds of key.
const (
	ReadWrite Access = false
	ReadOnly  Access = true
)

// Keys are the API keys. Each belongs to a user in one workspace.
type Keys struct {
	db       *models.DB
	accounts *accounts.Service
	activity activity
}

// NewKeys returns the service.
func NewKeys(db *models.DB, accounts *accounts.Service) *Keys {
	return &Keys{db: db, accounts: accounts}
}

// Create returns the new key, which cannot be read again.
func (k *Keys) Create(ctx context.Context, actor access.Actor, name string, may Access) (string, error) {
	if err := cmp.Or(actor.RequireOwnWrite(), actor.RequirePasskey()); err != nil {
		return "", err
	}
	name = strings.TrimSpace(name)
	if err := checkKeyName(name); err != nil {
		return "", fault.Blame("name", err)
	}
	// The shown characters are extra, so that the hidden ones keep their full strength.
	prefix := (keyMark + rand.Text())[:shownKeyLength]
	secret := prefix + rand.Text()
	key := models.APIKey{
		TokenHash: models.HashToken(secret), UserID: actor.UserID, WorkspaceID: actor.WorkspaceID,
		Name: name, Prefix: prefix, ReadOnly: may == ReadOnly,
	}
	err := k.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Create(&key).Error; err != nil {
			return err
		}
		return accounts.Audit(tx, "create key", actor.UserID, name+" ("+prefix+"…)")
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

func checkKeyName(name string) error {
	if name == "" {
		return fault.New(fault.Invalid, "Name the key after what will use it.")
	}
	_, err := text.Line("", "A key's name", name, maxKeyName)
	return err
}

// HeldKey is a key, with its workspace's name and its user's present role there.
type HeldKey struct {
	models.APIKey
	WorkspaceName string
	Role          models.Role
}

// List returns the user's keys in all their workspaces, newest first.
func (k *Keys) List(ctx context.Context, actor access.Actor) (keys []HeldKey, err error) {
	err = k.db.Read(ctx).Table("api_keys k").Joins("JOIN workspaces w ON w.id = k.workspace_id").
		Joins("LEFT JOIN members m ON m.workspace_id = w.id AND m.user_id = k.user_id").
		Select(`k.id, k.user_id, k.workspace_id, k.name, k.prefix, k.read_only, k.created_at, k.last_used_at,
			w.name AS workspace_name, coalesce(m.role, 'owner') AS role`).
		Where("k.user_id = ? AND (w.owner_id = k.user_id OR m.role IS NOT NULL)", actor.UserID).Order("k.id DESC").Find(&keys).Error
	return keys, err
}

// Revoke stops one of the user's keys at once, whichever workspace it is for.
func (k *Keys) Revoke(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return k.db.Write(ctx, func(tx *models.Tx) error {
		deleted := tx.Where("id = ? AND user_id = ?", id, actor.UserID).Delete(&models.APIKey{})
		if deleted.Error == nil && deleted.RowsAffected == 0 {
			return fault.New(fault.NotFound, "There is no such API key.")
		}
		return deleted.Error
	})
}

// Authenticate returns whose key this is, in two reads by index. Nothing is cached, so a
// revocation or a suspension holds at once on every node.
func (k *Keys) Authenticate(ctx context.Context, secret string) (access.Actor, error) {
	if !strings.HasPrefix(secret, keyMark) {
		return access.Actor{}, errUnknownKey
	}
	var key models.APIKey
	err := k.db.Read(ctx).Select("id", "user_id", "workspace_id", "read_only", "last_used_at").
		Where("token_hash = ?", models.HashToken(secret)).Take(&key).Error
	if models.Missing(err) {
		return access.Actor{}, errUnknownKey
	}
	if err != nil {
		return access.Actor{}, err
	}
	actor, err := k.accounts.Actor(ctx, key.UserID, key.WorkspaceID)
	if err == nil {
		actor.KeyID, actor.ReadOnly = key.ID, key.ReadOnly
		k.noteUse(ctx, key)
		k.activity.note(ctx, k.db, key.UserID)
	}
	return actor, err
}

func (k *Keys) noteUse(ctx context.Context, key models.APIKey) {
	now := k.db.Now()
	if key.LastUsedAt != nil && now.Sub(*key.LastUsedAt) < lastUsedGrain {
		return
	}
	// A database that cannot be written to must not lock out those who only read. The next request tries again.
	_ = k.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.APIKey{}).
			Where("id = ? AND (last_used_at IS NULL OR last_used_at <= ?)", key.ID, now.Add(-lastUsedGrain)).
			Update("last_used_at", now).Error
	})
}
