package settings

import (
	"io"
	"time"

	"github.com/labstack/echo/v4"

	"terse/web/page"
)

func (h *Handler) download(c echo.Context) error {
	name := "terse-account-" + h.Now().Format(time.DateOnly) + ".json"
	return page.Download(c, h.Log, echo.MIMEApplicationJSON, name, func(to io.Writer) error {
		return h.UserData.Download(c.Request().Context(), page.Actor(c), to)
	})
}
