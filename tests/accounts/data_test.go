package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/caddyserver/certmagic"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/domains"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const (
	leaversHost   = "go.example.org"
	leaversPage   = "https://example.com/private-page"
	webhookSecret = "whsec_cHJpdmF0ZQ=="
)

// leaver is a site on which someone is about to use every feature. All that is theirs says "private".
type leaver struct {
	*support.Shop
	dns    *fakes.DNS
	google support.ProviderSite
	// host has a workspace that the leaver joins.
	host *harness.User
}

func startLeaver(t *testing.T) *leaver {
	t.Helper()
	provider := fakes.NewOIDC(t, fakes.Google)
	provider.SignInAs(fakes.Person{Subject: "private-subject", Email: "private@gmail.com", Name: "Private Person", Verified: true})
	l := &leaver{Shop: &support.Shop{Stripe: fakes.NewStripe(t, support.PremiumPrice)}, dns: fakes.StartDNS(t)}
	l.App, l.Root, _ = support.StartConsole(t,
		slices.Concat(l.Stripe.Flags(), provider.Flags(), support.MailFlags(fakes.NewSMTP(t)), []string{"--dns-server=" + l.dns.Address})...)
	l.google, l.host = support.NewProviderSite(t, l.App, provider), l.Premium("host@example.com")
	l.SetPrice("premium", support.PremiumPrice).Expect(http.StatusOK)
	l.Root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "huge", "links": 50_000, "listed": true}).Expect(http.StatusCreated)
	return l
}

func (l *leaver) useEverything(t *testing.T) {
	t.Helper()
	l.Pat = l.User("private@gmail.com")
	l.Session = l.google.OpenSettings()
	l.Subscribe()
	support.PatchUser(l.Root, l.Pat, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
	support.PatchUser(l.Root, l.Pat, harness.Fields{"tier": "premium", "admin": true}).Expect(http.StatusOK)
	support.PatchUser(l.Pat, l.host, harness.Fields{"quota": 50}).Expect(http.StatusOK)
	l.Session.Submit(support.SettingsPage+"/zone", url.Values{"time_zone": {"Asia/Tokyo"}}).Expect(http.StatusSeeOther)
	l.Session.Submit("/app/upgrade/request", url.Values{"tier": {"huge"}, "note": {"Private note"}}).Expect(http.StatusSeeOther)
	_, err := l.Server.LoginLinks.Issue(t.Context(), access.Operator, l.Pat.Actor.UserID)
	require.NoError(t, err)

	support.AskToInvite(l.Pat, harness.Fields{"role": "editor", "email": "private-friend@example.com"}).Expect(http.StatusCreated)
	support.AskToInvite(l.host, harness.Fields{"role": "editor", "email": "Private@gmail.com"}).Expect(http.StatusCreated)
	guest := support.JoinTeam(t, l.App, l.host, l.Pat, "editor")
	guest.Alias("for-the-host", support.SomePage)
	support.SetDigest(guest, "weekly").Expect(http.StatusOK)
	support.SetDigest(l.Pat, "monthly").Expect(http.StatusOK)

	l.addDomain(t)
	l.addWebhook(t)
	l.addLinks(t)
	support.UseBuildersStores(l.Pat, l.Pat.Link("after"), "Private words")
	support.UploadFile(l.Session, "private-file.csv", leaversPage).Expect(http.StatusSeeOther)
	l.Session.Submit("/app/workspaces", url.Values{"name": {"Private <b>plans</b>"}}).Expect(http.StatusSeeOther)
	l.Session.Submit("/app/links", url.Values{"long_url": {leaversPage}, "custom_alias": {"second"}}).Expect(http.StatusSeeOther)
}

func (l *leaver) addDomain(t *testing.T) {
	t.Helper()
	l.Pat.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": leaversHost}).Expect(http.StatusCreated)
	claim := support.StoredRows[models.Domain](t, l.App)[0]
	l.dns.SetTXT("_terse."+leaversHost, claim.Token)
	path := fmt.Sprint("/v1/domains/", claim.ID)
	l.Pat.Do(http.MethodPost, path+"/verify", nil).Expect(http.StatusOK)
	l.Pat.Do(http.MethodPatch, path, harness.Fields{"root_url": leaversPage}).Expect(http.StatusOK)
	l.Pat.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": "private.example.org"}).Expect(http.StatusCreated)
	l.Pat.Create(harness.Fields{"long_url": leaversPage, "custom_alias": "branded", "domain": leaversHost}).Expect(http.StatusCreated)
	storage := domains.NewCertificateStorage(l.Server.DB)
	require.NoError(t, storage.Store(t.Context(), certmagic.StorageKeys.SitePrivateKey("acme", leaversHost), []byte("private key")))
}

// support.AddWebhook stores one that is switched off, so that nothing is sent.
func (l *leaver) addWebhook(t *testing.T) {
	t.Helper()
	require.NoError(t, l.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		hook := models.Webhook{
			WorkspaceID: l.Pat.Actor.WorkspaceID, URL: "http://127.0.0.1/private-hook", Secret: webhookSecret,
			Events: "link.deleted", DisabledReason: "Switched off",
		}
		if err := tx.Create(&hook).Error; err != nil {
			return err
		}
		return tx.Create(&models.WebhookDelivery{WebhookID: hook.ID, MessageID: "msg_1", Event: "link.deleted", Data: `"private"`}).Error
	}))
}

