// Package doctor checks that an installation's records agree with each other.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/models"
)

const examples = 5

// Check is one thing that should hold.
type Check struct {
	Name string
	Run  func(context.Context) error
}

// rowRules are queries for the ids of the records that break each rule.
var rowRules = []struct{ name, records, query string }{
	{"each user's URL count equals their links that hold a slot", "users", `SELECT u.id FROM users u WHERE u.url_count <>
		(SELECT count(*) FROM links l JOIN workspaces w ON w.id = l.workspace_id WHERE w.owner_id = u.id AND l.holds_slot = TRUE)`},
	{"each user has a workspace", "users", `SELECT u.id FROM users u WHERE NOT EXISTS (SELECT 1 FROM workspaces w WHERE w.owner_id = u.id)`},
	{"each member is an editor or a viewer, and not the owner", "users",
		`SELECT m.user_id FROM members m JOIN workspaces w ON w.id = m.workspace_id
		WHERE m.user_id = w.owner_id OR m.role NOT IN ('editor', 'viewer')`},
	{"each invitation is for an editor or a viewer", "invitations", `SELECT id FROM invitations WHERE role NOT IN ('editor', 'viewer')`},
	{"each link without an end holds a slot", "links", `SELECT id FROM links WHERE holds_slot = FALSE AND expires_at IS NULL`},
	{"each link has a slug for its code", "links", `SELECT l.id FROM links l WHERE NOT EXISTS
		(SELECT 1 FROM slugs s WHERE s.link_id = l.id AND s.name = l.code AND s.domain_id = l.domain_id)`},
	{"each slug leads to a link of its workspace", "links", `SELECT s.link_id FROM slugs s WHERE s.link_id IS NOT NULL AND NOT EXISTS
		(SELECT 1 FROM links l WHERE l.id = s.link_id AND l.workspace_id = s.workspace_id)`},
	{"each link on a custom host has its workspace's claim to it", "links", `SELECT l.id FROM links l WHERE l.domain_id <> 0 AND NOT EXISTS
		(SELECT 1 FROM hosts h JOIN domains d ON d.host = h.name WHERE h.id = l.domain_id AND d.workspace_id = l.workspace_id)`},
	{"each verified domain holds the host of its name", "domains",
		`SELECT d.id FROM domains d JOIN hosts h ON h.id = d.host_id WHERE h.name <> d.host`},
	{"each customer is on the tier that they were granted or subscribe to", "users",
		`SELECT u.id FROM users u JOIN customers c ON c.user_id = u.id
		WHERE u.tier_id NOT IN (c.granted_tier_id, coalesce(c.tier_id, c.granted_tier_id))`},
	{"each webhook has a signing secret and an event to listen for", "webhooks",
		`SELECT id FROM webhooks WHERE secret NOT LIKE 'whsec%' OR events = ''`},
	{"each delivery that arrived was attempted, and is due no more", "webhook deliveries", `SELECT id FROM webhook_deliveries
		WHERE delivered = TRUE AND (attempts = 0 OR due_at IS NOT NULL)`},
	{"only links with controls have detours or used clicks", "links", `SELECT l.id FROM links l WHERE l.control IS NULL
		AND (l.used_clicks > 0 OR EXISTS (SELECT 1 FROM link_detours d WHERE d.link_id = l.id))`},
	{"blocks can see each link's fallback, rules and split", "links", `SELECT l.id FROM links l
		WHERE (l.control LIKE '%"fallback":%' OR l.control LIKE '%"url":%')
		AND NOT EXISTS (SELECT 1 FROM link_detours d WHERE d.link_id = l.id)`},
	{"each edit in a history belongs to a link", "links",
		`SELECT e.link_id FROM link_edits e WHERE NOT EXISTS (SELECT 1 FROM links l WHERE l.id = e.link_id)`},
	{"each watched page is in its link's workspace, and its site is in the queue", "links",
		`SELECT p.link_id FROM watched_pages p JOIN links l ON l.id = p.link_id
		WHERE l.workspace_id <> p.workspace_id OR NOT EXISTS (SELECT 1 FROM watched_sites s WHERE s.id = p.site_id)`},
	{"each answer kept for an Idempotency-Key has its request's fingerprint", "API keys", `SELECT api_key_id FROM idempotent_requests
		WHERE (answer IS NULL) <> (fingerprint IS NULL)`},
	{"each import that is done has counted every row, and one that is running has its next batch", "imports", `SELECT i.id FROM imports i
		WHERE (i.status = 'done' AND i.created + i.present + i.skipped <> i.total) OR (i.status IN ('preview', 'running') AND NOT EXISTS
		(SELECT 1 FROM import_batches b WHERE b.import_id = i.id AND b.position = i.created + i.present + i.skipped))`},
	{"no statistics outlive their link", "links",
		`SELECT t.link_id FROM click_totals t WHERE NOT EXISTS (SELECT 1 FROM links l WHERE l.id = t.link_id)`},
	{"each click total names its link's workspace", "links",
		`SELECT l.id FROM click_totals t JOIN links l ON l.id = t.link_id WHERE l.workspace_id <> t.workspace_id`},
	{"each conversion is of a link of its workspace, or waits to be erased", "conversions", `SELECT c.id FROM conversions c
		WHERE NOT EXISTS (SELECT 1 FROM links l WHERE l.id = c.link_id AND l.workspace_id = c.workspace_id)
		AND NOT EXISTS (SELECT 1 FROM deleted_links d WHERE d.link_id = c.link_id)`},
}

