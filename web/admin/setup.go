package admin

import (
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/site"
	"terse/internal/fault"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// tested is what a step's test has just said.
type tested struct {
	step, outcome string
	tone          ui.Tone
}

func (h *Handler) mountSetup(routes page.Routes) {
	routes.POST(paths.AdminSetup+"/:step/test", h.testStep)
	routes.POST(paths.AdminUnsentMail+"/dismiss", h.dismissUnsentMail)
}

func (h *Handler) setupView(c echo.Context, v layout.Viewer, test tested) (adminviews.SetupView, error) {
	ctx := c.Request().Context()
	view := adminviews.SetupView{CSRF: v.Frame.CSRF, AskPurpose: h.Site.Current().Purpose == ""}
	steps, err := h.Setup.Steps(ctx, v.Actor)
	if err != nil {
		return view, err
	}
	for _, step := range steps {
		line := adminviews.StepView{ID: step.ID, Title: step.Title, State: step.State, Done: step.Done}
		if step.ID == test.step {
			line.Outcome, line.Tone = test.outcome, test.tone
		}
		view.Steps = append(view.Steps, line)
	}
	if view.WayBack, err = h.Pages.WayBack(c, v.Actor); err != nil {
		return view, err
	}
	unsent, err := h.Notices.MailFailures(ctx, v.Actor)
	for _, mail := range unsent.Latest {
		view.Unsent = append(view.Unsent, adminviews.UnsentView{
			Recipient: mail.Recipient, Kind: mail.Kind, Reason: mail.Reason, Failed: v.Moment(mail.FailedAt),
		})
	}
	view.UnsentTotal = unsent.Total
	return view, err
}

// testStep answers with the overview, since an outcome may be too long to read in a toast.
func (h *Handler) testStep(c echo.Context) error {
	outcome, err := h.Setup.Test(c.Request().Context(), page.Actor(c), c.Param("step"))
	test := tested{step: c.Param("step"), outcome: outcome, tone: ui.Success}
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.NotFound {
		test.outcome, test.tone = refusal.Message, ui.Danger
	} else if err != nil {
		return err
	}
	return h.drawOverview(c, test)
}

func (h *Handler) dismissUnsentMail(c echo.Context) error {
	through, err := time.Parse(time.RFC3339Nano, c.FormValue("through"))
	if err != nil {
		return fault.New(fault.Invalid, "The form does not say which messages to dismiss. Reload the page and try again.")
	}
	dismissed, err := h.Notices.DismissMailFailures(c.Request().Context(), page.Actor(c), through)
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Admin, ui.Success, ui.Count(dismissed, "message")+" dismissed.")
}

func (h *Handler) setPurpose(c echo.Context) error {
	ctx, actor, purpose := c.Request().Context(), page.Actor(c), c.FormValue(site.FieldPurpose)
	before, err := h.Site.Get(ctx, actor)
	if err != nil {
		return err
	}
	if purpose == before.Purpose {
		return h.Pages.Unchanged(c, paths.AdminSite)
	}
	if question, matters := purposeQuestion(before, purpose); matters && !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Admin, question)
	}
	after, err := h.Site.Update(ctx, actor, site.Changes{Purpose: &purpose}, nil)
	if err != nil {
		return h.drawSite(c, nil, err)
	}
	if after.Private() {
		return h.Pages.Finish(c, paths.Admin, ui.Success, "This server is now for your own organisation.")
	}
	return h.Pages.Finish(c, paths.Admin, ui.Success, "This server is now a public service.")
}

// purposeQuestion says what a change of purpose would do, if it would do anything.
func purposeQuestion(values *site.Site, purpose string) (question ui.QuestionView, matters bool) {
	question = ui.QuestionView{Cancel: paths.AdminSite, Fields: url.Values{site.FieldPurpose: {purpose}}, Harmless: true}
	switch {
	case purpose == site.ForOrganisation:
		question.Title, question.Confirm = "Make this server your organisation’s own?", "Make it ours"
		question.Text = "Sign-up becomes by invitation. New accounts, and everyone on the " + values.DefaultTier + " tier, " +
			"get the organisation tier, which has no quota and no end unless an admin has given it some. Every tier is hidden from the public."
	case purpose == site.ForThePublic && values.Private():
		question.Title, question.Confirm = "Make this server a public service?", "Make it public"
		question.Text = "Sign-up becomes open, and new accounts get the free tier. That is shown to the public, with premium if it exists. " +
			"The accounts that exist keep their tiers."
	}
	return question, question.Title != ""
}
