package visit

import (
	"context"
	"time"

	"terse/app/redirect"
)

// Decided is a visit that another listener has decided, and whose page is still to be drawn. Deciding it again would spend a
// second request of its caller's limit, and could spend a second click of its link's.
type Decided struct {
	Decision redirect.Decision
	Err      error
	Started  time.Time
}

type decidedKey struct{}

// WithDecided returns the context for that visit's request.
func WithDecided(ctx context.Context, decided *Decided) context.Context {
	return context.WithValue(ctx, decidedKey{}, decided)
}

// DecidedIn is nil for a visit that is still to be decided.
func DecidedIn(ctx context.Context) *Decided {
	decided, _ := ctx.Value(decidedKey{}).(*Decided)
	return decided
}
