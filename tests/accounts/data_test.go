package tests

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

	"terse/app/certificates"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

const (
	leaversHost   = "go.example.org"
	leaversPage   = "https://example.com/private-page"
	webhookSecret = "whsec_cHJpdmF0ZQ=="
)

// leaver is a site on which someone is about to use every feature. All that is theirs says "private".
type leaver struct {
	*shop
	dns    *fakes.DNS
	google providerSite
	// host has a workspace that the leaver joins.
	host *harness.User
}

func startLeaver(t *testing.T) *leaver {
	t.Helper()
	provider := fakes.NewOIDC(t, fakes.Google)
	provider.SignInAs(fakes.Person{Subject: "private-subject", Email: "private@gmail.com", Name: "Private Person", Verified: true})
	l := &leaver{shop: &shop{stripe: fakes.NewStripe(t, premiumPrice)}, dns: fakes.StartDNS(t)}
	l.App, l.root, _ = startConsole(t, slices.Concat(l.stripe.Flags(), provider.Flags(), []string{"--dns-server=" + l.dns.Address})...)
	l.google, l.host = providerSite{l.App, provider, t}, l.Premium("host@example.com")
	l.setPrice("premium", premiumPrice).Expect(http.StatusOK)
	l.root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "huge", "links": 50_000, "listed": true}).Expect(http.StatusCreated)
	return l
}

func (l *leaver) useEverything(t *testing.T) {
	t.Helper()
	l.pat = l.User("private@gmail.com")
	l.session = l.google.openSettings()
	l.subscribe()
	patchUser(l.root, l.pat, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
	patchUser(l.root, l.pat, harness.Fields{"tier": "premium", "admin": true}).Expect(http.StatusOK)
	patchUser(l.pat, l.host, harness.Fields{"quota": 50}).Expect(http.StatusOK)
	l.session.Submit(settingsPage+"/zone", url.Values{"time_zone": {"Asia/Tokyo"}}).Expect(http.StatusSeeOther)
	l.session.Submit("/app/upgrade/request", url.Values{"tier": {"huge"}, "note": {"Private note"}}).Expect(http.StatusSeeOther)
	_, err := l.Server.LoginLinks.Issue(t.Context(), l.pat.Actor.UserID)
	require.NoError(t, err)

	askToInvite(l.pat, harness.Fields{"role": "editor", "email": "private-friend@example.com"}).Expect(http.StatusCreated)
	askToInvite(l.host, harness.Fields{"role": "editor", "email": "Private@gmail.com"}).Expect(http.StatusCreated)
	joinTeam(t, l.App, l.host, l.pat, "editor").Alias("for-the-host", somePage)

	l.addDomain(t)
	l.addWebhook(t)
	l.addLinks(t)
	uploadFile(l.session, "private-file.csv", leaversPage).Expect(http.StatusSeeOther)
	l.session.Submit("/app/workspaces", url.Values{"name": {"Private <b>plans</b>"}}).Expect(http.StatusSeeOther)
	l.session.Submit("/app/links", url.Values{"long_url": {leaversPage}, "custom_alias": {"second"}}).Expect(http.StatusSeeOther)
}

func (l *leaver) addDomain(t *testing.T) {
	t.Helper()
	l.pat.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": leaversHost}).Expect(http.StatusCreated)
	claim := storedRows[models.Domain](t, l.App)[0]
	l.dns.SetTXT("_terse."+leaversHost, claim.Token)
	path := fmt.Sprint("/v1/domains/", claim.ID)
	l.pat.Do(http.MethodPost, path+"/verify", nil).Expect(http.StatusOK)
	l.pat.Do(http.MethodPatch, path, harness.Fields{"root_url": leaversPage}).Expect(http.StatusOK)
	l.pat.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": "private.example.org"}).Expect(http.StatusCreated)
	l.pat.Create(harness.Fields{"long_url": leaversPage, "custom_alias": "branded", "domain": leaversHost}).Expect(http.StatusCreated)
	storage := &certificates.Storage{DB: l.Server.DB}
	require.NoError(t, storage.Store(t.Context(), certmagic.StorageKeys.SitePrivateKey("acme", leaversHost), []byte("private key")))
}

// addWebhook stores one that is switched off, so that nothing is sent.
func (l *leaver) addWebhook(t *testing.T) {
	t.Helper()
	require.NoError(t, l.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		hook := models.Webhook{
			WorkspaceID: l.pat.Actor.WorkspaceID, URL: "http://127.0.0.1/private-hook", Secret: webhookSecret, Events: "link.deleted", DisabledReason: "Switched off",
		}
		if err := tx.Create(&hook).Error; err != nil {
			return err
		}
		return tx.Create(&models.WebhookDelivery{WebhookID: hook.ID, MessageID: "msg_1", Event: "link.deleted", Data: `"private"`}).Error
	}))
}

