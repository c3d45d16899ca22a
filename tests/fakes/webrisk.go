package fakes

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

// WebRiskKey is the one key that a WebRisk accepts.
const WebRiskKey = "key-for-the-fake-web-risk"

// OverQuota is Google's answer past the project's quota.
func OverQuota(w http.ResponseWriter, _ *http.Request) {
	googleError(w, http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "RATE_LIMIT_EXCEEDED", "Quota exceeded.")
}

// Outage is a fault on Google's side.
func Outage(w http.ResponseWriter, _ *http.Request) {
	googleError(w, http.StatusServiceUnavailable, "UNAVAILABLE", "", "The service is currently unavailable.")
}

// WebRisk is Google's Lookup API. Its listings expire in five minutes.
type WebRisk struct {
	Lookups
	now atomic.Pointer[func() time.Time]
}

// NewWebRisk starts the service.
func NewWebRisk(t testing.TB) *WebRisk {
	service := &WebRisk{}
	service.Follow(time.Now)
	service.serve(t, "GET /v1/uris:search", func(r *http.Request) string { return r.FormValue("uri") }, service.search)
	return service
}

// Follow makes expiry times count from a test's clock.
func (s *WebRisk) Follow(now func() time.Time) { s.now.Store(&now) }

// Flags are the settings that point Terse at this service.
func (s *WebRisk) Flags() []string {
	return []string{"--web-risk-url=" + s.URL, "--web-risk-key=" + WebRiskKey}
}

func (s *WebRisk) search(w http.ResponseWriter, r *http.Request, threatType string) {
	query := r.URL.Query()
	switch {
	// Google also takes key= in the query. This does not, because from there a key reaches logs.
	case r.Header.Get("X-Goog-Api-Key") != WebRiskKey || query.Has("key"):
		googleError(w, http.StatusBadRequest, "INVALID_ARGUMENT", "API_KEY_INVALID", "API key not valid.")
	case query.Get("uri") == "" || !query.Has("threatTypes"):
		googleError(w, http.StatusBadRequest, "INVALID_ARGUMENT", "", "uri and threatTypes are required.")
	case slices.Contains(query["threatTypes"], threatType):
		expires := (*s.now.Load())().UTC().Add(5 * time.Minute).Format(time.RFC3339Nano)
		reply(w, http.StatusOK, object{"threat": object{"threatTypes": []string{threatType}, "expireTime": expires}})
	default:
		reply(w, http.StatusOK, object{})
	}
}

func googleError(w http.ResponseWriter, code int, status, reason, message string) {
	problem := object{"code": code, "status": status, "message": message}
	if reason != "" {
		problem["details"] = []object{{"reason": reason}}
	}
	reply(w, code, object{"error": problem})
}
