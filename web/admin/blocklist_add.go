package admin

import (
	"errors"
	"io"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/internal/fault"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) drawAddList(c echo.Context, text string, cause error) error {
	return h.draw(c, cause, func(s screen) templ.Component {
		return adminviews.AddListPage(s.Screen, adminviews.AddListView{
			Text: text, MaxEntries: moderation.MaxListEntries, MaxBytes: moderation.MaxListBytes,
		})
	})
}

func (h *Handler) addList(c echo.Context) error {
	ctx, reason := c.Request().Context(), c.FormValue("reason")
	list, err := sentList(c)
	if err != nil || c.FormValue("step") == "edit" {
		return h.drawAddList(c, list, err)
	}
	if c.FormValue("step") == "add" {
		effect, err := h.Moderation.AddList(ctx, page.Actor(c), list, reason)
		if err != nil {
			return h.drawAddList(c, list, err)
		}
		return h.Pages.Finish(c, paths.AdminBlocklist, ui.Success, "Added "+ui.Count(int64(len(effect.Fresh())), "block")+".")
	}
	effect, err := h.Moderation.Weigh(ctx, page.Actor(c), list, reason)
	if err != nil {
		return h.drawAddList(c, list, err)
	}
	return h.draw(c, nil, func(s screen) templ.Component {
		return adminviews.ListEffectPage(s.Screen, listEffectView(effect))
	})
}

// sentList is the file's lines, if there is one, and then the pasted ones.
func sentList(c echo.Context) (string, error) {
	pasted := c.FormValue("list")
	file, _, err := c.Request().FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return pasted, nil
	}
	if err != nil {
		return pasted, fault.New(fault.Invalid, "The file did not arrive whole. Choose it again.").On("list")
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return pasted, err
	}
	text, err := moderation.ListText(content)
	if err != nil {
		return pasted, err
	}
	return text + "\n" + pasted, nil
}

func listEffectView(effect moderation.ListEffect) adminviews.ListEffectView {
	view := adminviews.ListEffectView{Fresh: int64(len(effect.Fresh()))}
	for _, entry := range effect.Entries {
		view.Entries = append(view.Entries, adminviews.ListEntryRow{Pattern: entry.Pattern, Links: entry.Links, Listed: entry.Listed})
	}
	for _, skipped := range effect.Skipped {
		view.Skipped = append(view.Skipped, adminviews.SkippedRow{Line: skipped.Line, Reason: skipped.Reason})
	}
	return view
}
