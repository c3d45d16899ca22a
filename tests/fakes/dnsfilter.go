package fakes

import (
	"net/http"
	"testing"
)

// DNSFilter is Cloudflare's malware-filtering resolver, in its JSON form. It lists hosts.
type DNSFilter struct{ Lookups }

// NewDNSFilter starts the service.
func NewDNSFilter(t testing.TB) *DNSFilter {
	service := &DNSFilter{}
	service.serve(t, "GET /dns-query", func(r *http.Request) string { return r.FormValue("name") }, resolve)
	return service
}

// Flags are the settings that point Terse at this service.
func (s *DNSFilter) Flags() []string { return []string{"--dns-filter-url=" + s.URL, "--dns-filter"} }

func resolve(w http.ResponseWriter, r *http.Request, threat string) {
	name := r.FormValue("name")
	question := []object{{"name": name, "type": 1}}
	switch {
	case r.Header.Get("Accept") != "application/dns-json" || name == "" || r.FormValue("type") != "A":
		reply(w, http.StatusBadRequest, object{"error": "Invalid query."})
	case threat != "":
		reply(w, http.StatusOK, object{"Status": 0, "Question": question, "Comment": []string{"EDE(16): Censored"},
			"Answer": []object{{"name": name, "type": 1, "TTL": 60, "data": "0.0.0.0"}}})
	default:
		reply(w, http.StatusOK, object{"Status": 0, "Question": question, "Answer": []object{
			{"name": name, "type": 5, "TTL": 300, "data": "edge.example."}, {"name": "edge.example", "type": 1, "TTL": 300, "data": "192.0.2.1"},
		}})
	}
}
