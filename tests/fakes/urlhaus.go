package fakes

import (
	"net/http"
	"testing"
)

// URLhausKey is the one key that a URLhaus accepts.
const URLhausKey = "key-for-the-fake-urlhaus"

// URLhaus is abuse.ch's lookup of URLs.
type URLhaus struct{ Lookups }

// NewURLhaus starts the service.
func NewURLhaus(t testing.TB) *URLhaus {
	service := &URLhaus{}
	service.serve(t, "POST /v1/url/", func(r *http.Request) string { return r.PostFormValue("url") }, lookUpURL)
	return service
}

// Flags are the settings that point Terse at this service.
func (s *URLhaus) Flags() []string {
	return []string{"--urlhaus-url=" + s.URL, "--urlhaus-key=" + URLhausKey}
}

func lookUpURL(w http.ResponseWriter, r *http.Request, threat string) {
	switch key := r.Header.Get("Auth-Key"); {
	case key == "":
		w.WriteHeader(http.StatusUnauthorized)
	case key != URLhausKey:
		reply(w, http.StatusForbidden, object{"query_status": "unknown_auth_key"})
	case r.PostFormValue("url") == "":
		reply(w, http.StatusOK, object{"query_status": "invalid_url"})
	case threat == "":
		reply(w, http.StatusOK, object{"query_status": "no_results"})
	default:
		reply(w, http.StatusOK, object{
			"query_status": "ok", "id": "223622", "url": r.PostFormValue("url"), "url_status": "online",
			"threat": "malware_download", "date_added": "2019-08-10 09:02:05 UTC", "tags": []string{"exe"},
		})
	}
}
