package fakes

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// WebRiskKey is the one key that a WebRisk accepts.
const WebRiskKey = "key-for-the-fake-web-risk"

// Trouble is a way in which a lookup fails.
type Trouble func(http.ResponseWriter, *http.Request)

// Slow never answers.
func Slow(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// OverQuota is Google's answer past the project's quota.
func OverQuota(w http.ResponseWriter, _ *http.Request) {
	googleError(w, http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "RATE_LIMIT_EXCEEDED", "Quota exceeded.")
}

// Outage is a fault on Google's side.
func Outage(w http.ResponseWriter, _ *http.Request) {
	googleError(w, http.StatusServiceUnavailable, "UNAVAILABLE", "", "The service is currently unavailable.")
}

// HangUp closes the connection part-way through the reply.
func HangUp(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "100")
	_, _ = io.WriteString(w, "{}")
}

// Garbage answers 200 with body, as a proxy on the way might.
func Garbage(body string) Trouble {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

// WebRisk is Google's Lookup API. Every URL is clean until it is listed.
type WebRisk struct {
	URL string

	mu       sync.Mutex
	listed   map[string]string
	troubles []Trouble
	asked    []string
}

// NewWebRisk starts the service.
func NewWebRisk(t testing.TB) *WebRisk {
	t.Helper()
	service, mux := &WebRisk{listed: map[string]string{}}, http.NewServeMux()
	mux.HandleFunc("GET /v1/uris:search", service.search)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	service.URL = server.URL
	return service
}

// Flags are the settings that point Terse at this service.
func (s *WebRisk) Flags() []string {
	return []string{"--web-risk-url=" + s.URL, "--web-risk-key=" + WebRiskKey}
}

// List puts exactly that URL on the list of a threat type, such as MALWARE.
func (s *WebRisk) List(uri, threatType string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listed[uri] = threatType
}

// Fail gives the next calls that trouble, in place of any that was still to come.
func (s *WebRisk) Fail(calls int, trouble Trouble) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.troubles = slices.Repeat([]Trouble{trouble}, calls)
}

// Asked returns the URL of each call so far.
func (s *WebRisk) Asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

func (s *WebRisk) record(uri string) (threatType string, trouble Trouble) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, uri)
	if len(s.troubles) > 0 {
		trouble, s.troubles = s.troubles[0], s.troubles[1:]
	}
	return s.listed[uri], trouble
}

func (s *WebRisk) search(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	threatType, trouble := s.record(query.Get("uri"))
	switch {
	case trouble != nil:
		trouble(w, r)
	// Google also takes key= in the query. This does not, because from there a key reaches logs.
	case r.Header.Get("X-Goog-Api-Key") != WebRiskKey || query.Has("key"):
		googleError(w, http.StatusBadRequest, "INVALID_ARGUMENT", "API_KEY_INVALID", "API key not valid.")
	case query.Get("uri") == "" || !query.Has("threatTypes"):
		googleError(w, http.StatusBadRequest, "INVALID_ARGUMENT", "", "uri and threatTypes are required.")
	case slices.Contains(query["threatTypes"], threatType):
		expires := time.Now().UTC().Add(5 * time.Minute).Format(time.RFC3339Nano)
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
