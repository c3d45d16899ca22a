// Package digests serves the page on which a member asks for a digest, and the pages that its letters lead to.
package digests

import (
	"terse/app/digests"
	"terse/app/workspaces"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Digests    *digests.Service
	Workspaces *workspaces.Service
	Pages      *layout.Pages
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Digest, h.showDigest)
	routes.POST(paths.Digest, h.setDigest)
}

// MountPublic adds the routes that take no cookie, and so need no CSRF token. A mail provider sends neither.
func (h *Handler) MountPublic(routes page.Routes) {
	routes.GET(paths.Unsubscribe(":token"), h.offerToUnsubscribe)
	routes.POST(paths.Unsubscribe(":token"), h.unsubscribe)
}
