package api

import (
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/internal/paging"
	"terse/web/page"
)

// Click is one line of the click log.
type Click struct {
	Time        time.Time `json:"time" doc:"For a click that Terse 1.0.0 counted, the start of its quarter of an hour."`
	Code        string    `json:"code"`
	Domain      string    `json:"domain"`
	Country     string    `json:"country"`
	Region      string    `json:"region"`
	City        string    `json:"city"`
	Referrer    string    `json:"referrer"`
	Device      string    `json:"device"`
	Browser     string    `json:"browser"`
	System      string    `json:"system"`
	Destination string    `json:"destination"`
	Source      string    `json:"source"`
}

// ClickPage is a page of the click log.
type ClickPage struct {
	PageOf[Click]
	Ignored []string `json:"ignored" nullable:"false" doc:"The query's names that are unknown, or repeated."`
}

// LinkClicks names a link's clicks.
type LinkClicks struct {
	LinkName
	ClickQuery
}

// WorkspaceClicks names the workspace's.
type WorkspaceClicks struct {
	ClickQuery
	DomainFilter
}

type clicksAnswer struct{ Body ClickPage }

const aboutTheLog = "Newest first, as far back as the tier keeps detail. Bots are left out."

func (h *Handler) mountClicks() {
	listing := func(id, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Tags: statsTag, Description: aboutTheLog}
	}
	operation(h, listing("listLinkClicks", "/v1/urls/{code}/clicks", "List a link's clicks"), func(c call, in *struct {
		LinkClicks
		PageWindow
	},
	) (*clicksAnswer, error) {
		link, err := h.linkScope(c, &in.LinkName)
		if err != nil {
			return nil, err
		}
		return h.listClicks(c, link, &in.ClickQuery, in.PageWindow)
	})
	operation(h, listing("listClicks", "/v1/clicks", "List the workspace's clicks"), func(c call, in *struct {
		WorkspaceClicks
		PageWindow
	},
	) (*clicksAnswer, error) {
		return h.listClicks(c, c.workspaceScope(), &in.ClickQuery, in.PageWindow)
	})
	operation(h, exporting("exportLinkClicks", "/v1/urls/{code}/clicks.csv", "Export a link's clicks", aboutTheLog),
		func(c call, in *LinkClicks) (*huma.StreamResponse, error) {
			link, err := h.linkScope(c, &in.LinkName)
			if err != nil {
				return nil, err
			}
			return h.exportClicks(c, link, &in.ClickQuery)
		})
	operation(h, exporting("exportClicks", "/v1/clicks.csv", "Export the workspace's clicks", aboutTheLog),
		func(c call, in *WorkspaceClicks) (*huma.StreamResponse, error) {
			return h.exportClicks(c, c.workspaceScope(), &in.ClickQuery)
		})
}

func (h *Handler) listClicks(c call, scope analytics.Scope, q *ClickQuery, window PageWindow) (*clicksAnswer, error) {
	found, err := h.Analytics.Log(c, scope, q.request(c, scope), paging.Window(window))
	listed := pageBody(found.Page, func(click analytics.LoggedClick) Click {
		return Click{
			Time: click.At.In(found.Period.Zone), Code: click.Link.Code, Domain: click.Link.Domain,
			Country: click.Name(clicks.Country), Region: click.Name(clicks.Region), City: click.Name(clicks.City),
			Referrer: click.Name(clicks.Referrer), Device: click.Name(clicks.Device), Browser: click.Name(clicks.Browser),
			System: click.Name(clicks.System), Destination: click.Name(clicks.Destination), Source: click.Name(clicks.Source),
		}
	})
	return &clicksAnswer{ClickPage{PageOf: listed.Body, Ignored: c.ignored("limit", "cursor")}}, err
}

func (h *Handler) exportClicks(c call, scope analytics.Scope, q *ClickQuery) (*huma.StreamResponse, error) {
	file, err := h.Analytics.ExportLog(scope, q.request(c, scope))
	if err != nil {
		return nil, err
	}
	page.NameIgnored(c.echo, c.ignored())
	return h.download(c, analytics.CSVType, file.FileName, func(to io.Writer) error { return file.Write(c, to) }), nil
}
