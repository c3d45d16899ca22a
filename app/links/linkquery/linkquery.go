// Package linkquery is where the services' reads of the links table start, and holds the one definition of a live link. It lies
// below the services, so that those which links itself needs, such as plans and blocks, can use it too.
//
// Every query calls the link l, and its workspace w.
package linkquery

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/models"
)

// These are SQL, for a query that is written out.
const (
	// Table follows FROM or JOIN.
	Table = "links AS l"
	// Host is the link's custom host, which is empty on Terse's own.
	Host = `coalesce((SELECT name FROM hosts WHERE id = l.domain_id), '')`
	// OnLostDomain is whether the link is on a host that its workspace does not hold.
	OnLostDomain = `(l.domain_id <> 0
	AND NOT EXISTS (SELECT 1 FROM domains WHERE host_id = l.domain_id AND workspace_id = l.workspace_id))`
	// Indexed is whether the link has entered the indexes of text, codes and destinations, and Waiting whether it has yet to.
	Indexed = "l.in_indexes = TRUE"
	Waiting = "l.in_indexes = FALSE"
)

// Live is the condition that a link's lifetime, with that of any fallback, has not ended by a time. Such a link counts
// against its owner's quota even while it is scheduled, used up or blocked. models.Link.Expired is its opposite in Go.
func Live(at time.Time) clause.Expr {
	return gorm.Expr("(l.expires_at IS NULL OR l.expires_at > ?)", at)
}

// Expired is the opposite of Live, in the form that an index can answer.
func Expired(at time.Time) clause.Expr { return gorm.Expr("l.expires_at <= ?", at) }

// EndsBetween is Live at one time and Expired at a later one, in the form that an index can answer.
func EndsBetween(from, to time.Time) clause.Expr {
	return gorm.Expr("l.expires_at > ? AND ?", from, Expired(to))
}

// All selects every tenant's links.
func All(db *gorm.DB) *gorm.DB { return db.Table(Table) }

// WithWorkspaces is All, with each link's workspace.
func WithWorkspaces(db *gorm.DB) *gorm.DB {
	return All(db).Joins("JOIN workspaces w ON w.id = l.workspace_id")
}

// ByID selects one link, whoever it belongs to.
func ByID(db *gorm.DB, id int64) *gorm.DB { return All(db).Where("l.id = ?", id) }

// ByIDs selects some links, whoever they belong to.
func ByIDs(db *gorm.DB, ids []int64) *gorm.DB { return All(db).Where("l.id IN ?", ids) }

// Among is ByIDs for any number of distinct links. The query must name their columns with l.
func Among(db *gorm.DB, ids []int64) *gorm.DB { return models.Listed(db, Table, "l.id", ids) }

// InWorkspace selects one tenant's links.
func InWorkspace(db *gorm.DB, workspaceID int64) *gorm.DB {
	return All(db).Where("l.workspace_id = ?", workspaceID)
}

// InWorkspaces selects the links of the workspaces whose ids a query gives.
func InWorkspaces(db, ids *gorm.DB) *gorm.DB { return All(db).Where("l.workspace_id IN (?)", ids) }

// OwnedBy selects the links of all the workspaces that a user owns.
func OwnedBy(db *gorm.DB, userID int64) *gorm.DB {
	return All(db).Where("l.workspace_id IN (SELECT id FROM workspaces WHERE owner_id = ?)", userID)
}

// Lock holds a link's row until the commit. It fails as models.Missing if the link is gone.
func Lock(tx *models.Tx, id int64) error {
	return ByID(tx.Locking(), id).Select("id").Take(&models.Link{}).Error
}
