package visits

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/conversions/clickid"
	"terse/app/redirect"
	"terse/app/visitor"
	"terse/tests/harness"
)

func TestAVisitIsDecidedFromPlainValues(t *testing.T) {
	t.Parallel()
	const (
		destination = "https://example.com/page"
		browser     = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
	)
	app := harness.Start(t)
	pat, node := app.Premium("pat@example.com"), app.Server
	for alias, option := range map[string]harness.Fields{
		"open": {"forward_query": true}, "locked": {"password": "sesame"}, "once": {"max_clicks": 1},
	} {
		option["long_url"], option["custom_alias"] = destination, alias
		pat.Create(option).Expect(http.StatusCreated)
	}
	clickIDs, err := clickid.Open(t.Context(), node.DB)
	require.NoError(t, err)
	service := redirect.New(node.DB, node.Feed, node.Resolver, node.Hosts, node.Blocks, node.Limits,
		visitor.New(), clickIDs, node.Config, node.Log)

	type answer struct {
		status   int
		location string
		page     redirect.Page
		counted  bool
	}
	followed := answer{status: http.StatusFound, location: destination, counted: true}
	posting := func(password string) redirect.Visit {
		return redirect.Visit{Method: http.MethodPost, Path: "/locked", Form: redirect.PasswordForm{Sent: true, Password: password}}
	}
	prefetch := redirect.Visit{Path: "/open"}
	prefetch.Purposes[0] = "prefetch;prerender"
	for _, row := range []struct {
		visit redirect.Visit
		want  answer
	}{
		{redirect.Visit{Path: "/open"}, followed},
		{redirect.Visit{Path: "/open).", Query: "a=1"}, answer{status: http.StatusFound, location: destination + "?a=1", counted: true}},
		{redirect.Visit{Path: "/open", Method: http.MethodHead}, answer{status: http.StatusFound, location: destination}},
		{prefetch, answer{status: http.StatusFound, location: destination}},
		{redirect.Visit{Path: "/open+"}, answer{status: http.StatusOK, page: redirect.PreviewPage}},
		{redirect.Visit{Path: "/nothing"}, answer{status: http.StatusNotFound, page: redirect.NotFoundPage}},
		{redirect.Visit{Path: "/locked"}, answer{status: http.StatusOK, page: redirect.PasswordPage}},
		{posting("wrong"), answer{status: http.StatusForbidden, page: redirect.PasswordPage}},
		{posting("sesame"), followed},
		{redirect.Visit{Path: "/once", Method: http.MethodHead}, answer{status: http.StatusOK, page: redirect.ClickLimitPage}},
		{redirect.Visit{Path: "/once"}, followed},
		{redirect.Visit{Path: "/once"}, answer{status: http.StatusGone, page: redirect.GonePage}},
	} {
		row.visit.Address, row.visit.UserAgent = netip.MustParseAddr("192.0.2.1"), browser
		got, err := service.Decide(t.Context(), &row.visit)
		require.NoError(t, err)
		require.Equal(t, row.want, answer{got.Status, got.Location, got.Page, got.Counted}, "%+v", row.visit)
	}
}
