package feeds

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/destination"
	"terse/models"
)

func openSet(t testing.TB, addresses ...string) *Set {
	db, err := models.Open(t.Context(), models.Options{DataDir: t.TempDir(), Now: time.Now})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	set, err := New(db, addresses)
	require.NoError(t, err)
	return set
}

func TestReplaceAcrossPages(t *testing.T) {
	set := openSet(t)
	for _, step := range []int64{2, 3} {
		var wanted, stored []int64
		for i := range int64(rowsPerRead + 10) {
			wanted = append(wanted, i*step-100)
		}
		require.NoError(t, set.replace(t.Context(), 1, wanted))
		require.NoError(t, set.db.Read(t.Context()).Model(&models.FeedEntry{}).Order("hash").Pluck("hash", &stored).Error)
		require.True(t, slices.Equal(wanted, stored))
	}
}

// FuzzRead holds that a destination is stopped by a list of just that destination.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"evil.example", "0.0.0.0 a.example b.example # c\r\n", "HTTP://bücher.example:81/a//%62?c/d#e", "\xff\xfea\x00",
		`"1","http://a.example/x"`, "<html>", "2606:4700::1", "1.2.3.0/24", "a.example?x=/",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		listed, err := read(strings.NewReader(text))
		require.Equal(t, err == nil, len(listed.hashes) > 0)
		if url, err := destination.Parse(text); err == nil {
			if listed, err := read(strings.NewReader(url.Text)); err == nil {
				require.True(t, slices.ContainsFunc(covering(url), func(key string) bool { return hash(key) == listed.hashes[0] }))
			}
		}
	})
}

func BenchmarkMillionEntries(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := range 1_000_000 {
			_, _ = fmt.Fprintf(w, "login-%d.example\n", i)
		}
	}))
	defer server.Close()
	set, began := openSet(b, server.URL), time.Now()
	require.NoError(b, set.Refresh(b.Context()))
	loading := time.Since(began)

	for i := 0; b.Loop(); i++ {
		n := i * 7919 % 2_000_000
		listed, err := set.Lists(b.Context(), destination.URL{Host: fmt.Sprintf("www.login-%d.example", n), Path: "/a/b/page?c=d"})
		require.NoError(b, err)
		require.Equal(b, n < 1_000_000, listed)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	var size float64
	require.NoError(b, set.db.Read(b.Context()).
		Raw("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size).Error)
	b.ReportMetric(loading.Seconds(), "s-to-load")
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-heap-kept")
	b.ReportMetric(float64(memory.HeapSys)/1e6, "MB-heap-peak")
	b.ReportMetric(size/1e6, "MB-disk")
}