func (l *leaver) addLinks(t *testing.T) {
	t.Helper()
	link := l.Pat.Create(harness.Fields{
		"long_url": leaversPage, "custom_alias": "before", "title": "Private title", "tags": []string{"private-tag"},
	}).
		Expect(http.StatusCreated).Link()
	l.Pat.Edit("before", harness.Fields{"custom_alias": "after"}).Expect(http.StatusOK)
	l.WithHeader("Referer", "https://private.example.net/").Visit("after").ExpectRedirect(leaversPage)
	l.Pat.AwaitClicks("after", 1)
	l.Session.Submit(support.LinkPage(link)+"/share", nil).Expect(http.StatusSeeOther)
	support.ShareReport(l.Pat, "tag", "private-tag").Expect(http.StatusCreated)
	l.Pat.Edit("after", harness.Fields{"track_conversions": true}).Expect(http.StatusOK)
	support.PostSale(l.Pat, support.ClickID(t, l.Client, "after"), "private-order", 100, "USD").Expect(http.StatusCreated)
	l.Pat.AwaitClicks("after", 2)

	blocked := support.Controlled(l.Pat, harness.Fields{
		"custom_alias": "stopped", "long_url": leaversPage + "/2", "fallback_url": leaversPage + "/3",
		"password": "sesame", "notes": "Private thoughts",
	})
	support.SendReport(l.App, blocked.ShortURL, "spam", "Private complaint").Expect(http.StatusSeeOther)
	support.DecideOn(l.Root, blocked, "block_link").Expect(http.StatusOK)
	l.Pat.Do(http.MethodPost, harness.LinkPath("stopped")+"/appeal", harness.Fields{"words": "Private appeal"}).Expect(http.StatusCreated)
}

func (l *leaver) visitDomain(node *harness.App, path string) *harness.Response {
	return node.WithHeader("Host", leaversHost).Get(path)
}

func TestDeletingAnAccountLeavesOnlyTombstones(t *testing.T) {
	t.Parallel()
	l := startLeaver(t)
	before, other := support.RowsByTable(t, l.App), l.Another()
	l.useEverything(t)
	harness.Eventually(t, leaversPage, func() string { return l.visitDomain(other, "/").Location })
	other.Visit("second").ExpectRedirect(leaversPage)
	during := support.RowsByTable(t, l.App)
	for _, table := range strings.Fields(`users identities sessions login_links api_keys workspaces members invitations notices
		links link_tags link_shares click_totals link_days click_blocks conversions report_shares
		workspace_days reports appeals blocks
		domains certificate_files customers detail_holds upgrade_requests imports import_batches webhooks webhook_deliveries digests`) {
		require.Greater(t, during[table], before[table], table)
	}

	question := l.Session.Submit(support.SettingsPage+"/delete", nil).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"private’s workspace · 3 links", "Private <b>plans</b> · 1 link"}, support.Shown(question, "#question li"))
	receipt := l.Session.Submit(support.FormOn(t, question, "#question", nil)).Expect(http.StatusSeeOther).Location
	support.AwaitDeletion(t, l.App, receipt)
	require.Equal(t, []string{"canceled"}, l.Stripe.Statuses())
	l.Deliver()

	require.False(t, support.IsSignedIn(t, l.Session.Client))
	l.Pat.Get("/v1/me").Expect(http.StatusUnauthorized)
	for _, name := range []string{"before", "after", "stopped", "second"} {
		harness.Eventually(t, http.StatusGone, func() int { return other.Visit(name).Status })
	}
	harness.Eventually(t, "", func() string { return l.visitDomain(other, "/").Location + l.visitDomain(other, "/branded").Location })

	require.Empty(t, regexp.MustCompile(`(?im)^.*(private|tokyo).*$`).FindAllString(support.StoredText(t, l.App), -1))
	after := support.RowsByTable(t, l.App)
	// The host keeps a link, their day of activity, and notices of their new quota and of who joined.
	for table, left := range map[string]int{
		"slugs": 6, "hosts": 1, "erasures": 1, "cancellations": 1, "links": 1, "notices": 2, "active_users": 1,
	} {
		before[table] += left
	}
	// These belong to the site, and the search above found nothing of the user's in them.
	for _, table := range []string{"audit_entries", "tallies", "counters", "changes", "journals", "visitors", "visitor_keys", "prices"} {
		before[table] = after[table]
	}
	require.Equal(t, before, after)
	require.Equal(t, 5, support.CountRows(t, l.App, "slugs WHERE link_id IS NULL"))

	l.Visit("for-the-host").ExpectRedirect(support.SomePage)
	again := l.User(l.Pat.Email)
	require.Equal(t, "free", again.Me().Tier)
	again.Create(harness.Fields{"long_url": support.SomePage, "custom_alias": "after"}).Expect(http.StatusConflict)
	l.MustRun("doctor")
}

