package api

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const adminPath = "/v1/admin"

// guardAdmin goes by the path, so that no operation beneath it can be registered unguarded.
func guardAdmin(ctx huma.Context, next func(huma.Context)) {
	if !strings.HasPrefix(ctx.Operation().Path, adminPath) {
		next(ctx)
		return
	}
	c, _ := ctx.Context().Value(callKey{}).(call)
	var err error
	if c.Context, err = c.actor.AsAdmin(c.Context); err != nil {
		c.echo.Error(err)
		return
	}
	next(huma.WithValue(ctx, callKey{}, c))
}
