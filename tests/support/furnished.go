package support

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

	"terse/app/access"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// Hostile is markup, quotes and a formula, short enough for any field.
const Hostile = `=1+1"'><x-evil y=z>&amp;{{.}}`

// Furnished is a site on which every feature is in use, and every field that takes text holds Hostile.
type Furnished struct {
	*Shop
	Editor *harness.User
	// pages is the loopback site that the links lead to.
	Pages string
	// public lists the pages for visitors, to which nothing in the dashboard leads.
	Public []string
}

// Furnish starts a Furnished site.
func Furnish(t *testing.T, flags ...string) *Furnished {
	t.Helper()
	pages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "<html><title>%s</title></html>", html.EscapeString(Hostile))
	}))
	t.Cleanup(pages.Close)
	provider, dns := fakes.NewOIDC(t, fakes.Google), fakes.StartDNS(t)
	provider.SignInAs(fakes.Person{Subject: "1", Email: "owner@gmail.com", Name: Hostile, Verified: true})
	f := &Furnished{Shop: &Shop{Stripe: fakes.NewStripe(t, PremiumPrice)}, Pages: pages.URL}
	f.App, f.Root, _ = StartConsole(t, slices.Concat(
		f.Stripe.Flags(), provider.Flags(), fakes.NewFeed(t, "listed.example\n").Flags(),
		PlaceFlags(), []string{dns.Flag(), AllowPrivate, "--anonymous", "--fetch-pages", "--no-rate-limits"}, flags)...)
	f.SetPrice("premium", PremiumPrice).Expect(http.StatusOK)
	f.Pat = f.User("owner@gmail.com")
	f.Session = ProviderSite{f.App, provider, t}.OpenSettings()
	f.Subscribe()

	f.furnishWorkspace(t)
	domain := HoldDomain(t, f.Pat, dns, CustomHost)
	f.Pat.Do(http.MethodPatch, fmt.Sprint("/v1/domains/", domain.ID), harness.Fields{"root_url": f.Page("root")}).Expect(http.StatusOK)
	AddDomain(f.Pat, "pending.example.org")
	f.furnishDigest(t)
	f.furnishLinks(t)
	f.furnishCampaign(t)
	f.furnishConsole(t)
	return f
}

// Page is an address on the loopback site, with Hostile as its query.
func (f *Furnished) Page(name string) string { return f.Pages + "/" + name + "?" + Hostile }

func (f *Furnished) link(alias string, fields harness.Fields) harness.Link {
	fields["custom_alias"], fields["long_url"] = alias, f.Page(alias)
	f.Public = append(f.Public, "/"+alias+"+")
	return Controlled(f.Pat, fields)
}

func (f *Furnished) furnishWorkspace(t *testing.T) {
	t.Helper()
	f.Pat.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": Hostile}).Expect(http.StatusNoContent)
	f.Session.Submit(SettingsPage+"/keys", url.Values{"name": {Hostile}}).Expect(http.StatusOK)
	f.Root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "huge", "links": 50_000, "listed": true}).Expect(http.StatusCreated)
	f.Session.Submit("/app/upgrade/request", url.Values{"tier": {"huge"}, "note": {Hostile}}).Expect(http.StatusSeeOther)
	f.Root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"detail_days": 700}).Expect(http.StatusOK)
	f.Editor = JoinTeam(t, f.App, f.Pat, f.User("editor@example.com"), "editor")
	AddWebhook(f.Pat, StartReceiver(t).URL+"/?"+Hostile, "link.updated", "link.blocked")
}

// furnishDigest subscribes through a node of its own, since the site has no mail server.
func (f *Furnished) furnishDigest(t *testing.T) {
	t.Helper()
	mailing := f.Another(append(MailFlags(fakes.NewSMTP(t)), "--role=app")...)
	SetDigest(f.Pat.On(mailing.Client), "weekly").Expect(http.StatusOK)
	mailing.Stop()
	f.Public = append(f.Public, "/app/unsubscribe/"+StoredRows[models.Digest](t, f.App)[0].Token)
}