// Invariants lists the checks of the records.
func Invariants(db *models.DB) []Check {
	checks := damageChecks(db)
	for _, rule := range rowRules {
		checks = append(checks, Check{Name: rule.name, Run: func(ctx context.Context) error {
			var ids []int64
			if err := db.Read(ctx).Raw(rule.query+" LIMIT ?", examples+1).Scan(&ids).Error; err != nil {
				return err
			}
			return broken(rule.records, ids)
		}})
	}
	return append(checks, blocksAgree(db),
		clicksAgree(db, "each link's click total equals its days", "links", models.LinkDays,
			`SELECT l.id, coalesce(t.clicks, 0) AS clicks FROM links l LEFT JOIN click_totals t ON t.link_id = l.id
			WHERE l.id > ? ORDER BY l.id LIMIT 1000`),
		clicksAgree(db, "each workspace's days equal its links' click totals", "workspaces", models.WorkspaceDays,
			`SELECT w.id, (SELECT coalesce(sum(t.clicks), 0) FROM links l JOIN click_totals t ON t.link_id = l.id
			WHERE l.workspace_id = w.id) AS clicks
			FROM workspaces w WHERE w.id > ? ORDER BY w.id LIMIT 1000`),
	)
}

// clicksAgree compares pages of totals with the sums of their days.
func clicksAgree(db *models.DB, name, records string, table models.DayTable, totalsAfter string) Check {
	return Check{Name: name, Run: func(ctx context.Context) error {
		var wrong []int64
		for after, more := int64(0), true; more && len(wrong) <= examples; {
			err := db.Snapshot(ctx, func(view *gorm.DB) error {
				var totals []struct{ ID, Clicks int64 }
				err := view.Raw(totalsAfter, after).Scan(&totals).Error
				if more = len(totals) > 0; err != nil || !more {
					return err
				}
				after = totals[len(totals)-1].ID
				sums, err := sumDays(view.Table(string(table)).Where("id BETWEEN ? AND ?", totals[0].ID, after))
				for _, total := range totals {
					if sums[total.ID] != total.Clicks {
						wrong = append(wrong, total.ID)
					}
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		return broken(records, wrong)
	}}
}

func sumDays(days *gorm.DB) (map[int64]int64, error) {
	var rows []models.ClickDay
	if err := days.Select("id", "series").Find(&rows).Error; err != nil {
		return nil, err
	}
	sums := map[int64]int64{}
	for _, row := range rows {
		if series, err := clicks.DecodeSeries(row.Series); err == nil { // Another check names the damaged ones.
			sums[row.ID] += series.Total().Clicks
		}
	}
	return sums, nil
}

func broken(records string, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	listed := strings.Trim(fmt.Sprint(ids[:min(len(ids), examples)]), "[]")
	if len(ids) > examples {
		listed += " and more"
	}
	return fmt.Errorf("not so for the %s with id %s", records, listed)
}
