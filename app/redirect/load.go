package redirect

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"terse/app/blocks"
	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/models"
)

const (
	// loadTimeout leaves time to pass over a dead host to the next.
	loadTimeout = 3 * time.Second
	// longestWait outlasts one load that finds both the primary and the replica hung.
	longestWait = 10 * time.Second
	// primaryRest is how long misses go straight to the replica after the primary has failed one.
	primaryRest = 250 * time.Millisecond
	keysPerLoad = 256
)

// LookupQuery reads the keys $2 of the domain $1. It is one statement, so the feed's position
// belongs to the same moment as the answers. A link on a host that has passed to another workspace reads as a tombstone.
func LookupQuery(db *models.DB) string {
	return `SELECT (SELECT value FROM counters WHERE name = '` + invalidation.Counter + `'), s.folded, s.name, s.kind = 'alias',
		coalesce(l.id, 0), coalesce(w.owner_id, 0), coalesce(l.destination, ''), coalesce(l.site, ''),
		l.expires_at, l.control, coalesce(l.used_clicks, 0), ` + blocks.Stopped + `
	FROM ` + db.SlugsListed() +
		db.LeftProbe(linkquery.Table, `l.id = s.link_id
			AND (s.domain_id = 0 OR s.workspace_id = (SELECT workspace_id FROM domains WHERE host_id = s.domain_id))`) +
		db.LeftProbe("workspaces AS w", "w.id = l.workspace_id")
}

var errPrimaryAway = fmt.Errorf("the primary is resting after a failure: %w", driver.ErrBadConn)

// miss is a name that a visit is waiting for. With neither found nor err, there is no such name.
type miss struct {
	key  slugs.Key
	name string
	// refresh passes Redis by, whose entry may be as old as this node's.
	refresh bool
	// further marks all but the first of one visit's misses, which count as one lookup.
	further bool

	found *target
	err   error
}

func (m *miss) countIn(count *atomic.Int64) {
	if !m.further {
		count.Add(1)
	}
}

// load answers all the misses that have gathered, with one trip to each place that it has to ask.
func (r *Resolver) load(domainID int64, misses []*miss) error {
	if misses = r.askRedis(misses); len(misses) == 0 {
		return nil
	}
	err := errPrimaryAway
	if time.Now().UnixNano() >= r.primaryRestsUntil.Load() {
		if err = r.askPrimary(domainID, misses); err == nil {
			return nil
		}
	}
	// Only a replica's positive answers count: it may not have the newest links yet.
	entries, replicaErr := r.query(r.lookup.OnReplica, domainID, misses)
	if replicaErr == nil && !errors.Is(err, errPrimaryAway) {
		r.primaryRestsUntil.Store(time.Now().Add(primaryRest).UnixNano())
	}
	for _, m := range misses {
		if m.found = r.current(entries[m.key.Folded], m.key, m.name); m.found == nil {
			m.err = err
			continue
		}
		m.countIn(&r.counts.replica)
		r.store(m.key, entries[m.key.Folded])
	}
	return nil
}

func (r *Resolver) askPrimary(domainID int64, misses []*miss) error {
	readAt := time.Now()
	entries, err := r.query(r.lookup.OnPrimary, domainID, misses)
	if err != nil {
		return err
	}
	for _, m := range misses {
		m.countIn(&r.counts.primary)
		// "Not found" is not kept here: a create on another node could not remove it.
		if loaded := entries[m.key.Folded]; loaded != nil {
			m.found = loaded.find(m.name)
			r.store(m.key, loaded)
		}
	}
	r.tellRedis(misses, entries, readAt)
	return nil
}

// query takes no caller's context, since it serves many.
func (r *Resolver) query(on func(context.Context, ...any) (*sql.Rows, error), domainID int64, misses []*miss) (map[string]*entry, error) {
	keys := make([]string, len(misses))
	for i, m := range misses {
		keys[i] = m.key.Folded
	}
	slices.Sort(keys)
	ctx := context.Background()
	if r.db.Postgres() { // SQLite cannot go away, and a deadline would cost it two goroutines a query.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, loadTimeout)
		defer cancel()
	}
	rows, err := on(ctx, domainID, r.db.List(slices.Compact(keys)))
	if err != nil {
		return nil, err
	}
	return scanEntries(rows)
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
		err := rows.Scan(&position, &folded, &link.Code, &aliased, &link.ID, &ownerID, &link.Destination, &link.Site,
			&expiresAt, &link.Control, &link.UsedClicks, &blocked)
		if err != nil {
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
