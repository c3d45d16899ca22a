package admin

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/app/plans"
	"terse/models"
	"terse/views"
	"terse/views/adminviews"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) mountTiers(routes page.Routes) {
	routes.GET("/admin/tiers", h.listTiers)
	routes.GET(adminviews.NewTierPath, h.showNewTier)
	routes.POST(adminviews.NewTierPath, h.addTier)
	routes.GET("/admin/tiers/:id", h.showTier)
	routes.POST("/admin/tiers/:id", h.editTier)
}

func (h *Handler) listTiers(c echo.Context) error {
	usages, err := h.Plans.Usages(c.Request().Context())
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	rows := make([]adminviews.TierRow, len(usages))
	for i, tier := range usages {
		rows[i] = adminviews.TierRow{ID: tier.ID, Name: tier.Name, Listed: tier.Listed, Default: tier.Name == models.DefaultTier, Users: tier.Users, Links: tier.Links}
		for _, limit := range plans.Limits {
			rows[i].Limits = append(rows[i].Limits, views.Option{Label: limit.Label, Value: limit.Of(tier.Tier)})
		}
		if tier.StripePrice != "" {
			rows[i].Limits = append(rows[i].Limits, views.Option{Label: "Stripe price", Value: tier.StripePrice})
		}
	}
	return page.Render(c, http.StatusOK, adminviews.TiersPage(v.Frame, rows))
}

func (h *Handler) showNewTier(c echo.Context) error {
	start, err := h.Plans.Tier(c.Request().Context(), models.DefaultTier)
	if err != nil {
		return err
	}
	return h.drawTier(c, "", tierFields(start), nil)
}

func (h *Handler) addTier(c echo.Context) error {
	typed, edits, err := readTier(c)
	if err == nil {
		_, err = h.Plans.AddTier(c.Request().Context(), typed.Get("name"), edits)
	}
	if err != nil {
		return h.drawTier(c, "", typed, err)
	}
	return h.Pages.Finish(c, string(adminviews.TiersTab), views.Success, "Tier added.")
}

func (h *Handler) showTier(c echo.Context) error {
	tier, err := h.namedTier(c)
	if err != nil {
		return err
	}
	typed := tierFields(tier)
	if c.QueryParams().Has(plans.LinksLimit.Field) { // Back from the question, with what was typed.
		typed = c.QueryParams()
	}
	return h.drawTier(c, tier.Name, typed, nil)
}

func (h *Handler) editTier(c echo.Context) error {
	tier, err := h.namedTier(c)
	if err != nil {
		return err
	}
	typed, edits, err := readTier(c)
	if err != nil {
		return h.drawTier(c, tier.Name, typed, err)
	}
	if !framed.Confirmed(c) {
		return h.askAboutTier(c, tier.Name, typed, edits)
	}
	if _, err := h.Plans.SetTier(c.Request().Context(), tier.Name, edits); err != nil {
		return err
	}
	return h.Pages.Finish(c, string(adminviews.TiersTab), views.Success, "Tier saved.")
}

func (h *Handler) askAboutTier(c echo.Context, name string, typed url.Values, edits plans.TierChanges) error {
	impact, err := h.Plans.Preview(c.Request().Context(), name, edits)
	if err != nil {
		return h.drawTier(c, name, typed, err)
	}
	if len(impact.Differences) == 0 {
		return h.Pages.Finish(c, string(adminviews.TiersTab), views.Success, "Nothing was changed.")
	}
	text := fmt.Sprintf("This touches %s and %s.", views.Count(impact.Users, "user"), views.Count(impact.Links, "live link"))
	if impact.OverQuota > 0 {
		text += " " + views.Count(impact.OverQuota, "user") + " will be over the quota, and unable to add links."
	}
	if impact.EndSooner > 0 {
		text += " " + views.Count(impact.EndSooner, "link") + " will expire sooner."
	}
	path := adminviews.TierPath(impact.ID)
	return h.Pages.Ask(c, views.AdminSection, views.QuestionView{
		Title: "Change the " + name + " tier?", Text: text, Items: impact.Differences, Confirm: "Change the tier",
		Fields: typed, Cancel: path + "?" + typed.Encode(),
	})
}

func (h *Handler) namedTier(c echo.Context) (models.Tier, error) {
	tiers, err := h.Plans.Tiers(c.Request().Context())
	if err != nil {
		return models.Tier{}, err
	}
	for _, tier := range tiers {
		if tier.ID == framed.ParseID(c.Param("id")) {
			return tier, nil
		}
	}
	return models.Tier{}, fault.New(fault.NotFound, "There is no such tier.")
}

func tierFields(tier models.Tier) url.Values {
	fields := url.Values{}
	for _, limit := range plans.Limits {
		fields.Set(limit.Field, limit.Of(tier))
	}
	fields.Set("price", tier.StripePrice)
	if tier.Listed {
		fields.Set("listed", "on")
	}
	return fields
}

func readTier(c echo.Context) (typed url.Values, edits plans.TierChanges, err error) {
	if typed, err = c.FormParams(); err != nil {
		return nil, edits, echo.NewHTTPError(http.StatusBadRequest, "The form could not be read. Reload the page and try again.")
	}
	typed.Del("_csrf")
	edits, err = plans.ParseChanges(typed.Get)
	edits.Listed = new(typed.Has("listed"))
	if typed.Has("price") {
		edits.Price = new(typed.Get("price"))
	}
	return typed, edits, err
}

// drawTier draws the form of the named tier, or of a new one. If it failed, cause says why.
func (h *Handler) drawTier(c echo.Context, name string, typed url.Values, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.TierFormView{Frame: v.Frame, Name: name, Action: c.Request().URL.Path, Typed: typed, Problem: refused.Problem}
	for _, limit := range plans.Limits {
		view.Limits = append(view.Limits, views.FieldView{
			Name: limit.Field, Label: limit.Label, Hint: limit.Hint, Value: typed.Get(limit.Field), Error: refused.On(limit.Field),
		})
	}
	if h.Billing.Selling() && name != models.DefaultTier && name != models.AnonymousTier {
		view.Limits = append(view.Limits, views.FieldView{
			Name: "price", Label: "Stripe price", Placeholder: "price_…", Hint: "The id of a recurring price. With none, users ask for this tier.",
			Value: typed.Get("price"), Error: refused.On("price"),
		})
	}
	return page.Render(c, refused.Status(), adminviews.TierFormPage(view))
}
