// Package api is the JSON API. Its OpenAPI description comes from the handlers' own types.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/analytics"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/conversions"
	"terse/app/digests"
	"terse/app/domains"
	"terse/app/idempotency"
	"terse/app/importexport"
	"terse/app/linkcheck"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/qrcodes"
	"terse/app/redirect"
	"terse/app/reputation"
	"terse/app/site"
	"terse/app/webhooks"
	"terse/app/workspaces"
	"terse/auth"
	"terse/web/page"
)

const keyScheme = "key"

// noKey marks an operation that anyone may call.
var noKey = []map[string][]string{{}}

// keyOrNone marks an operation that needs no key, but checks one that is sent.
var keyOrNone = []map[string][]string{{keyScheme: {}}, {}}

// Handler serves the API.
type Handler struct {
	Accounts     *accounts.Service
	Admin        *admin.Service
	Analytics    *analytics.Service
	Billing      *billing.Service
	Conversions  *conversions.Service
	Digests      *digests.Service
	Domains      *domains.Service
	Gate         *reputation.Gate
	Keys         *auth.Keys
	Links        *links.Service
	Moderation   *moderation.Service
	Notices      *notices.Service
	Plans        *plans.Service
	QRCodes      *qrcodes.Service
	Redirects    *redirect.Service
	ImportExport *importexport.Service
	LinkCheck    *linkcheck.Service
	LoginLinks   *auth.LoginLinks
	Site         *site.Service
	Webhooks     *webhooks.Service
	Workspaces   *workspaces.Service

	Idempotency *idempotency.Service
	// Anonymous is nil unless links can be made with no key.
	Anonymous *anonymous.Service
	BaseURL   string
	Now       func() time.Time
	Log       *slog.Logger

	api huma.API
}

// Owns reports whether a path is the API's, so that its errors are problems and not pages.
func Owns(path string) bool {
	return strings.HasPrefix(path, "/v1/") || slices.Contains(outsideV1, path)
}

var outsideV1 = []string{"/short", "/url-shortener", "/url-extractor"}

// Description is the OpenAPI description, once the routes are mounted.
func (h *Handler) Description() *huma.OpenAPI { return h.api.OpenAPI() }

// Mount adds the API's routes.
func (h *Handler) Mount(e *echo.Echo, routes page.Routes) {
	config := huma.DefaultConfig("Terse", "1")
	config.Info.Description = description
	// The reference page shows these first, and then the others as it meets them.
	for _, name := range []string{"Links", "Statistics", "Import and export", "Account", "Domains", "Team", "Webhooks"} {
		config.Tags = append(config.Tags, &huma.Tag{Name: name})
	}
	config.OnAddOperation = append(config.OnAddOperation, describeOtherProblems)
	config.Servers = []*huma.Server{{URL: h.BaseURL}}
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/v1/openapi", "", "", nil
	config.Transformers = []huma.Transformer{h.nameProblem}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		keyScheme: {Type: "http", Scheme: "bearer", Description: "The header X-Api-Key takes the same key."},
	}
	config.Security = []map[string][]string{{keyScheme: {}}}
	// With no prefix a group would claim every unknown path, so the guards go on as huma middleware.
	h.api = humaecho.NewV4(e, config)
	h.api.UseMiddleware(guarded(routes.Behind(page.AnyOrigin)), h.authenticate, guardAdmin, h.once)

	h.mountLinks()
	h.mountBulk()
	h.mountQR()
	h.mountDeadLinks()
	h.mountStats()
	h.mountImports()
	h.mountDomains()
	h.mountWebhooks()
	h.mountAccount()
	h.mountDigest()
	h.mountMembers()
	h.mountInvitations()
	h.mountNotices()
	h.mountAnonymous()
	h.mountCompatibility()
	h.mountAdminOverview()
	h.mountAppeals()
	h.mountAdminLinks()
	h.mountAdminBlocklist()
	h.mountAdminUsers()
	h.mountAdminTiers()
	h.mountBilling(routes)
	h.mountAdminSite()
	h.mountAdminAudit()
	h.addExamples()
	mountReference(routes)
	for _, path := range append([]string{"/v1/*"}, outsideV1...) {
		e.OPTIONS(path, page.Preflight)
	}
}

// call is one request to an operation.
type call struct {
	context.Context
	echo  echo.Context
	actor access.Actor
}

type callKey struct{}

// operation registers a handler whose errors are answered as problems.
func operation[In, Out any](h *Handler, op huma.Operation, handle func(call, *In) (*Out, error)) {
	if op.Method != http.MethodGet {
		op.Parameters = append(op.Parameters, idempotencyParameter)
	}
	huma.Register(h.api, op, func(ctx context.Context, input *In) (*Out, error) {
		c, _ := ctx.Value(callKey{}).(call)
		output, err := handle(c, input)
		if err != nil {
			return nil, h.problem(page.Explain(c.echo, err, h.Log))
		}
		return output, nil
	})
}

func guarded(routes page.Routes) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humaecho.UnwrapV4(ctx)
		if err := routes.Guard(func(echo.Context) error { next(ctx); return nil })(c); err != nil {
			c.Error(err)
		}
	}
}

func (h *Handler) authenticate(ctx huma.Context, next func(huma.Context)) {
	c := call{echo: humaecho.UnwrapV4(ctx)}
	ctx.SetHeader("Cache-Control", "no-store")
	if header := c.echo.Request().Header; h.needsKey(ctx.Operation(), header) {
		var err error
		if c.actor, err = page.Authenticate(c.echo, h.Keys, page.Key(header)); err == nil {
			err = page.Permit(c.echo, c.actor)
		}
		if err != nil {
			c.echo.Error(err)
			return
		}
	}
	c.Context = c.echo.Request().Context()
	next(huma.WithValue(ctx, callKey{}, c))
}

// needsKey holds for another site's page too, which could otherwise make anonymous links from each of its visitors' addresses.
func (h *Handler) needsKey(op *huma.Operation, header http.Header) bool {
	if len(op.Security) != len(keyOrNone) {
		return op.Security == nil
	}
	origin := header.Get(echo.HeaderOrigin)
	foreign := origin == "null" || (strings.HasPrefix(origin, "http") && origin != h.BaseURL)
	return foreign || header.Get(echo.HeaderAuthorization)+header.Get(page.KeyHeader) != ""
}

func noSuchRoute(echo.Context) error {
	return echo.NewHTTPError(http.StatusNotFound, "The API has no such route. See /v1/docs.")
}

// routesUnder describes operations whose paths share a prefix.
func routesUnder(prefix string, tags []string) func(id, method, path, summary string) huma.Operation {
	return func(id, method, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: method, Path: prefix + path, Summary: summary, Tags: tags}
	}
}
