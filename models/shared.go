package models

import (
	"context"
	"crypto/rand"

	"gorm.io/gorm/clause"
)

// EpochSecret names the secret that begins every key in Redis. A restore deletes it, so that a new one is made.
const EpochSecret = "epoch"

// Secret is a key that Terse made for itself. It lives in the database so that nodes share it
// and a backup is complete.
type Secret struct {
	Name  string `gorm:"primaryKey"`
	Value []byte
}

// Counter is a number that only grows.
type Counter struct {
	Name  string `gorm:"primaryKey"`
	Value int64
}

// NewKey returns 32 random bytes.
func NewKey() []byte {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return key
}

// Secret returns the named secret, and makes it on first use.
func (db *DB) Secret(ctx context.Context, name string) ([]byte, error) {
	var secret Secret
	err := db.Write(ctx, func(tx *Tx) error {
		if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&Secret{Name: name, Value: NewKey()}).Error; err != nil {
			return err
		}
		return tx.Where("name = ?", name).Take(&secret).Error
	})
	return secret.Value, err
}

// Advance adds to a counter and returns its new value. The row stays locked until the commit.
func (tx *Tx) Advance(name string, by int64) (int64, error) {
	var value int64
	err := tx.Raw(`INSERT INTO counters (name, value) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET value = counters.value + excluded.value RETURNING value`, name, by).Scan(&value).Error
	return value, err
}
