package harness

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
)

// Response is an answer, read to its end.
type Response struct {
	Status   int
	Header   http.Header
	Location string
	Body     string

	t       testing.TB
	request *http.Request
}

// Expect requires a status.
func (r *Response) Expect(status int) *Response {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s %.200s\n%.600s", r.request.Method, r.request.URL, r.Body)
	return r
}

// ExpectRedirect requires a short link's redirect to exactly this address.
func (r *Response) ExpectRedirect(location string) *Response {
	r.t.Helper()
	require.Equal(r.t, location, r.Expect(http.StatusFound).Location)
	return r
}

// ExpectProblem requires an RFC 9457 problem whose type ends in word, and returns its detail.
func (r *Response) ExpectProblem(status int, word string) string {
	r.t.Helper()
	var problem struct {
		Type, Title, Detail string
		Status              int
	}
	r.Expect(status).Decode(&problem)
	require.Contains(r.t, r.Header.Get("Content-Type"), "application/problem+json")
	require.Regexp(r.t, `(^|[/#:])`+regexp.QuoteMeta(word)+`$`, problem.Type, r.Body)
	require.Equal(r.t, status, problem.Status)
	require.NotEmpty(r.t, problem.Title, r.Body)
	require.NotEmpty(r.t, problem.Detail, r.Body)
	return problem.Detail
}

// Decode reads the body as JSON.
func (r *Response) Decode(into any) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal([]byte(r.Body), into), "%.600s", r.Body)
}

// Link reads the body as a link.
func (r *Response) Link() (link Link) {
	r.t.Helper()
	r.Decode(&link)
	return link
}

// HTML reads the body as a page.
func (r *Response) HTML() *goquery.Document {
	r.t.Helper()
	page, err := goquery.NewDocumentFromReader(strings.NewReader(r.Body))
	require.NoError(r.t, err)
	return page
}
