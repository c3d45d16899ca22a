package linkcheck

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func fetchFrom(t *testing.T, handler http.HandlerFunc) finding {
	t.Helper()
	site, f := httptest.NewServer(handler), newFetcher("https://s.example.com", true)
	defer site.Close()
	defer f.close()
	return f.fetch(t.Context(), site.URL+"/a page", true, time.Now())
}

func TestOnlyAMissingPageOrABrokenServerFails(t *testing.T) {
	for want, statuses := range map[verdict][]int{
		served: {200, 204}, withheld: {400, 401, 403, 405, 429, 451, 999}, failed: {404, 410, 500, 503, 522},
	} {
		for _, status := range statuses {
			require.Equal(t, want, fetchFrom(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }).verdict, status)
		}
	}
	loop := fetchFrom(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/needs-a-cookie", http.StatusFound) })
	require.Equal(t, withheld, loop.verdict)
	dropped := fetchFrom(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	require.Equal(t, finding{verdict: failed, outcome: "The connection failed"}, dropped)
}

func TestAPrivateAddressIsNeitherAskedNorBlamed(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the guard let a request through") }))
	defer site.Close()
	require.Equal(t, unknown, newFetcher("https://s.example.com", false).fetch(t.Context(), site.URL, true, time.Now()).verdict)
}

func TestTitlesAreReadAsABrowserWould(t *testing.T) {
	for _, row := range []struct{ contentType, page, want string }{
		{"text/html; charset=utf-8", "<TITLE lang=fr>Café &amp; <b>thé</b></TITLE>", "Café & <b>thé</b>"},
		{"text/html; charset=iso-8859-1", "<title>Caf\xe9</title>", "Café"},
		{"text/html", "<meta charset=shift_jis><title>\x92\x6e\x90\x7d</title>", "地図"},
		{"text/html", "<!-- <title>No</title> --><script>'<title>No</title>'</script>" +
			"<svg><title>No</title></svg><title>Yes</title><title>No</title>", "Yes"},
		{"text/html", "<title>Never ends", ""},
		{"text/html", "", ""},
		{"text/plain", "<title>Not a page</title>", ""},
	} {
		require.Equal(t, row.want, fetchFrom(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", row.contentType)
			_, _ = io.WriteString(w, row.page)
		}).title, row.page)
	}
}

func TestOnlyTheStartOfAPageIsRead(t *testing.T) {
	found := fetchFrom(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<html>"+strings.Repeat(" ", maxPageBytes)+"<title>Too far in</title>")
	})
	require.Equal(t, finding{verdict: served, outcome: "200 OK"}, found)
}