func (f *Furnished) furnishLinks(t *testing.T) {
	t.Helper()
	routed := f.link("routed", harness.Fields{
		"title": Hostile, "tags": []string{Hostile}, "notes": Hostile + "\n" + Hostile, "fallback_url": f.Page("fallback"), "forward_query": true,
		"expiration_date": time.Now().Add(2 * OneDay), "split": []harness.Fields{{"weight": 100, "url": f.Page("split")}},
		"rules": []harness.Fields{{"systems": []string{"iOS"}, "url": f.Page("ios")}},
	})
	UseBuildersStores(f.Pat, routed, Hostile)
	f.Editor.Edit("routed", harness.Fields{"long_url": f.Page("moved"), "custom_alias": "Café"}).Expect(http.StatusOK)
	for _, agent := range []string{IPhoneAgent, harness.BrowserAgent + Hostile, Hostile} {
		f.WithHeader("User-Agent", agent).WithHeader("Referer", "android-app://"+Hostile).Visit("routed?qr=1").Expect(http.StatusFound)
	}
	f.Pat.AwaitClicks("routed", 2)
	f.Public = append(f.Public, ShareURL(f.Pat.Do(http.MethodPost, harness.LinkPath(routed.Code)+"/share", nil).Expect(http.StatusCreated)))

	f.link("docs/v1.2", harness.Fields{"forward_path": true, "redirect_status": 308, "archived": true})
	f.link("locked", harness.Fields{"password": Hostile})
	TryPassword(f.Client, f.link("twice", harness.Fields{"password": Hostile, "max_clicks": 2}).Code, Hostile).Expect(http.StatusFound)
	f.Pat.AwaitClicks("twice", 1)
	f.link("limited", harness.Fields{"max_clicks": 5})
	f.link("early", harness.Fields{"starts_at": time.Now().Add(OneDay)})
	f.Visit(f.link("spent", harness.Fields{"max_clicks": 1}).Code).Expect(http.StatusFound)
	f.Pat.AwaitClicks("spent", 1)
	f.Pat.Delete(f.link("deleted", harness.Fields{}).Code).Expect(http.StatusNoContent)
	AliasOn(f.Pat, CustomHost, "branded", f.Page("branded"))

	quoted := `"` + strings.ReplaceAll(Hostile, `"`, `""`) + `"`
	file := fmt.Sprintf("url,alias,title,clicks\n%s/old,Old1,%s,7\n%s,bad,,\n", f.Pages, quoted, quoted)
	var started struct{ ID any }
	f.Pat.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports", file).Decode(&started)
	harness.Eventually(t, true, func() bool {
		return strings.Contains(f.Pat.Get(fmt.Sprint("/v1/imports/", started.ID)).Body, `"status":"done"`)
	})
	shlink := fakes.StartShlink(t, &fakes.ShlinkLink{Code: Hostile, LongURL: f.Pages},
		&fakes.ShlinkLink{Code: "pulled", LongURL: f.Page("pulled"), Title: Hostile + "\n", Tags: []string{Hostile + ","}})
	AwaitPull(t, f.Session, StartPull(f.Session, shlink))
	const clickLog = "click_id,click_time,shorturl\n1,1/2/2026 10:00,"
	UploadFile(f.Session, Hostile, clickLog+quoted).Expect(http.StatusSeeOther)
}

func (f *Furnished) furnishCampaign(t *testing.T) {
	t.Helper()
	f.link("campaign", harness.Fields{
		"title": Hostile, "tags": []string{Hostile}, "track_conversions": true,
		"utm": harness.Fields{"source": Hostile, "medium": Hostile, "campaign": Hostile},
	})
	location := VisitorIn(f.Client, "DE", Hostile, Hostile).Visit("campaign").Location
	_, clickID, _ := strings.Cut(location, "terse_id=")
	f.Pat.Do(http.MethodPost, "/v1/conversions",
		harness.Fields{"click_id": clickID, "event": Hostile, "external_id": Hostile, "amount": 1250, "currency": "EUR"}).
		Expect(http.StatusCreated)
	f.Pat.AwaitClicks("campaign", 1)
	f.Public = append(f.Public, ShareURL(ShareReport(f.Pat, "utm_campaign", Hostile).Expect(http.StatusCreated)))
}

func (f *Furnished) furnishConsole(t *testing.T) {
	t.Helper()
	stopped := f.link("stopped", harness.Fields{})
	SendReport(f.App, stopped.Code, "phishing", Hostile+"\n"+Hostile).Expect(http.StatusSeeOther)
	f.Root.Do(http.MethodPost, "/v1"+CasePath(stopped)+"/decide",
		harness.Fields{"action": "block_link", "reason": Hostile}).Expect(http.StatusOK)
	f.Pat.Do(http.MethodPost, harness.LinkPath(stopped.Code)+"/appeal", harness.Fields{"words": Hostile}).Expect(http.StatusCreated)
	SendReport(f.App, "routed", "spam", Hostile).Expect(http.StatusSeeOther)

	anonymous := ShortenAnonymously(f.Client, f.Page("anonymous")).Expect(http.StatusCreated).Link()
	for path, fields := range map[string]harness.Fields{
		"blocklist":        {"list": "blocked.example", "reason": Hostile},
		"allowlist":        {"pattern": "allowed.example", "reason": Hostile},
		"anonymous-blocks": {"code": anonymous.Code, "reason": Hostile},
	} {
		require.Less(t, f.Root.Do(http.MethodPost, "/v1/admin/"+path, fields).Status, http.StatusMultipleChoices, path)
	}
	bookmark, _ := LongestBookmark()
	f.Get(bookmark).Expect(http.StatusSeeOther)
	login, err := f.Server.LoginLinks.Issue(t.Context(), access.Operator, f.Editor.Actor.UserID)
	require.NoError(t, err)
	SetSite(f.Root, harness.Fields{"terms": "# Terms\n\n" + Hostile, "privacy": Hostile, "support_email": "help@example.com"})
	f.Public = append(f.Public, "/app/terms", "/app/privacy",
		"/", "/login", "/report", "/report/sent", "/v1/docs", "/nothing", "/app/shared/NOTHING", login)
}
