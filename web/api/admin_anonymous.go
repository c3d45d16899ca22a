package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/anonymous"
)

// NewSourceBlock names a source by one of its links.
type NewSourceBlock struct {
	Code   string `json:"code" doc:"The code of a link made with no account."`
	Reason string `json:"reason"`
}

// SourceBlocks lists the blocked sources.
type SourceBlocks struct {
	Items []anonymous.SourceBlock `json:"items" nullable:"false"`
}

func (h *Handler) mountAnonymous() {
	if h.Anonymous == nil {
		return
	}
	path, tags := adminPath+"/anonymous-blocks", []string{"Admin: anonymous use"}
	operation(h, huma.Operation{
		OperationID: "listSourceBlocks", Method: http.MethodGet, Path: path, Summary: "List the blocked sources of anonymous links", Tags: tags,
	}, func(c call, _ *struct{}) (*struct{ Body SourceBlocks }, error) {
		found, err := h.Anonymous.BlockedSources(c, c.actor)
		return &struct{ Body SourceBlocks }{SourceBlocks{Items: found}}, err
	})
	operation(h, huma.Operation{
		OperationID: "blockSource", Method: http.MethodPost, Path: path,
		Summary: "Block everything from the source of an anonymous link", Tags: tags,
		DefaultStatus: http.StatusCreated,
	}, func(c call, in *struct{ Body NewSourceBlock }) (*struct{ Body anonymous.SourceBlock }, error) {
		block, err := h.Anonymous.BlockSource(c, c.actor, in.Body.Code, in.Body.Reason)
		return &struct{ Body anonymous.SourceBlock }{block}, err
	})
	operation(h, huma.Operation{
		OperationID: "liftSourceBlock", Method: http.MethodDelete, Path: path + "/{id}",
		Summary: "Lift the block of a source and its links", Tags: tags,
	}, func(c call, in *struct {
		ID int64 `path:"id"`
	},
	) (*struct{}, error) {
		return nil, h.Anonymous.LiftBlock(c, c.actor, in.ID)
	})
}
