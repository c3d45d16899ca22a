package account

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/auth"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) download(c echo.Context) error {
	return page.Download(c, h.Log, echo.MIMEApplicationJSON, "terse-account-"+h.Pages.Now().Format(time.DateOnly)+".json", func(to io.Writer) error {
		return h.Takeout.Write(c.Request().Context(), page.Actor(c), to)
	})
}

func (h *Handler) deleteAccount(c echo.Context) error {
	if !framed.Confirmed(c) {
		return h.askToDelete(c, nil)
	}
	code, err := h.Erasure.Delete(c.Request().Context(), page.Actor(c))
	if refusal, refused := fault.As(err); refused {
		return h.askToDelete(c, refusal)
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, receiptPath+code)
}

// askToDelete explains instead, if something is in the way or an attempt has just been refused.
func (h *Handler) askToDelete(c echo.Context, refusal *fault.Error) error {
	v, err := h.Pages.Viewer(c, views.SettingsSection)
	if err != nil {
		return err
	}
	outlook, err := h.Erasure.Outlook(c.Request().Context(), v.Actor)
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return page.Render(c, page.Status(refusal.Kind), views.CannotDeletePage(v.Frame, refusal.Message, outlook.Shared))
	case outlook.Obstacle != "":
		return page.Render(c, http.StatusConflict, views.CannotDeletePage(v.Frame, outlook.Obstacle, outlook.Shared))
	}
	question := views.QuestionView{
		Title: "Delete your account?", Confirm: "Delete account",
		Text: "The workspaces below go with it: their links stop working and their statistics are erased. " +
			"Any subscription ends now, and links that you made in other people’s workspaces stay. This cannot be undone.",
	}
	for _, workspace := range outlook.Workspaces {
		question.Items = append(question.Items, fmt.Sprintf("%s · %s", workspace.Name, views.Count(workspace.Links, "link")))
	}
	return v.Ask(c, question)
}

func (h *Handler) showReceipt(c echo.Context) error {
	request, err := h.Erasure.Receipt(c.Request().Context(), c.Param("code"))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, views.DeletionReceipt(request))
}

func (h *Handler) facebookDeletion(c echo.Context) error {
	request, err := auth.ReadDeletionRequest(c.FormValue("signed_request"), h.Config.Facebook.ClientSecret)
	if err != nil {
		return err
	}
	if err := h.Erasure.Forget(c.Request().Context(), "facebook", request.Subject, request.Code, h.Providers.Keys()); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		URL  string `json:"url"`
		Code string `json:"confirmation_code"`
	}{h.Config.BaseURL + receiptPath + request.Code, request.Code})
}
