package fakes

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func (p *OIDC) exchange(w http.ResponseWriter, r *http.Request) {
	p.exchanges++
	code, verifier := r.PostFormValue("code"), r.PostFormValue("code_verifier")
	granted, known := p.grants[code]
	delete(p.grants, code) // Even a failed exchange spends it.
	challenge := sha256.Sum256([]byte(verifier))
	switch {
	case !p.knowsClient(r):
		p.refuse(w, http.StatusUnauthorized, "invalid_client", "Error validating client secret.")
	case !known || r.PostFormValue("grant_type") != "authorization_code":
		p.refuse(w, http.StatusBadRequest, "invalid_grant", "This authorization code has been used.")
	case r.PostFormValue("redirect_uri") != granted.redirect:
		p.refuse(w, http.StatusBadRequest, "invalid_grant", "The redirect_uri is not the one used in the dialog.")
	case len(verifier) < 43 || len(verifier) > 128 || encode(challenge[:]) != granted.challenge:
		p.refuse(w, http.StatusBadRequest, "invalid_grant", "The code verifier does not match.")
	default:
		accessToken := rand.Text()
		p.profiles[accessToken] = granted.person
		reply(w, http.StatusOK, object{
			"access_token": accessToken, "token_type": "bearer", "expires_in": 3599,
			"id_token": p.idToken(granted, accessToken),
		})
	}
}

func (p *OIDC) knowsClient(r *http.Request) bool {
	method, id, secret := "client_secret_post", r.PostFormValue("client_id"), r.PostFormValue("client_secret")
	if user, password, ok := r.BasicAuth(); ok {
		method = "client_secret_basic"
		id, _ = url.QueryUnescape(user)
		secret, _ = url.QueryUnescape(password)
	}
	if p.quirks.PublicClient {
		return id == clientID && secret == "" && method != "client_secret_basic"
	}
	return id == clientID && secret == clientSecret && slices.Contains(p.authMethods(), method)
}

func (p *OIDC) refuse(w http.ResponseWriter, status int, code, facebookMessage string) {
	if p.Flavour != Facebook {
		reply(w, status, object{"error": code})
		return
	}
	reply(w, http.StatusBadRequest, object{
		"error": object{"message": facebookMessage, "type": "OAuthException", "code": 100, "fbtrace_id": "A1b2C3"},
	})
}

func (p *OIDC) profile(w http.ResponseWriter, r *http.Request) {
	accessToken := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	person, known := p.profiles[accessToken]
	proof := hmac.New(sha256.New, []byte(clientSecret))
	proof.Write([]byte(accessToken))
	switch {
	case p.quirks.ProfileDown:
		http.Error(w, "down for maintenance", http.StatusServiceUnavailable)
	case !known:
		p.refuse(w, http.StatusUnauthorized, "invalid_token", "Invalid OAuth access token.")
	case p.Flavour == Facebook && r.URL.Query().Get("appsecret_proof") != hex.EncodeToString(proof.Sum(nil)):
		p.refuse(w, http.StatusBadRequest, "", "Invalid appsecret_proof provided in the API argument.")
	default:
		profile, subject := p.describe(person), "sub"
		if p.Flavour == Facebook {
			subject = "id"
		}
		profile[subject] = person.Subject
		reply(w, http.StatusOK, overwrite(profile, p.quirks.ProfileClaims))
	}
}
