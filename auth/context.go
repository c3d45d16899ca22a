package auth

import (
	"context"

	"terse/app/access"
	"terse/models"
)

type actorKey struct{}

// WithActor notes who is asking, and charges the context's database calls to their workspace.
func WithActor(ctx context.Context, actor access.Actor) context.Context {
	return context.WithValue(models.ForWorkspace(ctx, actor.WorkspaceID), actorKey{}, actor)
}

// ActorFrom returns who is asking, if that is known.
func ActorFrom(ctx context.Context) (access.Actor, bool) {
	actor, ok := ctx.Value(actorKey{}).(access.Actor)
	return actor, ok
}
