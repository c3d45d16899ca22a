// Package paths spells the address of each page once, for the routes, the views, and the notices and mail that lead there.
package paths

import (
	"strconv"
	"strings"
)

// Dashboard is above every page of a signed-in user, except the admin console's.
const Dashboard = "/app"

// WorkspaceParam names the workspace that a form or an address was made for, so that it is refused once another tab has switched.
const WorkspaceParam = "_workspace"

// The pages about links.
const (
	Links        = "/app/links"
	BlockedLinks = Links + "?status=blocked"
	// NewLink is the builder, filled in from the query's url, title, alias and domain, or from the link that it names as from.
	NewLink      = Links + "/new"
	RenewLinks   = Links + "/renew"
	DeleteLinks  = Links + "/delete"
	TagLinks     = Links + "/tag"
	TrackLinks   = Links + "/track"
	ArchiveLinks = Links + "/archive"
	RestoreLinks = Links + "/restore"
	ExportLinks  = Links + "/export"
	QRArchive    = Links + "/qr.zip"
	Tags         = "/app/tags"
	EditTag      = Tags + "/edit"
	DeleteTag    = Tags + "/delete"
	UTMTemplates = "/app/utm-templates"
	QRStyle      = "/app/qr-style"
	QRLogo       = QRStyle + "/logo.png"
	AliasCheck   = "/app/alias"
	DeadLinks    = "/app/dead-links"
	Imports      = "/app/imports"
	Pulls        = Imports + "/shlink"
	Export       = "/app/export"
)

// The dashboard's other pages.
const (
	Analytics       = "/app/analytics"
	AnalyticsExport = Analytics + "/export"
	ClickLog        = Analytics + "/clicks"
	ClickLogExport  = ClickLog + "/export"
	SharedReports   = Analytics + "/shares"
	// AnalyticsLive is polled every second by each open analytics page.
	AnalyticsLive     = Analytics + "/live"
	Digest            = "/app/digest"
	Domains           = "/app/domains"
	Webhooks          = "/app/webhooks"
	Notices           = "/app/notices"
	Settings          = "/app/settings"
	Keys              = Settings + "/keys"
	Connect           = Settings + "/connect"
	Passkeys          = Settings + "/passkeys"
	ConfirmAddress    = Settings + "/confirm-address"
	Members           = "/app/members"
	MemberInvitations = Members + "/invitations"
	Workspaces        = "/app/workspaces"
	CurrentWorkspace  = "/app/workspace"
	WorkspaceName     = CurrentWorkspace + "/name"
	Invitations       = "/app/invitations"
	Upgrade           = "/app/upgrade"
	// CheckoutReturn is where Stripe sends a user back to.
	CheckoutReturn = Upgrade + "/return"
)

// The pages outside the dashboard.
const (
	Login  = "/login"
	Logout = "/auth/logout"
	// EmailSignIn takes the address to mail a link to, and PasskeySignIn a passkey's answer.
	EmailSignIn   = "/auth/email"
	PasskeySignIn = "/auth/passkey"
	EndLook       = "/auth/end-look"
	Terms         = "/app/terms"
	Privacy       = "/app/privacy"
	Report        = "/report"
	ReportSent    = Report + "/sent"
	APIDocs       = "/v1/docs"
)

// The addresses that programs are given.
const (
	OpenAPI = "/v1/openapi.json"
	// Problems is followed by the word for a kind of error.
	Problems  = "/v1/problems/"
	MCP       = "/v1/mcp"
	ShlinkAPI = "/rest"
	YOURLSAPI = "/yourls-api.php"
)

// Link is a link's page.
func Link(id int64) string { return numbered(Links, id) }

// EditLink is the builder of a saved link.
func EditLink(id int64) string { return Link(id) + "/edit" }

// DuplicateLink is the builder of a new link, filled in from a saved one.
func DuplicateLink(id int64) string { return NewLink + "?from=" + strconv.FormatInt(id, 10) }

// LinkClicks is the tab that lists a link's clicks.
func LinkClicks(id int64) string { return Link(id) + "/clicks" }

// LinkHistory is the tab with a link's edits and earlier names.
func LinkHistory(id int64) string { return Link(id) + "/history" }

// UTMTemplate is the form that edits a template.
func UTMTemplate(id int64) string { return numbered(UTMTemplates, id) }

// Image is a preview's image as its workspace sees it.
func Image(token string) string { return "/app/images/" + token }

// AdminImage is Image in the console.
func AdminImage(token string) string { return Admin + "/images/" + token }

// PublicImage is the image of a link's social preview. Every host serves it.
func PublicImage(linkID, file string) string { return "/static/previews/" + linkID + "/" + file }

// Import is an import's page.
func Import(id int64) string { return numbered(Imports, id) }

// Pull is the page of an import from a running Shlink.
func Pull(id int64) string { return numbered(Pulls, id) }

// Domain is a custom domain's page.
func Domain(id int64) string { return numbered(Domains, id) }

// Webhook is a webhook's page.
func Webhook(id int64) string { return numbered(Webhooks, id) }

// Workspace is above the forms that switch to a workspace and leave it.
func Workspace(id int64) string { return numbered(Workspaces, id) }

// Invitation lies in the dashboard, so that signing in comes back to it.
func Invitation(token string) string { return Invitations + "/" + token }

// InvitationToken is the token in an invitation's path, or empty for any other page.
func InvitationToken(path string) string {
	path, _, _ = strings.Cut(path, "?")
	if token, found := strings.CutPrefix(path, Invitation("")); found {
		return token
	}
	return ""
}

// Passkey is above the forms that rename and remove a passkey.
func Passkey(id int64) string { return numbered(Passkeys, id) }

// PasskeyOptions is where the script of a form that posts a passkey's answer gets its challenge.
func PasskeyOptions(action string) string { return action + "/options" }

// SiteFile is a file that is made from the site's look. The version changes whenever the file does.
func SiteFile(version, name string) string { return "/static/site/" + version + "/" + name }

// PendingReturn stands in for an address too long to carry through sign-in.
func PendingReturn(token string) string { return "/app/pending/" + token }

// SharedStats is the public page of the statistics of a link, a tag or a campaign.
func SharedStats(token string) string { return "/app/shared/" + token }

// UnshareReport is the form that stops sharing the report of a tag or a campaign.
func UnshareReport(id int64) string { return numbered(SharedReports, id) + "/stop" }

// Unsubscribe stops the digest whose letters have this token.
func Unsubscribe(token string) string { return "/app/unsubscribe/" + token }

// DeletionReceipt says how far the deletion of an account has come.
func DeletionReceipt(code string) string { return "/auth/deletions/" + code }

func numbered(list string, id int64) string { return list + "/" + strconv.FormatInt(id, 10) }
