package models

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// browsing keeps PostgreSQL from settling on one plan for every tenant, from spending longer on compiling a query or on starting
// workers than on running it, and from reading a whole table in place of a narrow index.
const browsing = `SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL jit = off;
	SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL random_page_cost = 1.1`

// Browse runs queries whose best plan depends on their values, within the tenant's share of reads.
func (db *DB) Browse(ctx context.Context, queries func(view *gorm.DB) error) error {
	if !db.postgres {
		return queries(db.Read(ctx))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout(ctx), errTimeout)
	defer cancel()
	return db.reads.run(ctx, func() error {
		return db.snapshotOn(ctx, db.snapshots, func(view *gorm.DB) error {
			if err := view.Exec(browsing).Error; err != nil {
				return err
			}
			return queries(view)
		})
	})
}

// Through names a table for a query that must use one of its indexes. SQLite keeps no statistics to choose by, as PostgreSQL does.
func (db *DB) Through(table, index string) string {
	if db.postgres {
		return table
	}
	return table + " INDEXED BY " + index
}

// Within is the condition that a column holds one of a query's ids, which are never NULL. It may be negated, however many they are.
func (db *DB) Within(column string, ids clause.Expr) clause.Expr {
	if db.postgres { // NOT IN reads the ids again for each row once they outgrow work_mem.
		return gorm.Expr("EXISTS (SELECT 1 FROM (?) listed (id) WHERE listed.id = "+column+")", ids)
	}
	return gorm.Expr("("+column+" IN (?))", ids)
}

// StartingFrom is Within for ids that must be read first, and their rows then looked up, whatever PostgreSQL guesses of their number.
func (db *DB) StartingFrom(column string, ids clause.Expr) clause.Expr {
	if db.postgres {
		return gorm.Expr(column+" = ANY (ARRAY(?))", ids)
	}
	return db.Within(column, ids)
}