func (l *leaver) addLinks(t *testing.T) {
	t.Helper()
	link := l.pat.Create(harness.Fields{"long_url": leaversPage, "custom_alias": "before", "title": "Private title", "tags": []string{"private-tag"}}).
		Expect(http.StatusCreated).Link()
	l.pat.Edit("before", harness.Fields{"custom_alias": "after"}).Expect(http.StatusOK)
	l.WithHeader("Referer", "https://private.example.net/").Visit("after").ExpectRedirect(leaversPage)
	l.pat.AwaitClicks("after", 1)
	l.session.Submit(linkPage(link)+"/share", nil).Expect(http.StatusSeeOther)

	blocked := controlled(l.pat, harness.Fields{
		"custom_alias": "stopped", "long_url": leaversPage + "/2", "fallback_url": leaversPage + "/3", "password": "sesame", "notes": "Private thoughts",
	})
	sendReport(l.App, blocked.ShortURL, "spam", "Private complaint").Expect(http.StatusSeeOther)
	decideOn(l.root, blocked, "block_link").Expect(http.StatusOK)
	l.pat.Do(http.MethodPost, harness.LinkPath("stopped")+"/appeal", harness.Fields{"words": "Private appeal"}).Expect(http.StatusCreated)
}

func (l *leaver) visitDomain(node *harness.App, path string) *harness.Response {
	return node.WithHeader("Host", leaversHost).Get(path)
}

func tableNames(t *testing.T, app *harness.App) []string {
	t.Helper()
	names, err := app.Server.DB.Read(t.Context()).Migrator().GetTables()
	require.NoError(t, err)
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "slugs_") // The latter are partitions.
	})
}

func rowsByTable(t *testing.T, app *harness.App) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, table := range tableNames(t, app) {
		counts[table] = countRows(t, app, table)
	}
	return counts
}

// storedText is every row of every table, a line each.
func storedText(t *testing.T, app *harness.App) string {
	t.Helper()
	var text strings.Builder
	for _, table := range tableNames(t, app) {
		var rows []map[string]any
		require.NoError(t, app.Server.DB.Read(t.Context()).Table(table).Find(&rows).Error)
		for _, row := range rows {
			_, _ = fmt.Fprintf(&text, "%s: %q\n", table, row)
		}
	}
	return text.String()
}

func TestDeletingAnAccountLeavesOnlyTombstones(t *testing.T) {
	t.Parallel()
	l := startLeaver(t)
	before, other := rowsByTable(t, l.App), l.Another()
	l.useEverything(t)
	harness.Eventually(t, leaversPage, func() string { return l.visitDomain(other, "/").Location })
	other.Visit("second").ExpectRedirect(leaversPage)
	during := rowsByTable(t, l.App)
	for _, table := range strings.Fields(`users identities sessions login_links api_keys workspaces members invitations notices
		links link_tags link_shares click_totals link_days link_quarters workspace_days reports appeals blocks
		domains certificate_files customers detail_holds upgrade_requests imports import_batches webhooks webhook_deliveries`) {
		require.Greater(t, during[table], before[table], table)
	}

	question := l.session.Submit(settingsPage+"/delete", nil).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Personal · 3 links", "Private <b>plans</b> · 1 link"}, shown(question, "#question li"))
	receipt := l.session.Submit(formOn(t, question, "#question", nil)).Expect(http.StatusSeeOther).Location
	awaitDeletion(t, l.App, receipt)
	require.Equal(t, []string{"canceled"}, l.stripe.Statuses())
	l.deliver()

	require.False(t, isSignedIn(t, l.session.Client))
	l.pat.Get("/v1/me").Expect(http.StatusUnauthorized)
	for _, name := range []string{"before", "after", "stopped", "second"} {
		harness.Eventually(t, http.StatusGone, func() int { return other.Visit(name).Status })
	}
	harness.Eventually(t, "", func() string { return l.visitDomain(other, "/").Location + l.visitDomain(other, "/branded").Location })

	require.Empty(t, regexp.MustCompile(`(?im)^.*(private|tokyo).*$`).FindAllString(storedText(t, l.App), -1))
	after := rowsByTable(t, l.App)
	// The host keeps a link, and notices of their new quota and of who joined.
	for table, left := range map[string]int{"slugs": 6, "hosts": 1, "erasures": 1, "links": 1, "notices": 2} {
		before[table] += left
	}
	// These belong to the site, and the search above found nothing of the user's in them.
	for _, table := range []string{"audit_entries", "tallies", "counters", "changes", "journals", "visitors", "visitor_keys"} {
		before[table] = after[table]
	}
	require.Equal(t, before, after)
	require.Equal(t, 5, countRows(t, l.App, "slugs WHERE link_id IS NULL"))

	l.Visit("for-the-host").ExpectRedirect(somePage)
	again := l.User(l.pat.Email)
	require.Equal(t, "free", again.Me().Tier)
	again.Create(harness.Fields{"long_url": somePage, "custom_alias": "after"}).Expect(http.StatusConflict)
	l.MustRun("doctor")
}

