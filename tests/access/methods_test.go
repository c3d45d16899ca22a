package access

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/harness"
)

// A method that takes the caller is held to be a change to a workspace or by an admin, unless it is listed here.
var (
	readsForAnyMember = names(`Accounts.Identities Domains.List Domains.Get ImportExport.Export Keys.List
		LinkCheck.DeadAmong LinkCheck.ListDead Links.CheckAlias Links.Forecast Links.Get Links.Find Links.FindOn Links.List
		Links.Select Links.Tags Moderation.BlockStatusOf Sessions.List UserData.Outlook UserData.Download
		Workspaces.People Workspaces.Member Accounts.WaysIn Links.DroppedBy Passkeys.List Passkeys.Get Digests.Get
		Links.Count Links.SelectMatching Links.CountTags Links.GetTag Links.Templates Links.Template Links.TemplateNamed Links.Image
		QRCodes.Style QRCodes.WriteArchive Links.Rank Links.GetMany Links.LifetimeTotals Links.Named`)
	readsForSome = names(`Accounts.Profile Accounts.Search Admin.Overview Admin.AuditLog Admin.AuditChoices
		Anonymous.Reach Anonymous.BlockedSources Billing.Requests Billing.Waiting Domains.Managed Gate.Allowlist Gate.Examine
		ImportExport.Get ImportExport.List ImportExport.Forecast ImportExport.WriteRemarks
		Moderation.Blocklist Moderation.Case Moderation.RefusedDestinations Moderation.Retired Moderation.Search
		Moderation.Waiting Moderation.Weigh Plans.Usages Plans.Preview Webhooks.List Webhooks.Get Webhooks.Log
		Workspaces.Invitations Workspaces.Invitation Billing.Revenue Moderation.Selection Plans.CheckDeletable
		Accounts.Namesakes Notices.MailFailures Setup.Steps Site.Get Links.AnyImage Pulls.Get Pulls.List`)
	writesToOwnAccount = names(`Accounts.SetTimeZone Accounts.Connect Accounts.Disconnect Billing.Checkout Billing.Portal Billing.Ask
		Keys.Create Keys.Revoke Notices.MarkRead Sessions.EndOne Sessions.EndOthers Sessions.Switch UserData.Delete
		Workspaces.Create Workspaces.Accept Workspaces.Leave MailedLinks.RequestConfirmation MailedLinks.Confirm
		Passkeys.BeginAdding Passkeys.Add Passkeys.Rename Passkeys.Remove Digests.Set`)
)

// A method that takes no caller must be listed here, so that a new one cannot go without by oversight.
var (
	readsByID = names(`Accounts.Actor Accounts.Home Accounts.Find Accounts.HasAdmin Analytics.Busiest Analytics.Export Analytics.Live
		Analytics.GroupShare Analytics.GroupShares Analytics.Log
		Analytics.Report Analytics.Sparklines Analytics.ShareToken Analytics.Shared Anonymous.Tier Billing.Status Billing.Check
		Billing.Outlook Blocks.Remaining Blocks.Match Blocks.ClearSites Gate.States ImportExport.Remarks LinkCheck.Health
		Accounts.Resume Links.NamesOf Links.History Links.Restoring Links.Walk Moderation.Warning Moderation.LastCheck
		Notices.List Notices.Unread Plans.DetailDays Plans.Tier Plans.Of Plans.TierOf Plans.Tiers Plans.ListedTiers
		UserData.Receipt Workspaces.Offer Workspaces.Of Workspaces.Find Workspaces.Holding Workspaces.Contents Billing.Quotes
		Accounts.Importer Analytics.LinkVisits Analytics.ReadLog Analytics.TagVisits Analytics.WorkspaceVisits
		Pulls.Differences Pulls.WriteDifferences`)
	beforeSignIn = names(`Accounts.SignIn Anonymous.Create Keys.Authenticate LoginLinks.IssueFirstAdmin LoginLinks.Inspect
		LoginLinks.Spend Moderation.Report Sessions.Start Sessions.Authenticate Sessions.End Sessions.AuthenticateInDashboard
		Sessions.EndLook MailedLinks.Request MailedLinks.Inspect MailedLinks.Spend Passkeys.BeginSignIn Passkeys.SignIn
		Workspaces.SignUp Workspaces.Admit Workspaces.Awaits Digests.FrequencyOf Digests.Unsubscribe Links.PublicImage`)
	// Jobs, the events of Stripe and Facebook, and steps of other methods.
	byTerseItself = names(`Billing.Forget Billing.Receive Billing.Cancel Billing.Sync Billing.Reconcile Billing.RefreshPrices
		Domains.RecheckDue Domains.VerifyDue Gate.ForBatch Gate.Check Gate.Pace Gate.Recheck Gate.Listed Gate.Sweep
		ImportExport.Prune ImportExport.Work LinkCheck.TellOwners Links.RepairControls Links.PurgeExpired Links.FillTitle
		Moderation.Prune Notices.WarnOfExpiry Notices.Prune Plans.ReleaseExpired UserData.Resume UserData.Forget
		Webhooks.Prune Workspaces.DeleteExpired MailedLinks.Deliver Notices.PruneMailFailures Site.Refresh Digests.Deliver
		Compactor.EraseDeleted Compactor.Merge Compactor.MoveQuarters Links.Relabel Links.RelabelAll Links.PruneImages
		Pulls.Prune Pulls.Work`)
	// These fields of the server are what services are made of.
	plumbing = names(`Config Log DB Redis Mail Metrics Feed Resolver Hosts Feeds Shedder Limits Repairer Idempotency`)
)

func names(list string) []string { return strings.Fields(list) }

type method struct {
	name string
	reflect.Value
}

// methodsOf finds every method of the server's services that does work of its own, outside another's transaction.
func methodsOf(app *harness.App) (found []method) {
	for field, service := range reflect.ValueOf(app.Server).Elem().Fields() {
		if !field.IsExported() || slices.Contains(plumbing, field.Name) {
			continue
		}
		for about, value := range service.Methods() {
			m := method{field.Name + "." + about.Name, value}
			if m.takes(reflect.TypeFor[context.Context]()) && !m.takes(reflect.TypeFor[*models.Tx]()) {
				found = append(found, m)
			}
		}
	}
	return found
}

func (m method) takes(wanted reflect.Type) bool {
	return slices.Contains(slices.Collect(m.Type().Ins()), wanted)
}

func (m method) takesCaller() bool { return m.takes(reflect.TypeFor[access.Actor]()) }

// callAs leaves every other argument zero, so the caller must be refused before anything else is looked at.
func (m method) callAs(t *testing.T, actor access.Actor) error {
	t.Helper()
	arguments := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(actor)}
	for _, kind := range slices.Collect(m.Type().Ins())[len(arguments):] {
		arguments = append(arguments, reflect.Zero(kind))
	}
	call := m.Call
	if m.Type().IsVariadic() {
		call = m.CallSlice
	}
	results := call(arguments)
	err, _ := results[len(results)-1].Interface().(error)
	return err
}

func TestEveryServiceMethodTakesTheCallerOrIsKnownToHaveNone(t *testing.T) {
	t.Parallel()
	var with, without []string
	for _, m := range methodsOf(harness.Start(t, "--anonymous")) {
		if m.takesCaller() {
			with = append(with, m.name)
		} else {
			without = append(without, m.name)
		}
	}
	require.ElementsMatch(t, slices.Concat(readsByID, beforeSignIn, byTerseItself), without)
	require.Subset(t, with, slices.Concat(readsForAnyMember, readsForSome, writesToOwnAccount))
}
