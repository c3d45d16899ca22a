package access

import (
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/domains"
	"terse/app/importexport"
	"terse/app/links"
	"terse/app/plans"
	"terse/auth"
	"terse/internal/fault"
	"terse/models"
	"terse/tests/harness"
)

func joinAs(t *testing.T, app *harness.App, role models.Role) access.Actor {
	t.Helper()
	ctx, owner, guest := t.Context(), app.Premium("pat@example.com").Actor, app.User("sam@example.com").Actor
	invitation, err := app.Server.Workspaces.Invite(ctx, owner, "", role)
	require.NoError(t, err)
	_, err = app.Server.Workspaces.Accept(ctx, guest, path.Base(invitation.URL))
	require.NoError(t, err)
	member, err := app.Server.Accounts.Actor(ctx, guest.UserID, owner.WorkspaceID)
	require.NoError(t, err)
	return member
}

// requireRefusals calls every method that takes the caller, but for those that they may use.
func requireRefusals(t *testing.T, app *harness.App, actor access.Actor, allowed []string, reason string) (called int) {
	t.Helper()
	for _, m := range methodsOf(app) {
		if m.takesCaller() && !slices.Contains(allowed, m.name) {
			err := m.callAs(t, actor)
			require.True(t, fault.Is(err, fault.Forbidden), "%s: %v", m.name, err)
			require.Regexp(t, reason, err.Error(), m.name)
			called++
		}
	}
	return called
}

func TestEveryWritingMethodRefusesAViewer(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--anonymous")
	allowed := slices.Concat(readsForAnyMember, writesToOwnAccount)
	called := requireRefusals(t, app, joinAs(t, app, models.RoleViewer), allowed, "^Your role in this workspace is viewer|^Only an admin")
	require.GreaterOrEqual(t, called, 80)
}

func TestEveryWritingMethodRefusesAReadOnlyKeyEvenOfAnAdmin(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--anonymous")
	key, err := app.Server.Keys.Create(t.Context(), app.Admin("root@example.com").Actor, "reports", auth.ReadOnly)
	require.NoError(t, err)
	reader, err := app.Server.Keys.Authenticate(t.Context(), key)
	require.NoError(t, err)
	called := requireRefusals(t, app, reader, slices.Concat(readsForAnyMember, readsForSome), "^This API key is read-only")
	require.GreaterOrEqual(t, called, 65)
}

func TestAnEditorMayChangeLinksAndNothingElseOfTheWorkspace(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--anonymous")
	editor := joinAs(t, app, models.RoleEditor)
	allowed := slices.Concat(readsForAnyMember, writesToOwnAccount,
		names("Analytics.Share Analytics.Unshare Analytics.ShareGroup Analytics.UnshareGroup Conversions.Record Moderation.Appeal"),
		names("QRCodes.Update"))
	for _, m := range methodsOf(app) {
		if service, _, _ := strings.Cut(m.name, "."); slices.Contains(names("Links ImportExport Pulls"), service) {
			allowed = append(allowed, m.name)
		}
	}
	require.GreaterOrEqual(t, requireRefusals(t, app, editor, allowed, "^Your role in this workspace is editor|^Only an admin"), 55)
	_, created, err := app.Server.Links.Create(t.Context(), editor, links.Input{LongURL: "https://example.com/"})
	require.NoError(t, err)
	require.True(t, created)
}

func TestTheServicesSpendTheCallersAllowance(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	ctx, services, pat := t.Context(), app.Server, app.Premium("pat@example.com").Actor
	pat.Address = netip.MustParseAddr("192.0.2.1")
	_, err := services.Plans.SetTier(ctx, access.Operator, "premium", plans.TierChanges{Rate: new(1)})
	require.NoError(t, err)
	link, _, err := services.Links.Create(ctx, pat, links.Input{LongURL: "https://example.com/1"})
	require.NoError(t, err)
	domain, err := services.Domains.Add(ctx, pat, "go.example.com")
	require.NoError(t, err)

	requireLimited := func(_ any, err error) {
		t.Helper()
		require.True(t, fault.Is(err, fault.RateLimited), "%v", err)
	}
	another := links.Input{LongURL: "https://example.com/2"}
	_, _, err = services.Links.Create(ctx, pat, another)
	requireLimited(nil, err)
	requireLimited(services.Links.CreateMany(ctx, pat, []links.Input{another}))
	requireLimited(services.Links.Update(ctx, pat, link.ID, links.Patch{LongURL: &another.LongURL}))
	requireLimited(services.Domains.Update(ctx, pat, domain.ID, domains.Patch{Root: &another.LongURL}))
	requireLimited(services.Domains.Verify(ctx, pat, domain.ID))

	upload := func(actor access.Actor, n int) (*importexport.Import, error) {
		file := strings.NewReader(fmt.Sprint("https://example.com/file/", n))
		return services.ImportExport.Upload(ctx, actor, importexport.Upload{Content: file, Preview: true})
	}
	for n := range 60 {
		_, err := upload(pat, n)
		require.NoError(t, err)
	}
	requireLimited(upload(pat, 60))

	pat.Unmetered = true
	_, err = upload(pat, 61)
	require.NoError(t, err)
	_, _, err = services.Links.Create(ctx, pat, another)
	require.NoError(t, err)
}