func TestTheDownloadHasAllOfOnesOwnDataAndNoSecret(t *testing.T) {
	t.Parallel()
	l := startLeaver(t)
	l.useEverything(t)
	more := shortenMany(l.pat, 30)
	answer := l.session.Get(settingsPage + "/download").Expect(http.StatusOK)
	require.Contains(t, answer.Header.Get("Content-Disposition"), "attachment")
	require.Contains(t, answer.Header.Get("Cache-Control"), "no-store")

	var sections map[string]any
	answer.Decode(&sections)
	delete(sections, "members")            // An owner with members has a test of their own.
	delete(sections, "destination_checks") // So has a site that fetches pages.
	for name, records := range sections {
		require.NotEmpty(t, records, name)
	}
	for _, want := range []string{
		`"email":"private@gmail.com"`, `"time_zone":"Asia/Tokyo"`, `"subject":"private-subject"`, "private-friend@example.com",
		`"host":"go.example.org","verified":true,"root_url":"` + leaversPage, `"domain":"go.example.org","code":"branded"`, "private-hook",
		`"status":"active"`, "Private note", "Private title", `"tags":["private-tag"],"earlier_codes":["before"]`, `"statistics_shared":true`,
		`"clicks":1,"visitors":1`, "private.example.net", "Private appeal", `"code":"second"`, "private-file.csv",
		"Private thoughts", `"fallback":"` + leaversPage, `"has_password":true`, `"from":"before","to":"after"`,
	} {
		require.Contains(t, answer.Body, want)
	}
	require.Len(t, sections["links"], len(more)+4)
	for _, withheld := range []string{l.pat.Key, webhookSecret, "hash", "for-the-host", l.host.Email, "Private complaint"} {
		require.NotContains(t, answer.Body, withheld)
	}
	require.NotRegexp(t, `(?i)private-page|private title`, l.SignIn(l.host).Get(settingsPage+"/download").Expect(http.StatusOK).Body)
}

func TestAMembersDownloadLeavesOutTheOwnersWorkspace(t *testing.T) {
	t.Parallel()
	app, crew := startTeam(t)
	crew.editor.Shorten(somePage)
	owners, editors := signInTo(app, crew.owner).Get(settingsPage+"/download").Body, signInTo(app, crew.editor).Get(settingsPage+"/download").Body
	for _, text := range []string{somePage, crew.viewer.Email} {
		require.Contains(t, owners, text)
		require.NotContains(t, editors, text)
	}
}

func TestWhatStandsInTheWayOfDeletionIsExplained(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	require.Contains(t, deleteAccount(s.SignIn(s.root)).Expect(http.StatusConflict).Body, "last admin")

	guest := joinTeam(t, s.App, s.pat, s.User("guest@example.com"), "editor")
	link := guest.Shorten(somePage)
	for _, answer := range []*harness.Response{s.session.Submit(settingsPage+"/delete", nil), deleteAccount(s.session)} {
		require.Equal(t, []string{"Personal"}, shown(answer.Expect(http.StatusConflict).HTML(), "#question li"))
	}
	passOwnership(s.pat, guest).Expect(http.StatusNoContent)

	s.stripe.SetDown(true)
	require.Contains(t, deleteAccount(s.session).Expect(http.StatusServiceUnavailable).Body, "Stripe")
	s.stripe.SetDown(false)
	require.Equal(t, []string{"active"}, s.stripe.Statuses())

	awaitDeletion(t, s.App, deleteAccount(s.session).Expect(http.StatusSeeOther).Location)
	require.Equal(t, map[string]string{guest.Email: "owner"}, rolesIn(guest))
	s.Visit(link.Code).ExpectRedirect(somePage)
}

func TestAWorkspaceIsNeverLostToItsHeirsDeletion(t *testing.T) {
	t.Parallel()
	app, owner := startPremium(t)
	for round := range 8 {
		heir := joinTeam(t, app, owner, app.Premium(fmt.Sprintf("heir%d@example.com", round)), "editor")
		session, link := app.SignIn(heir), owner.Shorten(numberedPage(round))
		answers := harness.AtOnce(2, func(i int) *harness.Response {
			if i == 0 {
				return passOwnership(owner, heir)
			}
			return deleteAccount(session)
		})
		if answers[0].Status == http.StatusNoContent {
			answers[1].Expect(http.StatusConflict)
			passOwnership(heir, owner).Expect(http.StatusNoContent)
		} else {
			answers[0].Expect(http.StatusNotFound)
			answers[1].Expect(http.StatusSeeOther)
		}
		app.Visit(link.Code).ExpectRedirect(link.LongURL)
		require.Equal(t, round+1, owner.Me().URLCount)
	}
}
