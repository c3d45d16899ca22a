package fakes

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"
)

// The zone and token that the fake Cloudflare accepts.
const (
	CloudflareZone  = "023e105f4ecef8ad9ca31a8372d0c353"
	CloudflareToken = "cloudflare-token"
)

// The free plan's purges by tag come from a bucket that refills at five a minute.
const (
	purgeEvery  = 12 * time.Second
	purgeBucket = 25
)

// Cloudflare plays the API that purges a zone's cache by tag, on the free plan.
type Cloudflare struct {
	URL string

	mu        sync.Mutex
	now       func() time.Time
	bucket    *rate.Limiter
	throttled bool
	refusals  int
	purged    []string
}

// NewCloudflare serves until the test ends.
func NewCloudflare(t testing.TB) *Cloudflare {
	c := &Cloudflare{now: time.Now, bucket: rate.NewLimiter(rate.Every(purgeEvery), purgeBucket)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /client/v4/zones/"+CloudflareZone+"/purge_cache", c.purge)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

func (c *Cloudflare) purge(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var request struct{ Tags []string }
	status := http.StatusOK
	switch {
	case r.Header.Get("Authorization") != "Bearer "+CloudflareToken:
		status = http.StatusUnauthorized
	case json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Tags) == 0 || len(request.Tags) > 100:
		status = http.StatusBadRequest
	case c.throttled || !c.bucket.AllowN(c.now(), 1):
		status = http.StatusTooManyRequests
		_, filled := math.Modf(c.bucket.TokensAt(c.now()))
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil((1-filled)*purgeEvery.Seconds()))))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if status != http.StatusOK {
		c.refusals++
		_, _ = w.Write([]byte(`{"success":false,"errors":[{"code":971,"message":"` +
			http.StatusText(status) + `"}],"messages":[],"result":null}`))
		return
	}
	c.purged = append(c.purged, request.Tags...)
	_, _ = w.Write([]byte(`{"success":true,"errors":[],"messages":[],"result":{"id":"` + CloudflareZone + `"}}`))
}

// UseClock makes the bucket refill by a test's clock.
func (c *Cloudflare) UseClock(now func() time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = now
}

// Throttle makes every call fail with 429, as when the account's other zones use up its purges, or ends that.
func (c *Cloudflare) Throttle(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.throttled = on
}

// Refusals counts the calls that failed.
func (c *Cloudflare) Refusals() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.refusals
}

// Purged reports whether a purge has reached an answer with these tags.
func (c *Cloudflare) Purged(tags []string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(c.purged, tag) })
}
