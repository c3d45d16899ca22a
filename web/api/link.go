package api

import (
	"time"

	"terse/app/links"
	"terse/internal/nullable"
	"terse/models"
)

// Link is a link as the API gives it.
type Link struct {
	ID             int64        `json:"id"`
	Code           string       `json:"code" example:"k7Qp2x"`
	ShortURL       string       `json:"short_url" example:"https://s.example.com/k7Qp2x"`
	Domain         *string      `json:"domain" doc:"The custom domain, or null for the service's own."`
	LongURL        string       `json:"long_url" example:"https://example.com/a/long/address"`
	Title          string       `json:"title"`
	Tags           []string     `json:"tags" nullable:"false"`
	Notes          string       `json:"notes"`
	Status         links.Status `json:"status" enum:"active,scheduled,expired,used_up,blocked"`
	DomainLost     bool         `json:"domain_lost,omitempty" doc:"Its domain has passed to another workspace. Meanwhile it answers 410, as expired."`
	ExpirationDate *time.Time   `json:"expiration_date" doc:"When the link stops, or null if it never does."`
	CreatedAt      time.Time    `json:"created_at"`
	Clicks         int64        `json:"clicks" doc:"All of the link's clicks, without bots."`
	ImportedClicks int64        `json:"imported_clicks" doc:"The clicks that it had before it was imported. They are not among clicks."`
	BlockReason    string       `json:"block_reason,omitempty" doc:"Why the link is blocked, if it is."`

	StartsAt         *time.Time     `json:"starts_at"`
	FallbackURL      *string        `json:"fallback_url"`
	ForwardQuery     bool           `json:"forward_query"`
	TrackConversions bool           `json:"track_conversions"`
	HasPassword      bool           `json:"has_password"`
	MaxClicks        *int64         `json:"max_clicks"`
	UsedClicks       int64          `json:"used_clicks" doc:"How much of max_clicks is gone."`
	Rules            []models.Rule  `json:"rules" nullable:"false"`
	Split            []models.Share `json:"split" nullable:"false"`

	ForwardPath    bool     `json:"forward_path"`
	RedirectStatus int      `json:"redirect_status" example:"302"`
	WebURL         *string  `json:"web_url"`
	Preview        *Preview `json:"preview,omitempty" doc:"Absent if the link has none."`
	Archived       bool     `json:"archived"`
}

func linkOf(link *links.Link) Link {
	control, status := link.Controls(), link.Status
	if status == links.DomainLost { // Clients know five statuses.
		status = links.Expired
	}
	return Link{
		ID: link.ID, Code: link.Code, ShortURL: link.ShortURL, LongURL: link.Destination, Title: link.Title,
		Tags: append([]string{}, link.Tags...), Status: status, DomainLost: link.Status == links.DomainLost, CreatedAt: link.CreatedAt.UTC(),
		Clicks: link.Clicks, ImportedClicks: link.ImportedClicks, BlockReason: link.BlockReason,
		Domain: nullable.Of(link.Host), Notes: link.Notes, ExpirationDate: optionalUTC(link.End()),
		StartsAt: control.Start(), FallbackURL: nullable.Of(control.Fallback), ForwardQuery: control.ForwardQuery,
		HasPassword: control.PasswordHash != "", MaxClicks: nullable.Of(control.MaxClicks), UsedClicks: link.UsedClicks,
		Rules: append([]models.Rule{}, control.Rules...), Split: append([]models.Share{}, control.Split...),
		TrackConversions: control.TrackConversions, ForwardPath: control.ForwardPath, RedirectStatus: control.RedirectStatus(),
		WebURL: nullable.Of(control.WebURL), Archived: link.Archived,
		Preview: nullable.Of(Preview{Title: control.Preview.Title, Description: control.Preview.Description, ImageURL: link.ImageURL}),
	}
}

