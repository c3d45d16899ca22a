package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/site"
)

// SitePath takes a larger body than other routes, for the terms and the privacy policy.
const SitePath = adminPath + "/site"

// Site is what admins set for the whole installation.
type Site struct {
	Name             string   `json:"name"`
	Accent           string   `json:"accent" doc:"A colour such as #1a2b3c, or empty for the built-in one."`
	SupportEmail     string   `json:"support_email"`
	HasLogo          bool     `json:"has_logo" doc:"The console takes the logo."`
	Terms            string   `json:"terms" doc:"Markdown, shown at /app/terms."`
	Privacy          string   `json:"privacy" doc:"Markdown, shown at /app/privacy."`
	Purpose          string   `json:"purpose" doc:"organisation or public, or empty until an admin has said."`
	SignUp           string   `json:"sign_up" enum:"open,invite"`
	SignUpDomains    []string `json:"sign_up_domains" nullable:"false" doc:"If there are any, open sign-up takes a vouched address in one of them."`
	DefaultTier      string   `json:"default_tier"`
	EmailSignIn      bool     `json:"email_sign_in"`
	InvitationSignUp bool     `json:"invitation_sign_up" doc:"Whether an invitation's link makes an account, with no provider."`
	Passkeys         bool     `json:"passkeys"`
	AdminPasskey     bool     `json:"admin_passkey" doc:"Whether the admin console needs a sign-in by passkey. API keys are not affected."`
	ReservedNames    []string `json:"reserved_names" nullable:"false" doc:"Refused as new names on the main domain, except to admins."`
}

// SiteChanges is what to set on the site.
type SiteChanges struct {
	Name             optional[*string]  `json:"name,omitzero" required:"false"`
	Accent           optional[string]   `json:"accent,omitzero" required:"false"`
	SupportEmail     optional[string]   `json:"support_email,omitzero" required:"false"`
	Terms            optional[string]   `json:"terms,omitzero" required:"false"`
	Privacy          optional[string]   `json:"privacy,omitzero" required:"false"`
	Purpose          *string            `json:"purpose,omitempty" doc:"organisation or public. A change sets sign_up and default_tier too."`
	SignUp           *string            `json:"sign_up,omitempty" doc:"open or invite."`
	SignUpDomains    optional[[]string] `json:"sign_up_domains,omitzero" required:"false"`
	DefaultTier      optional[string]   `json:"default_tier,omitzero" required:"false"`
	EmailSignIn      *bool              `json:"email_sign_in,omitempty" doc:"It needs TERSE_SMTP_URL."`
	InvitationSignUp *bool              `json:"invitation_sign_up,omitempty"`
	Passkeys         *bool              `json:"passkeys,omitempty"`
	AdminPasskey     *bool              `json:"admin_passkey,omitempty"`
	ReservedNames    optional[[]string] `json:"reserved_names,omitzero" required:"false"`
}

type oneSite struct{ Body Site }

func (h *Handler) mountAdminSite() {
	tags := []string{"Admin: site"}
	operation(h, huma.Operation{
		OperationID: "getSite", Method: http.MethodGet, Path: SitePath, Summary: "Get the site's name, look and rules", Tags: tags,
	}, func(c call, _ *struct{}) (*oneSite, error) { return siteBody(h.Site.Get(c, c.actor)) })
	operation(h, huma.Operation{
		OperationID: "updateSite", Method: http.MethodPatch, Path: SitePath, Summary: "Change the site's name, look or rules", Tags: tags,
		Description:  "An absent field keeps its value, and null gives it its default. If one value is refused, none is saved.",
		MaxBodyBytes: site.MaxRequestBytes,
	}, func(c call, in *struct{ Body SiteChanges }) (*oneSite, error) {
		return siteBody(h.Site.Update(c, c.actor, in.Body.changes(), nil))
	})
}

func (in SiteChanges) changes() site.Changes {
	joined := func(list optional[[]string]) *string {
		if list.Value == nil {
			return nil
		}
		return new(strings.Join(*list.Value, "\n"))
	}
	changes := site.Changes{
		Accent: in.Accent.Value, SupportEmail: in.SupportEmail.Value, Terms: in.Terms.Value, Privacy: in.Privacy.Value,
		Purpose: in.Purpose, SignUp: in.SignUp, DefaultTier: in.DefaultTier.Value,
		SignUpDomains: joined(in.SignUpDomains), ReservedNames: joined(in.ReservedNames),
		EmailSignIn: in.EmailSignIn, InvitationSignUp: in.InvitationSignUp, Passkeys: in.Passkeys, AdminPasskey: in.AdminPasskey,
	}
	if in.Name.Value != nil {
		changes.Name = cmp.Or(*in.Name.Value, new(site.DefaultName))
	}
	return changes
}

func siteBody(values *site.Site, err error) (*oneSite, error) {
	if err != nil {
		return nil, err
	}
	return &oneSite{Site{
		Name: values.Name, Accent: values.Accent, SupportEmail: values.SupportEmail, HasLogo: len(values.Logo) > 0,
		Terms: values.Terms, Privacy: values.Privacy, Purpose: values.Purpose, SignUp: values.SignUp, DefaultTier: values.DefaultTier,
		SignUpDomains: site.Lines(values.SignUpDomains), ReservedNames: site.Lines(values.ReservedNames),
		EmailSignIn: values.EmailSignIn, InvitationSignUp: values.InvitationSignUp, Passkeys: values.Passkeys, AdminPasskey: values.AdminPasskey,
	}}, nil
}
