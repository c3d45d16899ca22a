package fakes

import (
	"crypto/rand"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// grant is what a one-time code stands for.
type grant struct {
	person                     Person
	redirect, nonce, challenge string
}

var consentPage = template.Must(template.New("").Parse(
	`<!doctype html><html lang="en"><title>Sign in</title><a id="continue" href="{{.}}">Continue</a>`))

func (p *OIDC) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if problem := p.judge(query); problem != "" {
		http.Error(w, problem, http.StatusBadRequest)
		return
	}
	back := query.Get("redirect_uri") + "?" + p.answer(query).Encode()
	if p.Flavour == Facebook {
		back += "#_=_"
	}
	if p.quirks.Consent {
		_ = consentPage.Execute(w, back) // It fails only if the client has left.
		return
	}
	w.Header().Set("Location", back)
	w.WriteHeader(http.StatusFound)
}

// judge is stricter than the real providers, which let a client leave out state, nonce or PKCE.
func (p *OIDC) judge(query url.Values) string {
	redirect, err := url.Parse(query.Get("redirect_uri"))
	scopes := strings.Fields(query.Get("scope"))
	switch {
	case query.Get("client_id") != clientID:
		return "unknown client_id"
	case err != nil || redirect.Host == "" || redirect.RequestURI() != "/auth/"+string(p.Flavour)+"/callback":
		return "redirect_uri is not registered"
	case query.Get("response_type") != "code":
		return "response_type must be code"
	case !slices.Contains(scopes, "openid") || !slices.Contains(scopes, "email"):
		return "scope must have openid and email"
	case p.Flavour == Facebook && slices.Contains(scopes, "profile"):
		return "Invalid Scopes: profile"
	case query.Get("state") == "" || query.Get("nonce") == "":
		return "state and nonce are required"
	case query.Get("code_challenge") == "" || query.Get("code_challenge_method") != "S256":
		return "PKCE with S256 is required"
	}
	return ""
}

func (p *OIDC) answer(query url.Values) url.Values {
	switch {
	case p.quirks.Cancel && p.Flavour == Facebook: // With no state.
		return url.Values{"error": {"access_denied"}, "error_reason": {"user_denied"}, "error_description": {"Permissions error."}}
	case p.quirks.Cancel:
		return url.Values{"error": {"access_denied"}, "state": {query.Get("state")}}
	}
	code := rand.Text()
	p.grants[code] = grant{p.person, query.Get("redirect_uri"), query.Get("nonce"), query.Get("code_challenge")}
	answer := url.Values{"code": {code}, "state": {query.Get("state")}}
	if p.Flavour == Google {
		answer.Set("iss", p.layout().issuer)
		answer.Set("scope", query.Get("scope"))
		answer.Set("authuser", "0")
		answer.Set("prompt", "none")
	}
	return answer
}
