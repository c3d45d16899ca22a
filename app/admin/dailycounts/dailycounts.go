// Package dailycounts counts what happens on the whole installation by UTC day, so that the admin's
// charts read neither links nor clicks. A count is never taken back.
package dailycounts

import (
	"gorm.io/gorm"

	"terse/models"
)

// stripes splits each count over several rows, so that writers seldom wait for one another.
const stripes = 64

// Measure is a thing that is counted.
type Measure string

// The measures.
const (
	Links     Measure = "links"
	Redirects Measure = "redirects"
	Users     Measure = "users"
	Blocks    Measure = "blocks"
)

// Count is a measure on one day, counted from the Unix epoch.
type Count struct {
	Day     int64
	Measure Measure
	Amount  int64
}

// Add counts with the commit, which keeps the row's lock short. Any id will do to spread the writers.
func Add(tx *models.Tx, measure Measure, day, spreadBy int64, amount int) {
	if amount == 0 {
		return
	}
	tx.BeforeCommit(func() error {
		return tx.Exec(`INSERT INTO tallies (day, measure, stripe, amount) VALUES (?, ?, ?, ?)
			ON CONFLICT (day, measure, stripe) DO UPDATE SET amount = tallies.amount + excluded.amount`,
			day, string(measure), spreadBy%stripes, amount).Error
	})
}

// Between returns the counts from the first day to the last, both included.
func Between(db *gorm.DB, first, last int64) (counts []Count, err error) {
	err = db.Table("tallies").Select("day, measure, CAST(sum(amount) AS BIGINT) AS amount").
		Where("day BETWEEN ? AND ?", first, last).Group("day, measure").Find(&counts).Error
	return counts, err
}
