package tests

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

// hostile is markup, quotes and a formula, short enough for any field.
const hostile = `=1+1"'><x-evil y=z>&amp;{{.}}`

// furnished is a site on which every feature is in use, and every field that takes text holds hostile.
type furnished struct {
	*shop
	editor *harness.User
	// pages is the loopback site that the links lead to.
	pages string
	// public lists the pages for visitors, to which nothing in the dashboard leads.
	public []string
}

func furnish(t *testing.T, flags ...string) *furnished {
	t.Helper()
	pages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "<html><title>%s</title></html>", html.EscapeString(hostile))
	}))
	t.Cleanup(pages.Close)
	provider, dns := fakes.NewOIDC(t, fakes.Google), fakes.StartDNS(t)
	provider.SignInAs(fakes.Person{Subject: "1", Email: "owner@gmail.com", Name: hostile, Verified: true})
	f := &furnished{shop: &shop{stripe: fakes.NewStripe(t, premiumPrice)}, pages: pages.URL}
	f.App, f.root, _ = startConsole(t, slices.Concat(
		f.stripe.Flags(), provider.Flags(), fakes.NewFeed(t, "listed.example\n").Flags(),
		[]string{dns.Flag(), allowPrivate, "--anonymous", "--fetch-pages", "--no-rate-limits"}, flags)...)
	f.setPrice("premium", premiumPrice).Expect(http.StatusOK)
	f.pat = f.User("owner@gmail.com")
	f.session = providerSite{f.App, provider, t}.openSettings()
	f.subscribe()

	f.furnishWorkspace(t)
	domain := holdDomain(t, f.pat, dns, customHost)
	f.pat.Do(http.MethodPatch, fmt.Sprint("/v1/domains/", domain.ID), harness.Fields{"root_url": f.page("root")}).Expect(http.StatusOK)
	addDomain(f.pat, "pending.example.org")
	f.furnishLinks(t)
	f.furnishConsole(t)
	return f
}

func (f *furnished) page(name string) string { return f.pages + "/" + name + "?" + hostile }

func (f *furnished) link(alias string, fields harness.Fields) harness.Link {
	fields["custom_alias"], fields["long_url"] = alias, f.page(alias)
	f.public = append(f.public, "/"+alias+"+")
	return controlled(f.pat, fields)
}

func (f *furnished) furnishWorkspace(t *testing.T) {
	t.Helper()
	f.pat.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": hostile}).Expect(http.StatusNoContent)
	f.session.Submit(settingsPage+"/keys", url.Values{"name": {hostile}}).Expect(http.StatusOK)
	f.root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "huge", "links": 50_000, "listed": true}).Expect(http.StatusCreated)
	f.session.Submit("/app/upgrade/request", url.Values{"tier": {"huge"}, "note": {hostile}}).Expect(http.StatusSeeOther)
	f.root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"detail_days": 700}).Expect(http.StatusOK)
	f.editor = joinTeam(t, f.App, f.pat, f.User("editor@example.com"), "editor")
	addWebhook(f.pat, startReceiver(t).URL+"/?"+hostile, "link.updated", "link.blocked")
}

func (f *furnished) furnishLinks(t *testing.T) {
	t.Helper()
	routed := f.link("routed", harness.Fields{
		"title": hostile, "tags": []string{hostile}, "notes": hostile + "\n" + hostile, "fallback_url": f.page("fallback"), "forward_query": true,
		"expiration_date": time.Now().Add(2 * oneDay), "split": []harness.Fields{{"weight": 100, "url": f.page("split")}},
		"rules": []harness.Fields{{"systems": []string{"iOS"}, "url": f.page("ios")}},
	})
	f.editor.Edit("routed", harness.Fields{"long_url": f.page("moved"), "custom_alias": "Café"}).Expect(http.StatusOK)
	for _, agent := range []string{iPhoneAgent, harness.BrowserAgent + hostile, hostile} {
		f.WithHeader("User-Agent", agent).WithHeader("Referer", "android-app://"+hostile).Visit("routed?qr=1").Expect(http.StatusFound)
	}
	f.pat.AwaitClicks("routed", 2)
	f.public = append(f.public, shareURL(f.pat.Do(http.MethodPost, harness.LinkPath(routed.Code)+"/share", nil).Expect(http.StatusCreated)))

	f.link("locked", harness.Fields{"password": hostile})
	tryPassword(f.Client, f.link("twice", harness.Fields{"password": hostile, "max_clicks": 2}).Code, hostile).Expect(http.StatusFound)
	f.pat.AwaitClicks("twice", 1)
	f.link("limited", harness.Fields{"max_clicks": 5})
	f.link("early", harness.Fields{"starts_at": time.Now().Add(oneDay)})
	f.Visit(f.link("spent", harness.Fields{"max_clicks": 1}).Code).Expect(http.StatusFound)
	f.pat.AwaitClicks("spent", 1)
	f.pat.Delete(f.link("deleted", harness.Fields{}).Code).Expect(http.StatusNoContent)
	aliasOn(f.pat, customHost, "branded", f.page("branded"))

	quoted := `"` + strings.ReplaceAll(hostile, `"`, `""`) + `"`
	file := fmt.Sprintf("url,alias,title,clicks\n%s/old,Old1,%s,7\n%s,bad,,\n", f.pages, quoted, quoted)
	var started struct{ ID any }
	f.pat.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports", file).Decode(&started)
	harness.Eventually(t, true, func() bool {
		return strings.Contains(f.pat.Get(fmt.Sprint("/v1/imports/", started.ID)).Body, `"status":"done"`)
	})
}

func (f *furnished) furnishConsole(t *testing.T) {
	t.Helper()
	stopped := f.link("stopped", harness.Fields{})
	sendReport(f.App, stopped.Code, "phishing", hostile+"\n"+hostile).Expect(http.StatusSeeOther)
	f.root.Do(http.MethodPost, "/v1"+casePath(stopped)+"/decide", harness.Fields{"action": "block_link", "reason": hostile}).Expect(http.StatusOK)
	f.pat.Do(http.MethodPost, harness.LinkPath(stopped.Code)+"/appeal", harness.Fields{"words": hostile}).Expect(http.StatusCreated)
	sendReport(f.App, "routed", "spam", hostile).Expect(http.StatusSeeOther)

	anonymous := shortenAnonymously(f.Client, f.page("anonymous")).Expect(http.StatusCreated).Link()
	for path, fields := range map[string]harness.Fields{
		"blocklist":        {"list": "blocked.example", "reason": hostile},
		"allowlist":        {"pattern": "allowed.example", "reason": hostile},
		"anonymous-blocks": {"code": anonymous.Code, "reason": hostile},
	} {
		require.Less(t, f.root.Do(http.MethodPost, "/v1/admin/"+path, fields).Status, http.StatusMultipleChoices, path)
	}
	bookmark, _ := longestBookmark()
	f.Get(bookmark).Expect(http.StatusSeeOther)
	login, err := f.Server.LoginLinks.Issue(t.Context(), f.editor.Actor.UserID)
	require.NoError(t, err)
	f.public = append(f.public, "/", "/login", "/report", "/report/sent", "/v1/docs", "/nothing", "/app/shared/NOTHING", login)
}
