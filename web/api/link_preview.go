package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/links"
)

// PreviewImagePath takes an image as its body.
const PreviewImagePath = "/v1/urls/:code/preview/image"

// Preview is what chat and social sites show of a link.
type Preview struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	ImageURL    string `json:"image_url,omitempty"`
}

// PreviewText is the words of a Preview. An absent field keeps its value, and null clears it.
type PreviewText struct {
	Title       optional[string] `json:"title,omitempty" doc:"200 characters at most."`
	Description optional[string] `json:"description,omitempty" doc:"500 characters at most."`
}

func imageBody(limits string) *huma.RequestBody {
	return &huma.RequestBody{
		Description: "A PNG, JPEG, GIF or WebP of " + limits + " at most. Only its pixels are kept.",
		Content:     map[string]*huma.MediaType{"application/octet-stream": {Schema: binary()}},
	}
}

func binary() *huma.Schema { return &huma.Schema{Type: huma.TypeString, Format: "binary"} }

func (h *Handler) mountPreview() {
	const path = "/v1/urls/{code}/preview/image"
	operation(h, huma.Operation{
		OperationID: "setPreviewImage", Method: http.MethodPut, Path: path, Summary: "Upload the image of a link's social preview",
		Tags: linksTag, RequestBody: imageBody("5 MiB and 13 megapixels"),
	}, func(c call, in *LinkName) (*oneLink, error) {
		link, err := h.find(c, in)
		if err != nil {
			return nil, err
		}
		token, err := h.Links.AddImage(c, c.actor, c.echo.Request().Body)
		if err != nil {
			return nil, err
		}
		return answerWith(h.Links.Update(c, c.actor, link.ID, links.Patch{Controls: links.Controls{PreviewImage: &token}}))
	})
	operation(h, huma.Operation{
		OperationID: "removePreviewImage", Method: http.MethodDelete, Path: path, Summary: "Remove that image", Tags: linksTag,
	}, func(c call, in *LinkName) (*struct{}, error) {
		link, err := h.find(c, in)
		if err == nil {
			_, err = h.Links.Update(c, c.actor, link.ID, links.Patch{Controls: links.Controls{PreviewImage: new("")}})
		}
		return nil, err
	})
}
