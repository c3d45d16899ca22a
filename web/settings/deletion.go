package settings

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) deleteAccount(c echo.Context) error {
	if !page.Confirmed(c) {
		return h.askToDelete(c, nil)
	}
	code, err := h.UserData.Delete(c.Request().Context(), page.Actor(c))
	if refusal, refused := fault.As(err); refused {
		return h.askToDelete(c, refusal)
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.DeletionReceipt(code))
}

// askToDelete explains instead, if something is in the way or an attempt has just been refused.
func (h *Handler) askToDelete(c echo.Context, refusal *fault.Error) error {
	v, err := h.Pages.Viewer(c, paths.Settings)
	if err != nil {
		return err
	}
	outlook, err := h.UserData.Outlook(c.Request().Context(), v.Actor)
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return page.Render(c, page.Status(refusal.Kind), settingsviews.CannotDeletePage(v.Frame, refusal.Message, outlook.Shared))
	case outlook.Obstacle != "":
		return page.Render(c, http.StatusConflict, settingsviews.CannotDeletePage(v.Frame, outlook.Obstacle, outlook.Shared))
	}
	question := ui.QuestionView{
		Title: "Delete your account?", Confirm: "Delete account",
		Text: "The workspaces below go with it: their links stop working and their statistics are erased. " +
			"Any subscription ends now, and links that you made in other people’s workspaces stay. This cannot be undone.",
	}
	for _, workspace := range outlook.Workspaces {
		question.Items = append(question.Items, fmt.Sprintf("%s · %s", workspace.Name, ui.Count(workspace.Links, "link")))
	}
	return v.Ask(c, question)
}

var receipts = map[models.ErasureState]settingsviews.ReceiptView{
	models.ErasureWaiting: {
		Icon: ui.IconClock, Title: "The deletion is waiting",
		Text: "The account’s subscription has to be cancelled first. That is tried every minute, and you need do nothing more.",
	},
	models.ErasureRunning: {
		Icon: ui.IconClock, Title: "The account is being deleted",
		Text: "It is closed, and its links and statistics are being removed. Reload this page to see when that is done.",
	},
	models.ErasureDone: {
		Tone: ui.Success, Icon: ui.IconCheck, Title: "The account has been deleted",
		Text: "Its workspaces, links and statistics are gone. Its short addresses stay reserved, so that nobody else can take them over.",
	},
	models.ErasureDetached: {
		Tone: ui.Success, Icon: ui.IconCheck, Title: "Your Facebook data has been deleted",
		Text: "The account has another way to sign in, so it remains, with its links. To delete it too, sign in and open Settings.",
	},
	models.ErasureUnknown: {
		Tone: ui.Success, Icon: ui.IconCheck, Title: "There was nothing to delete",
		Text: "No account here was connected to your Facebook profile.",
	},
	models.ErasureRefused: {
		Tone: ui.Warning, Icon: ui.IconAlert, Title: "The account was not deleted",
	},
}

func (h *Handler) showReceipt(c echo.Context) error {
	request, err := h.UserData.Receipt(c.Request().Context(), c.Param("code"))
	if err != nil {
		return err
	}
	view := receipts[request.State]
	view.Text += request.Reason
	view.Asked, view.Code = request.CreatedAt.UTC().Format(dates.LongDate), request.Code
	return page.Render(c, http.StatusOK, settingsviews.DeletionReceipt(view))
}

func (h *Handler) facebookDeletion(c echo.Context) error {
	request, err := auth.ReadDeletionRequest(c.FormValue("signed_request"), h.Config.Facebook.ClientSecret)
	if err != nil {
		return err
	}
	if err := h.UserData.Forget(c.Request().Context(), "facebook", request.Subject, request.Code, h.Providers.Keys()); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		URL  string `json:"url"`
		Code string `json:"confirmation_code"`
	}{h.Config.BaseURL + paths.DeletionReceipt(request.Code), request.Code})
}