func TestTheDownloadHasAllOfOnesOwnDataAndNoSecret(t *testing.T) {
	t.Parallel()
	l := startLeaver(t)
	l.useEverything(t)
	more := support.ShortenMany(l.Pat, 30)
	answer := l.Session.Get(support.SettingsPage + "/download").Expect(http.StatusOK)
	require.Contains(t, answer.Header.Get("Content-Disposition"), "attachment")
	require.Contains(t, answer.Header.Get("Cache-Control"), "no-store")

	var sections map[string]any
	answer.Decode(&sections)
	delete(sections, "members")            // An owner with members has a test of their own.
	delete(sections, "passkeys")           // So has someone with a passkey.
	delete(sections, "destination_checks") // So has a site that fetches pages.
	for name, records := range sections {
		require.NotEmpty(t, records, name)
	}
	for _, want := range []string{
		`"email":"private@gmail.com"`, `"time_zone":"Asia/Tokyo"`, `"subject":"private-subject"`, "private-friend@example.com",
		`"host":"go.example.org","verified":true,"root_url":"` + leaversPage, `"domain":"go.example.org","code":"branded"`, "private-hook",
		`"status":"active"`, "Private note", "Private title", `"tags":["private-tag"],"earlier_codes":["before"]`, `"statistics_shared":true`,
		`"clicks":2,"visitors":1`, "private-order", "private.example.net", "Private appeal", `"code":"second"`, "private-file.csv",
		"Private thoughts", `"fallback":"` + leaversPage, `"has_password":true`, `"from":"before","to":"after"`,
		`"frequency":"weekly"`, `"frequency":"monthly"`,
	} {
		require.Contains(t, answer.Body, want)
	}
	require.Len(t, sections["links"], len(more)+4)
	unsubscribe := support.StoredRows[models.Digest](t, l.App)[0].Token
	for _, withheld := range []string{l.Pat.Key, webhookSecret, unsubscribe, "hash", "for-the-host", l.host.Email, "Private complaint"} {
		require.NotContains(t, answer.Body, withheld)
	}
	require.NotRegexp(t, `(?i)private-page|private title`, l.SignIn(l.host).Get(support.SettingsPage+"/download").Expect(http.StatusOK).Body)
}

func TestAMembersDownloadLeavesOutTheOwnersWorkspace(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	crew.Editor.Shorten(support.SomePage)
	owners, editors := support.SignInTo(app, crew.Owner).Get(support.SettingsPage+"/download").Body,
		support.SignInTo(app, crew.Editor).Get(support.SettingsPage+"/download").Body
	for _, text := range []string{support.SomePage, crew.Viewer.Email} {
		require.Contains(t, owners, text)
		require.NotContains(t, editors, text)
	}
}

func TestWhatStandsInTheWayOfDeletionIsExplained(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	require.Contains(t, support.DeleteAccount(s.SignIn(s.Root)).Expect(http.StatusConflict).Body, "last admin")

	guest := support.JoinTeam(t, s.App, s.Pat, s.User("guest@example.com"), "editor")
	link := guest.Shorten(support.SomePage)
	for _, answer := range []*harness.Response{s.Session.Submit(support.SettingsPage+"/delete", nil), support.DeleteAccount(s.Session)} {
		require.Equal(t, []string{"pat’s workspace"}, support.Shown(answer.Expect(http.StatusConflict).HTML(), "#question li"))
	}
	support.PassOwnership(s.Pat, guest).Expect(http.StatusNoContent)

	s.Stripe.SetDown(true)
	require.Contains(t, support.DeleteAccount(s.Session).Expect(http.StatusServiceUnavailable).Body, "Stripe")
	s.Stripe.SetDown(false)
	require.Equal(t, []string{"active"}, s.Stripe.Statuses())

	support.AwaitDeletion(t, s.App, support.DeleteAccount(s.Session).Expect(http.StatusSeeOther).Location)
	require.Equal(t, map[string]string{guest.Email: "owner"}, support.RolesIn(guest))
	s.Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestAWorkspaceIsNeverLostToItsHeirsDeletion(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	for round := range 8 {
		heir := support.JoinTeam(t, app, owner, app.Premium(fmt.Sprintf("heir%d@example.com", round)), "editor")
		session, link := app.SignIn(heir), owner.Shorten(support.NumberedPage(round))
		answers := harness.AtOnce(2, func(i int) *harness.Response {
			if i == 0 {
				return support.PassOwnership(owner, heir)
			}
			return support.DeleteAccount(session)
		})
		if answers[0].Status == http.StatusNoContent {
			answers[1].Expect(http.StatusConflict)
			support.PassOwnership(heir, owner).Expect(http.StatusNoContent)
		} else {
			answers[0].Expect(http.StatusNotFound)
			answers[1].Expect(http.StatusSeeOther)
		}
		app.Visit(link.Code).ExpectRedirect(link.LongURL)
		require.Equal(t, round+1, owner.Me().URLCount)
	}
}
