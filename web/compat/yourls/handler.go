// Package yourls answers the clients of YOURLS's API. Its words for success and failure are YOURLS's, since clients compare them.
package yourls

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/domains"
	"terse/app/links"
	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	"terse/web/page"
)

// spokenVersion is the release of YOURLS whose API this is.
const spokenVersion = "1.10.5"

var errTimedSignature = fault.New(fault.Unauthorized, "A time-limited signature cannot be checked, because Terse stores no API key "+
	"in the clear. Leave out timestamp, and send the key itself as signature, by POST over HTTPS.")

// Handler serves the API.
type Handler struct {
	Hosts *domains.Directory
	Keys  *auth.Keys
	Links *links.Service
	Log   *slog.Logger
}

// Owns reports whether a path is the API's.
func Owns(path string) bool { return path == paths.YOURLSAPI }

// Mount adds the one route.
func (h *Handler) Mount(routes page.Routes) {
	routes = routes.Behind(page.AnyOrigin)
	routes.GET(paths.YOURLSAPI, h.serve)
	routes.POST(paths.YOURLSAPI, h.serve)
	routes.Unguarded().Add(http.MethodOptions, paths.YOURLSAPI, page.Preflight)
}

func (h *Handler) serve(c echo.Context) error {
	if c.FormValue("timestamp") != "" {
		return errTimedSignature
	}
	// Some clients take only a user name and a password.
	key := cmp.Or(c.FormValue("signature"), c.FormValue("password"), page.Key(c.Request().Header))
	if _, err := page.Authenticate(c, h.Keys, key); err != nil {
		return err
	}
	action, known := map[string]func(echo.Context) (reply, error){
		"shorturl": h.shorten, "expand": h.expand, "url-stats": h.linkStats, "stats": h.stats, "db-stats": h.totals, "version": version,
	}[c.FormValue("action")]
	if !known {
		return failure(http.StatusBadRequest, `Unknown or missing "action" parameter`).write(c)
	}
	answer, err := action(c)
	if err != nil {
		return err
	}
	return answer.write(c)
}

func version(echo.Context) (reply, error) {
	return reply{status: http.StatusOK, simple: spokenVersion, members: object{{"version", spokenVersion}}}, nil
}

// WriteError answers any error of the route, or of its guards. Where YOURLS has a message, the cause is given beside it as detail.
func (h *Handler) WriteError(c echo.Context, err error) error {
	cause := page.Explain(c, err, h.Log)
	if cause.Kind != fault.Unauthorized {
		return refusal(cause).write(c)
	}
	message := "Please log in"
	if errors.Is(err, errTimedSignature) {
		message = cause.Message
	} else if c.FormValue("username")+c.FormValue("password") != "" {
		message = "Invalid username or password"
	}
	answer := failure(http.StatusForbidden, message)
	answer.members = append(answer.members, member{"detail", "Send an API key as signature. Keys are made in Settings."})
	return answer.write(c)
}
