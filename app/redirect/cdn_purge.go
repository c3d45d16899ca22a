package redirect

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"terse/app/config"
	"terse/app/invalidation"
	"terse/app/slugs"
	"terse/internal/safehttp"
	"terse/models"
)

const (
	// cursor is the counter that holds the position of the last change purged.
	cursor = "cdn"
	// restsUntil is the counter that holds the Unix time before which no node calls.
	restsUntil                 = "cdn:rests-until"
	defaultBackoff, maxBackoff = time.Minute, time.Hour
	tagsPerCall                = 100
	// settle lets every node see a change first, or the edge could fetch the old answer again.
	settle      = time.Second
	callTimeout = 10 * time.Second
)

// CDNPurger follows the change feed, so it misses nothing, whoever made the change and however long Cloudflare is away.
type CDNPurger struct {
	db     *models.DB
	client *http.Client
	config *config.Config
}

// NewCDNPurger returns a purger.
func NewCDNPurger(db *models.DB, config *config.Config) *CDNPurger {
	return &CDNPurger{db: db, client: &http.Client{}, config: config}
}

// Purge makes one call for all the changes since the last. If there are too many to name, it purges every redirect.
func (p *CDNPurger) Purge(ctx context.Context) error {
	var rest, done models.Counter
	if err := p.db.Read(ctx).Where("name = ?", restsUntil).Find(&rest).Error; err != nil || p.db.Now().Unix() < rest.Value {
		return err
	}
	if err := p.db.Read(ctx).Where("name = ?", cursor).Find(&done).Error; err != nil {
		return err
	}
	var last *int64
	settled := p.db.Read(ctx).Model(&models.Change{}).Where("position > ? AND created_at <= ?", done.Value, p.db.Now().Add(-settle))
	if err := settled.Select("max(position)").Scan(&last).Error; err != nil || last == nil {
		return err
	}
	var unpurged []models.Change
	if err := p.db.Read(ctx).Where("position > ? AND position <= ?", done.Value, *last).Limit(tagsPerCall).Find(&unpurged).Error; err != nil {
		return err
	}
	tags := []string{everythingTag}
	if int64(len(unpurged)) == *last-done.Value {
		tags = tagsOf(unpurged)
	}
	if err := p.call(ctx, tags); err != nil {
		return err
	}
	return p.store(ctx, cursor, *last)
}

func (p *CDNPurger) store(ctx context.Context, counter string, value int64) error {
	return p.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Exec("INSERT INTO counters (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
			counter, value).Error
	})
}

func tagsOf(unpurged []models.Change) (tags []string) {
	for _, change := range unpurged {
		switch change.Kind {
		case models.ChangeSlug:
			tags = append(tags, slugTag(slugs.Key{DomainID: change.DomainID, Folded: change.Folded}))
		case models.ChangeOwner:
			tags = append(tags, ownerTag(change.OwnerID))
		case models.ChangeSite:
			tags = append(tags, siteTag(invalidation.HashSite(change.Folded)), siteTag(invalidation.AnySite))
		default:
			return []string{everythingTag}
		}
	}
	slices.Sort(tags)
	if tags = slices.Compact(tags); len(tags) > tagsPerCall {
		return []string{everythingTag}
	}
	return tags
}

func (p *CDNPurger) call(ctx context.Context, tags []string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := json.Marshal(map[string][]string{"tags": tags})
	if err != nil {
		return err
	}
	address := p.config.CloudflareURL + "/client/v4/zones/" + url.PathEscape(p.config.CloudflareZone) + "/purge_cache"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+p.config.CloudflareToken)
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		now := p.db.Now()
		rest := min(safehttp.Response{Header: response.Header}.RetryAfter(now, defaultBackoff), maxBackoff)
		roundedUp := now.Add(rest + time.Second - 1).Unix()
		return errors.Join(fmt.Errorf("the purge was refused with %s, and waits %s", response.Status, rest), p.store(ctx, restsUntil, roundedUp))
	}
	var reply struct {
		Success bool
		Errors  []struct{ Message string }
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&reply) != nil || !reply.Success {
		return fmt.Errorf("the purge was refused with %s: %v", response.Status, reply.Errors)
	}
	return nil
}
