package models

import (
	"encoding/json"
	"strings"

	"gorm.io/gorm"
)

// These queries probe an index once for each key. Given "IN", PostgreSQL reads the whole of a domain
// or workspace that its statistics take to be small, which would make an import quadratic.

// SlugsListed is the SQL for the slugs s of the domain $1 whose folded names are in $2, a List. It is
// one prepared statement whatever the length. On PostgreSQL each name goes to its own partition,
// which "= ANY" would not do.
func (db *DB) SlugsListed() string {
	if db.postgres {
		return `unnest($2::text[]) wanted (value)
		CROSS JOIN LATERAL (SELECT * FROM slugs WHERE domain_id = $1 AND folded = wanted.value OFFSET 0) s`
	}
	return "json_each($2) wanted CROSS JOIN slugs s ON s.domain_id = $1 AND s.folded = wanted.value"
}

// LeftProbe is the SQL that joins at most one row of a table, named "table AS alias", by its key. With a plain join, PostgreSQL reads
// all of a table of some thousands of rows for the sake of a few.
func (db *DB) LeftProbe(table, condition string) string {
	if db.postgres {
		_, alias, _ := strings.Cut(table, " AS ")
		return " LEFT JOIN LATERAL (SELECT * FROM " + table + " WHERE " + condition + " OFFSET 0) " + alias + " ON true"
	}
	return " LEFT JOIN " + table + " ON " + condition
}

// List is the parameter for SlugsListed.
func (db *DB) List(texts []string) any {
	if db.postgres {
		return texts
	}
	encoded, _ := json.Marshal(texts) // Strings always encode.
	return string(encoded)
}

// Slugs reads a domain's slugs by their folded names.
func (tx *Tx) Slugs(domainID int64, folded []string) (found []Slug, err error) {
	err = tx.Raw("SELECT s.* FROM "+tx.db.SlugsListed(), domainID, tx.db.List(folded)).Find(&found).Error
	return found, err
}

// Repeats reads the workspace's links that have these dedupe keys.
func Repeats(db *gorm.DB, workspaceID int64, keys [][]byte) (found []*Link, err error) {
	query := "SELECT id, domain_id, code, repeat_key, expires_at FROM links WHERE workspace_id = ? AND repeat_key IN ?"
	if db.Name() == "postgres" {
		query = `SELECT l.* FROM unnest($2::bytea[]) wanted (value) CROSS JOIN LATERAL
			(SELECT id, domain_id, code, repeat_key, expires_at FROM links WHERE workspace_id = $1 AND repeat_key = wanted.value OFFSET 0) l`
	}
	err = db.Raw(query, workspaceID, keys).Find(&found).Error
	return found, err
}