// LinkOptions is what can be set on a link beside its destination.
type LinkOptions struct {
	CustomAlias    optional[string]   `json:"custom_alias,omitempty" doc:"1 to 128 letters, digits, or - _ . and /, as in docs/install. Only in a URL of this API is / written as %2F. Without one, the link gets a generated code."`
	ExpirationDate optional[string]   `json:"expiration_date,omitempty" doc:"An RFC 3339 time, or a date, meaning the end of that day in UTC. Without one, the link lasts the tier's lifetime."`
	Domain         optional[string]   `json:"domain,omitempty" doc:"One of the workspace's verified domains. A change moves the link with its statistics, and its old address keeps working."`
	Title          optional[string]   `json:"title,omitempty" doc:"300 characters at most."`
	Tags           optional[[]string] `json:"tags,omitempty" doc:"20 at most, each of up to 50 characters and without a comma."`
	Notes          optional[string]   `json:"notes,omitempty" doc:"2,000 characters at most. Visitors never see them."`
	UTM            UTM                `json:"utm,omitzero" doc:"Campaign parameters to set in long_url, whose other bytes stay as they are. An absent one is kept, and null removes it."`

	StartsAt     optional[string]         `json:"starts_at,omitempty" doc:"An RFC 3339 time, or a date, meaning the start of that day in UTC. Until then the link answers 404."`
	FallbackURL  optional[string]         `json:"fallback_url,omitempty" doc:"Where visitors go after expiration_date or max_clicks, until the tier's lifetime is over."`
	ForwardQuery optional[bool]           `json:"forward_query,omitempty" doc:"Add the visitor's query to the destination. The destination's own parameters win."`
	Password     optional[string]         `json:"password,omitempty" doc:"72 bytes at most. It is stored hashed, and only an export has the hash."`
	MaxClicks    optional[int64]          `json:"max_clicks,omitempty" minimum:"1" doc:"Counted from when a limit is first set. Mail scanners that pass for browsers use clicks too."`
	Rules        optional[[]models.Rule]  `json:"rules,omitempty" doc:"20 at most. The first whose conditions all hold decides."`
	Split        optional[[]models.Share] `json:"split,omitempty" doc:"5 shares at most, for the visitors whom no rule takes. A visitor stays on one side."`

	TrackConversions optional[bool] `json:"track_conversions,omitempty" doc:"Add terse_id to the destination's query, for POST /v1/conversions."`

	ForwardPath    optional[bool]        `json:"forward_path,omitempty" doc:"Add what follows the link's name in a visit to the destination's path."`
	RedirectStatus optional[int]         `json:"redirect_status,omitempty" example:"302" doc:"301, 302, 307 or 308. Without one, 302."`
	WebURL         optional[string]      `json:"web_url,omitempty" doc:"Where visitors go if a destination is an app's, and the app does not open."`
	Preview        optional[PreviewText] `json:"preview,omitempty" doc:"What chat and social sites show. null removes its image too."`
	Archived       optional[bool]        `json:"archived,omitempty" doc:"Hides the link from the dashboard's list, and nothing else."`
	UTMTemplate    optional[string]      `json:"utm_template,omitempty" doc:"The name of a template whose values are set in long_url, rules and split. Those in utm win."`
}

// NewLink is the body that makes a link.
type NewLink struct {
	LongURL string `json:"long_url" example:"https://example.com/a/long/address" doc:"An http or https address, or one of a scheme that the operator allows, of 8,192 bytes at most."`
	LinkOptions
}

// LinkPatch is the body that changes a link. An absent field keeps its value, and null clears it.
type LinkPatch struct {
	LongURL optional[string] `json:"long_url,omitempty"`
	LinkOptions
}

func (o *LinkOptions) input(longURL string) links.Input {
	return links.Input{
		LongURL: o.UTM.setIn(longURL), Alias: o.CustomAlias.orZero(), Expiry: o.ExpirationDate.orZero(),
		Title: o.Title.orZero(), Tags: o.Tags.orZero(),
		Domain: o.Domain.orZero(), Notes: o.Notes.orZero(), Controls: o.controls(),
		Archived: o.Archived.orZero(), Template: o.template(),
	}
}

func (p *LinkPatch) patch(link *links.Link) links.Patch {
	return links.Patch{
		LongURL: p.UTM.patch(p.LongURL.Value, link.Destination), Alias: p.CustomAlias.Value,
		Expiry: p.ExpirationDate.Value, Title: p.Title.Value, Tags: p.Tags.Value,
		Domain: p.Domain.Value, Notes: p.Notes.Value, Controls: p.controls(),
		Archived: p.Archived.Value, Template: p.template(),
	}
}

func (o *LinkOptions) controls() links.Controls {
	controls := links.Controls{
		StartsAt: o.StartsAt.Value, Fallback: o.FallbackURL.Value, ForwardQuery: o.ForwardQuery.Value, Password: o.Password.Value,
		MaxClicks: o.MaxClicks.Value, Rules: o.Rules.Value, Split: o.Split.Value, TrackConversions: o.TrackConversions.Value,
		ForwardPath: o.ForwardPath.Value, Status: o.RedirectStatus.Value, WebURL: o.WebURL.Value,
	}
	if preview := o.Preview.Value; o.Preview.null {
		controls.PreviewTitle, controls.PreviewDescription, controls.PreviewImage = new(""), new(""), new("")
	} else if preview != nil {
		controls.PreviewTitle, controls.PreviewDescription = preview.Title.Value, preview.Description.Value
	}
	return controls
}

func (o *LinkOptions) template() links.TemplateUse {
	return links.TemplateUse{Name: o.UTMTemplate.orZero(), Except: o.UTM.values()}
}

func optionalUTC(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.UTC())
}
