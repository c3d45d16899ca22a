package fakes

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Trouble is a way in which a lookup fails.
type Trouble func(http.ResponseWriter, *http.Request)

// Slow never answers. It reads the request first, or the server would not notice the caller leave.
func Slow(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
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

// Status answers with a status and no body.
func Status(status int) Trouble {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

// Lookups is what the reputation services have in common. Everything is clean until it is listed.
type Lookups struct {
	URL string

	mu       sync.Mutex
	listed   map[string]string
	troubles []Trouble
	asked    []string
}

// serve answers one route. subject finds what a request asks about, and answer is given its listing.
func (s *Lookups) serve(
	t testing.TB, route string, subject func(*http.Request) string, answer func(http.ResponseWriter, *http.Request, string),
) {
	s.listed = map[string]string{}
	mux := http.NewServeMux()
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		if threat, trouble := s.record(subject(r)); trouble != nil {
			trouble(w, r)
		} else {
			answer(w, r, threat)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
}

// List lists exactly that URL or host under a threat type, such as MALWARE. An empty type clears it.
func (s *Lookups) List(subject, threatType string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listed[subject] = threatType
}

// Fail gives the next calls that trouble, in place of any that was still to come.
func (s *Lookups) Fail(calls int, trouble Trouble) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.troubles = slices.Repeat([]Trouble{trouble}, calls)
}

// Asked returns the subject of each call so far.
func (s *Lookups) Asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

func (s *Lookups) record(subject string) (threatType string, trouble Trouble) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, subject)
	if len(s.troubles) > 0 {
		trouble, s.troubles = s.troubles[0], s.troubles[1:]
	}
	return s.listed[subject], trouble
}
