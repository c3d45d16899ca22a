package slugs

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"terse/models"
)

const (
	// CodeSecret names the permutation's key among the database's secrets.
	CodeSecret = "codes"
	// CounterPrefix and a length name the counter of that length.
	CounterPrefix = "codes:"
	maxLease      = 1000
)

// Generator leases ranges of a counter and spends them in memory. What is left of a lease at
// exit is skipped for good.
type Generator struct {
	db          *models.DB
	permutation Permutation

	mu        sync.Mutex
	length    int
	next, end uint64
}

// NewGenerator returns a generator whose codes have at least the given length.
func NewGenerator(ctx context.Context, db *models.DB, length int) (*Generator, error) {
	key, err := db.Secret(ctx, CodeSecret)
	if err != nil {
		return nil, err
	}
	permutation, err := NewPermutation(key)
	return &Generator{db: db, permutation: permutation, length: length}, err
}

// Next returns a code that no node has returned before. Call it outside any transaction: a lease
// must stay spent even if the link is rolled back.
func (g *Generator) Next(ctx context.Context) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for {
		if g.next == g.end {
			if err := g.lease(ctx); err != nil {
				return "", err
			}
		}
		code := g.permutation.Code(g.length, g.next)
		g.next++
		if !IsReserved(code) {
			return code, nil
		}
	}
}

func (g *Generator) lease(ctx context.Context) error {
	for ; g.length <= MaxCodeLength; g.length++ {
		space := CodeSpace(g.length)
		// Short codes come in small leases, so that restarts do not waste them.
		size := min(max(space/maxLease, 1), maxLease)
		var end int64
		err := g.db.Write(models.ForEveryone(ctx), func(tx *models.Tx) (err error) {
			end, err = tx.Advance(CounterPrefix+strconv.Itoa(g.length), int64(size))
			return err
		})
		if err != nil {
			return err
		}
		if start := uint64(end) - size; start < space {
			g.next, g.end = start, min(uint64(end), space)
			return nil
		}
	}
	return errors.New("every code is used up")
}
