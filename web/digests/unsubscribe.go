package digests

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/models"
	digestviews "terse/views/digests"
	"terse/web/page"
)

// offerToUnsubscribe changes nothing, since scanners open every link in a message.
func (h *Handler) offerToUnsubscribe(c echo.Context) error {
	frequency, err := h.Digests.FrequencyOf(c.Request().Context(), c.Param("token"))
	if err != nil {
		return err
	}
	if frequency == models.DigestOff {
		return page.Render(c, http.StatusOK, digestviews.UnsubscribedPage())
	}
	return page.Render(c, http.StatusOK, digestviews.UnsubscribePage(string(frequency)))
}

// unsubscribe answers with a page, since RFC 8058 forbids a redirect. The token is the whole request, so the body may be in any form.
func (h *Handler) unsubscribe(c echo.Context) error {
	if err := h.Digests.Unsubscribe(c.Request().Context(), c.Param("token")); err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, digestviews.UnsubscribedPage())
}
