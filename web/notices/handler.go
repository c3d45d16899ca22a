// Package notices serves a user's notices.
package notices

import (
	"terse/app/notices"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Notices *notices.Service
	Pages   *layout.Pages
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Notices, h.listNotices)
	routes.POST(paths.Notices+"/read", h.readNotices)
}
