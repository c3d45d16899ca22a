package api

import (
	"time"

	"terse/app/links"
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
	Status         links.Status `json:"status" enum:"active,scheduled,expired,used_up,blocked"`
	ExpirationDate *time.Time   `json:"expiration_date" doc:"When the link stops, or null if it never does."`
	CreatedAt      time.Time    `json:"created_at"`
	Clicks         int64        `json:"clicks" doc:"All of the link's clicks, without bots."`
	BlockReason    string       `json:"block_reason,omitempty" doc:"Why the link is blocked, if it is."`
}

func linkOf(link *links.Link) Link {
	given := Link{
		ID: link.ID, Code: link.Code, ShortURL: link.ShortURL, LongURL: link.Destination, Title: link.Title,
		Tags: append([]string{}, link.Tags...), Status: link.Status, CreatedAt: link.CreatedAt.UTC(),
		Clicks: link.Clicks, BlockReason: link.BlockReason,
	}
	if link.Host != "" {
		given.Domain = &link.Host
	}
	given.ExpirationDate = optionalUTC(link.ExpiresAt)
	return given
}

// LinkOptions is what can be set on a link beside its destination.
type LinkOptions struct {
	CustomAlias    optional[string]   `json:"custom_alias,omitempty" doc:"1 to 64 letters, digits, - or _. Without one, the link gets a generated code."`
	ExpirationDate optional[string]   `json:"expiration_date,omitempty" doc:"An RFC 3339 time, or a date, meaning the end of that day in UTC. Without one, the link lasts the tier's lifetime."`
	Domain         optional[string]   `json:"domain,omitempty" doc:"One of the workspace's verified domains. It cannot be changed later."`
	Title          optional[string]   `json:"title,omitempty"`
	Tags           optional[[]string] `json:"tags,omitempty"`
}

// NewLink is the body that makes a link.
type NewLink struct {
	LongURL string `json:"long_url" example:"https://example.com/a/long/address" doc:"An http or https address of 8,192 bytes at most."`
	LinkOptions
}

// LinkPatch is the body that changes a link. An absent field keeps its value, and null clears it.
type LinkPatch struct {
	LongURL optional[string] `json:"long_url,omitempty"`
	LinkOptions
}

func (o *LinkOptions) input(longURL string) links.Input {
	return links.Input{
		LongURL: longURL, Alias: o.CustomAlias.orZero(), Expiry: o.ExpirationDate.orZero(), Title: o.Title.orZero(), Tags: o.Tags.orZero(),
		Domain: o.Domain.orZero(),
	}
}

func (p *LinkPatch) patch() links.Patch {
	return links.Patch{
		LongURL: p.LongURL.Value, Alias: p.CustomAlias.Value, Expiry: p.ExpirationDate.Value, Title: p.Title.Value, Tags: p.Tags.Value,
		Domain: p.Domain.Value,
	}
}

func optionalUTC(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.UTC())
}
