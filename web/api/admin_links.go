package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/moderation"
	"terse/internal/paging"
	"terse/web/page"
)

// Numbered is the part of a request that names a record by its id.
type Numbered struct {
	ID int64 `path:"id"`
}

// AppealAnswer decides an appeal.
type AppealAnswer struct {
	Outcome string `json:"outcome" enum:"accepted,rejected"`
	Reason  string `json:"reason" doc:"The owner is told it."`
}

// BulkBlock is links to block for one reason.
type BulkBlock struct {
	Links  []moderation.Selected `json:"links" nullable:"false" doc:"From 1 to 200."`
	Reason string                `json:"reason" doc:"Owners see it."`
}

type oneCase struct{ Body moderation.LinkCase }

func moderating(method, path, id, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Method: method, Path: adminPath + path, Summary: summary, Tags: []string{"Admin: moderation"}}
}

func asIs[T any](item T) T { return item }

func (h *Handler) mountAdminLinks() {
	operation(h, moderating(http.MethodGet, "/reports", "getQueue", "List the appeals and reported links that wait for an admin"),
		func(c call, _ *struct{}) (*struct{ Body moderation.Queue }, error) {
			queue, err := h.Moderation.Waiting(c, c.actor)
			return &struct{ Body moderation.Queue }{queue}, err
		})
	operation(h, moderating(http.MethodGet, "/links", "searchAllLinks", "Search everyone's links, newest first"), func(c call, in *struct {
		Search string            `query:"q" doc:"A short link, or part of a destination, title, tag or the owner's or author's address."`
		Only   moderation.Filter `query:"only" enum:"blocked,reported,appealed"`
		PageWindow
	},
	) (*struct {
		Body PageOf[moderation.LinkSummary]
	}, error) {
		found, err := h.Moderation.Search(c, c.actor, in.Search, in.Only, paging.Window(in.PageWindow))
		return pageBody(found, asIs), err
	})
	operation(h, moderating(http.MethodGet, "/links/{id}", "getCase", "Get a link with its reports, blocks and appeal"),
		func(c call, in *Numbered) (*oneCase, error) { return h.caseAfter(c, in.ID, nil) })
	operation(h, moderating(http.MethodPost, "/links/{id}/decide", "decide",
		"Dismiss a link's reports, or block the link, its host or its owner"), func(c call, in *struct {
		Numbered
		Body moderation.Decision
	},
	) (*oneCase, error) {
		return h.caseAfter(c, in.ID, h.Moderation.Decide(c, c.actor, in.ID, in.Body))
	})
	operation(h, moderating(http.MethodPost, "/links/block", "blockLinks", "Block several links, each as block_link does"),
		func(c call, in *struct{ Body BulkBlock }) (*struct{ Body moderation.BulkOutcome }, error) {
			outcome, err := h.Moderation.BlockMany(c, c.actor, in.Body.Links, in.Body.Reason)
			return &struct{ Body moderation.BulkOutcome }{outcome}, err
		})
	operation(h, moderating(http.MethodPost, "/links/{id}/appeal", "answerAppeal", "Accept or reject a link's open appeal"),
		func(c call, in *struct {
			Numbered
			Body AppealAnswer
		},
		) (*oneCase, error) {
			return h.caseAfter(c, in.ID, h.Moderation.Answer(c, c.actor, in.ID, in.Body.Outcome, in.Body.Reason))
		})
	operation(h, moderating(http.MethodDelete, "/blocks/{id}", "liftBlock", "Lift a block of any scope"),
		func(c call, in *Numbered) (*struct{}, error) {
			_, err := h.Moderation.Lift(c, c.actor, in.ID)
			return nil, err
		})
	operation(h, moderating(http.MethodDelete, "/names/{name}", "releaseName", "Release a retired name"), func(c call, in *struct {
		Name string `path:"name"`
	},
	) (*struct{}, error) {
		return nil, h.Moderation.Release(c, c.actor, page.Param(c.echo, in.Name))
	})
}

func (h *Handler) caseAfter(c call, linkID int64, err error) (*oneCase, error) {
	if err != nil {
		return nil, err
	}
	found, err := h.Moderation.Case(c, c.actor, linkID)
	return &oneCase{Body: found}, err
}
