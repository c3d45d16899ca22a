package auth

import (
	"context"

	"terse/app/accounts"
)

type actorKey struct{}

// WithActor notes who is asking.
func WithActor(ctx context.Context, actor accounts.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActorFrom returns who is asking, if that is known.
func ActorFrom(ctx context.Context) (accounts.Actor, bool) {
	actor, ok := ctx.Value(actorKey{}).(accounts.Actor)
	return actor, ok
}
