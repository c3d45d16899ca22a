package clients

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

type fields = harness.Fields

// shlinkClient holds every answer against Shlink's description.
type shlinkClient struct {
	t           *testing.T
	client      *harness.Client
	description *support.ShlinkDescription
}

func shlinkAs(t *testing.T, client *harness.Client, key string) shlinkClient {
	t.Helper()
	return shlinkClient{t, client.WithHeader("X-Api-Key", key), support.ReadShlinkDescription(t)}
}

func startShlinkAPI(t *testing.T, flags ...string) (*harness.App, *harness.User, shlinkClient) {
	t.Helper()
	app, user := support.StartPremium(t, append(flags, "--no-rate-limits")...)
	return app, user, shlinkAs(t, app.Client, user.Key)
}

func (s shlinkClient) do(method, path string, body any) *harness.Response {
	s.t.Helper()
	return s.description.Check(method, "/rest/v3"+path, s.client.Do(method, "/rest/v3"+path, body))
}

func (s shlinkClient) get(path string) *harness.Response {
	s.t.Helper()
	return s.do(http.MethodGet, path, nil)
}

type visitsSummary struct{ Total, NonBots, Bots int }

type shortURL struct {
	ShortCode, ShortURL, LongURL              string
	DateCreated                               time.Time
	VisitsSummary                             visitsSummary
	Tags                                      []string
	Domain, Title                             *string
	Crawlable, ForwardQuery, HasRedirectRules bool
	Meta                                      struct {
		ValidSince, ValidUntil *time.Time
		MaxVisits              *int
	}
}

type pagination struct{ CurrentPage, PagesCount, ItemsPerPage, ItemsInCurrentPage, TotalItems int }

type listOf[T any] struct {
	Data       []T
	Pagination pagination
}

type visit struct {
	Referer, UserAgent, VisitedURL string
	Date                           time.Time
	PotentialBot                   bool
	VisitLocation                  fields
}

func decoded[T any](answer *harness.Response) (value T) {
	answer.Expect(http.StatusOK).Decode(&value)
	return value
}

func (s shlinkClient) create(body fields) shortURL {
	s.t.Helper()
	if body["longUrl"] == nil {
		body["longUrl"] = support.SomePage
	}
	return decoded[shortURL](s.do(http.MethodPost, "/short-urls", body))
}

func (s shlinkClient) edit(code string, body fields) shortURL {
	s.t.Helper()
	return decoded[shortURL](s.do(http.MethodPatch, "/short-urls/"+code, body))
}

func (s shlinkClient) list(query string) listOf[shortURL] {
	s.t.Helper()
	return decoded[struct{ ShortURLs listOf[shortURL] }](s.get("/short-urls?" + query)).ShortURLs
}

func (s shlinkClient) codes(query string) []string {
	s.t.Helper()
	codes := []string{}
	for _, link := range s.list(query).Data {
		codes = append(codes, link.ShortCode)
	}
	return codes
}

func (s shlinkClient) visits(path string) listOf[visit] {
	s.t.Helper()
	return decoded[struct{ Visits listOf[visit] }](s.get(path)).Visits
}

// refused requires a problem of Shlink's, and returns its members.
func refused(t *testing.T, answer *harness.Response, status int, word string) (problem fields) {
	t.Helper()
	answer.ExpectProblem(status, word)
	answer.Decode(&problem)
	require.Equal(t, "https://shlink.io/api/error/"+word, problem["type"])
	return problem
}

func requireInvalid(t *testing.T, answer *harness.Response, elements ...any) {
	t.Helper()
	require.Equal(t, append([]any{}, elements...), refused(t, answer, http.StatusBadRequest, "invalid-data")["invalidElements"], answer.Body)
}
