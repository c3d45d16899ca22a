package redirect

import (
	"context"
	"database/sql"
	"time"

	"terse/app/blocks"
	"terse/app/changes"
	"terse/app/slugs"
	"terse/models"
)

const (
	loadTimeout = 2 * time.Second
	keysPerLoad = 256
)

// LookupQuery reads the keys $2 of the domain $1. It is one statement, so the feed's position
// belongs to the same moment as the answers.
func LookupQuery(db *models.DB) string {
	return `SELECT (SELECT value FROM counters WHERE name = '` + changes.Counter + `'), s.folded, s.name, s.kind = 'alias',
		coalesce(l.id, 0), coalesce(w.owner_id, 0), coalesce(l.destination, ''), l.expires_at, ` + blocks.Stopped + `
	FROM slugs s
	LEFT JOIN links l ON l.id = s.link_id
	LEFT JOIN workspaces w ON w.id = l.workspace_id
	WHERE s.domain_id = $1 AND s.folded ` + db.InList("$2")
}

// miss is a key that a visit is waiting for. Its entry stays nil if no slug has that key.
type miss struct {
	folded string
	entry  *entry
}

// load answers all the misses that have gathered with one query. It takes no caller's context, since it serves many.
func (r *Resolver) load(domainID int64, misses []*miss) error {
	keys := make([]string, len(misses))
	for i, m := range misses {
		keys[i] = m.folded
	}
	ctx := context.Background()
	if r.db.Postgres() { // SQLite cannot go away, and a deadline would cost it two goroutines a query.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, loadTimeout)
		defer cancel()
	}
	rows, err := r.lookup.QueryContext(ctx, domainID, r.db.List(keys))
	if err != nil {
		return err
	}
	entries, err := scanEntries(rows)
	if err != nil {
		return err
	}
	// "Not found" is not kept: a create on another node could not remove it.
	for folded, loaded := range entries {
		r.store(slugs.Key{DomainID: domainID, Folded: folded}, loaded)
	}
	for _, m := range misses {
		m.entry = entries[m.folded]
	}
	return nil
}

func scanEntries(rows *sql.Rows) (map[string]*entry, error) {
	defer rows.Close()
	entries := map[string]*entry{}
	var (
		position         int64
		folded           string
		link             models.Link
		ownerID          int64
		expiresAt        sql.NullTime
		aliased, blocked bool
	)
	for rows.Next() {
		if err := rows.Scan(&position, &folded, &link.Code, &aliased, &link.ID, &ownerID, &link.Destination, &expiresAt, &blocked); err != nil {
			return nil, err
		}
		if link.Aliased, link.ExpiresAt = aliased, nil; expiresAt.Valid {
			link.ExpiresAt = &expiresAt.Time
		}
		if entries[folded] == nil {
			entries[folded] = &entry{position: position}
		}
		entries[folded].targets = append(entries[folded].targets, newTarget(&link, ownerID, blocked))
	}
	return entries, rows.Err()
}
