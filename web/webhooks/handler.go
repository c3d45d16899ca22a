// Package webhooks serves the pages for webhooks and their deliveries.
package webhooks

import (
	"github.com/labstack/echo/v4"

	"terse/app/webhooks"
	"terse/app/webhooks/events"
	"terse/internal/forms"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Webhooks *webhooks.Service
	Pages    *layout.Pages
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Webhooks, func(c echo.Context) error { return h.drawWebhooks(c, forms.New(webhookFields("", events.All)), nil) })
	routes.POST(paths.Webhooks, h.addWebhook)
	routes.GET(paths.Webhooks+"/:id", func(c echo.Context) error { return h.drawWebhook(c, nil, nil) })
	routes.POST(paths.Webhooks+"/:id", h.editWebhook)
	routes.POST(paths.Webhooks+"/:id/on", h.turnWebhook(true, "Webhook turned on."))
	routes.POST(paths.Webhooks+"/:id/off", h.turnWebhook(false, "Webhook turned off."))
	routes.POST(paths.Webhooks+"/:id/test", h.testWebhook)
	routes.POST(paths.Webhooks+"/:id/deliveries/:delivery/resend", h.resendDelivery)
	routes.POST(paths.Webhooks+"/:id/delete", h.deleteWebhook)
}
