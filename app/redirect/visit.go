package redirect

import (
	"net/http"
	"net/netip"
	"strings"

	"terse/app/clicks"
)

// PurposeHeaders are those in which browsers say that nobody has clicked yet.
var PurposeHeaders = [...]string{"Sec-Purpose", "Purpose", "X-Moz", "X-Purpose"}

// Visit is a request for a short link, as any listener can give it. Its texts may be the listener's own buffers, so whatever keeps one
// beyond the answer must copy it.
type Visit struct {
	// Path is unescaped, and Query is as it was sent.
	Method, Host, Path, Query string
	// RawPath is as it was sent. It may be empty if escaping Path gives the same.
	RawPath string
	Address netip.Addr

	UserAgent, Referrer, AcceptLanguage string
	// Purposes holds the values of PurposeHeaders.
	Purposes [len(PurposeHeaders)]string
	// Country, Region and City are what a trusted proxy says, if one does.
	Country, Region, City string
	// Form is what a POST carries.
	Form PasswordForm
}

// PasswordForm is the one form that is posted to a short link.
type PasswordForm struct {
	// Sent is false for a POST of anything else.
	Sent bool
	// Referrer is that of the visit which drew the form.
	Password, Referrer, Nonce string
}

// prefetch reports whether a browser is fetching the link before anyone has clicked it.
func (v *Visit) prefetch() bool {
	for _, purpose := range v.Purposes {
		if purpose = strings.ToLower(purpose); strings.HasPrefix(purpose, "prefetch") || strings.HasPrefix(purpose, "preview") {
			return true
		}
	}
	return false
}

// Page is what a visitor sees in place of a redirect.
type Page int

// The pages.
const (
	NoPage Page = iota
	UnknownHostPage
	NotFoundPage
	NotStartedPage
	GonePage
	BlockedPage
	PreviewPage
	PasswordPage
	// ClickLimitPage is for the requests that must not spend a click, and so may not learn the destination.
	ClickLimitPage
	// SocialPage has a link's own title, description and image, for the sites that unfurl it.
	SocialPage
	// AppPage opens Location in an app, or else WebLocation.
	AppPage
	// FilePage is File, as JSON.
	FilePage
	// PixelPage is an image that shows nothing.
	PixelPage
	// WrongMethodPage answers a POST that is neither a password nor one to pass on.
	WrongMethodPage
)

// Decision is the answer to a Visit: a redirect to Location, or else a Page.
type Decision struct {
	Status   int
	Location string
	Page     Page
	// WebLocation is for an AppPage, and File for a FilePage.
	WebLocation, File string
	// Counted says that Click is to be recorded before the answer is sent.
	Counted bool
	Click   clicks.Record
	CDN     CDNCaching

	// Domain is the custom domain that was asked, or empty for Terse's own.
	Domain string
	// Name is the visited path, with any part of it that is forwarded.
	Name string
	// NameLength is that of the link's own part. Link.Rest is what follows it, with the escapes that it was sent with.
	NameLength int
	Link       Answer
	// Refusal is why a password did not open the link.
	Refusal error
}

func (d *Decision) show(status int, page Page) { d.Status, d.Page = status, page }

// redirect uses 302, because some clients keep a 301 even with no-store, and would miss later edits and clicks.
func (d *Decision) redirect(location string) { d.Status, d.Location = http.StatusFound, location }

// notFound sends the visitor where the domain's owner chose, if anywhere.
func (d *Decision) notFound(chosen string, otherwise Page) {
	if chosen == "" {
		d.show(http.StatusNotFound, otherwise)
	} else {
		d.redirect(chosen)
	}
}
