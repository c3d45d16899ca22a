package redirect

import (
	"context"
	"math"
	"time"

	"terse/app/blocks"
	"terse/app/changes"
	"terse/app/destination"
	"terse/app/slugs"
	"terse/models"
)

const loadTimeout = 2 * time.Second

// lookupQuery is one statement, so the feed's position belongs to the same moment as the answer.
const lookupQuery = `
SELECT (SELECT value FROM counters WHERE name = '` + changes.Counter + `'), s.name, s.kind,
	coalesce(l.id, 0), coalesce(w.owner_id, 0), coalesce(l.destination, ''), l.expires_at, ` + blocks.Stopped + `
FROM slugs s
LEFT JOIN links l ON l.id = s.link_id
LEFT JOIN workspaces w ON w.id = l.workspace_id
WHERE s.domain_id = $1 AND s.folded = $2`

// target is what one spelling of a name leads to.
type target struct {
	// code is the exact spelling, or empty for an alias, which any spelling finds.
	code        string
	destination string
	// location is nearly always the same string as destination.
	location string
	// linkID is 0 for a tombstone.
	linkID  int64
	ownerID int64
	// expiresAt is in Unix microseconds.
	expiresAt int64
	blocked   bool
}

func newTarget(name string, kind models.SlugKind, typed string, expiresAt *time.Time) target {
	t := target{destination: typed, expiresAt: math.MaxInt64}
	if typed != "" {
		t.location = destination.Location(typed)
	}
	if kind == models.SlugCode {
		t.code = name
	}
	if expiresAt != nil {
		t.expiresAt = expiresAt.UnixMicro()
	}
	return t
}

func (t *target) answer(now time.Time) Answer {
	switch {
	case t.linkID == 0:
		return Answer{Outcome: Gone}
	case t.blocked:
		return Answer{Outcome: Blocked, LinkID: t.linkID}
	case now.UnixMicro() >= t.expiresAt:
		return Answer{Outcome: Gone, LinkID: t.linkID}
	default:
		return Answer{Outcome: Live, LinkID: t.linkID, Destination: t.destination, Location: t.location}
	}
}

// load takes no caller's context, since other visits may be waiting for the same answer.
func (r *Resolver) load(key slugs.Key) (*entry, error) {
	ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
	defer cancel()
	rows, err := r.lookup.QueryContext(ctx, key.DomainID, key.Folded)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	loaded := &entry{}
	for rows.Next() {
		var (
			name, typed     string
			kind            models.SlugKind
			linkID, ownerID int64
			expiresAt       *time.Time
			blocked         bool
		)
		if err := rows.Scan(&loaded.position, &name, &kind, &linkID, &ownerID, &typed, &expiresAt, &blocked); err != nil {
			return nil, err
		}
		found := newTarget(name, kind, typed, expiresAt)
		found.linkID, found.ownerID, found.blocked = linkID, ownerID, blocked
		loaded.targets = append(loaded.targets, found)
	}
	return loaded, rows.Err()
}
