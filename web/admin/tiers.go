package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/plans"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) mountTiers(routes page.Routes) {
	routes.GET(paths.AdminTiers, h.listTiers)
	routes.GET(paths.AdminNewTier, h.showNewTier)
	routes.POST(paths.AdminNewTier, h.addTier)
	routes.GET(paths.AdminTiers+"/:id", h.showTier)
	routes.POST(paths.AdminTiers+"/:id", h.editTier)
	routes.POST(paths.AdminTiers+"/:id/delete", h.deleteTier)
}

func (h *Handler) listTiers(c echo.Context) error {
	usages, err := h.Plans.Usages(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	rows := make([]adminviews.TierRow, len(usages))
	for i, tier := range usages {
		rows[i] = adminviews.TierRow{
			ID: tier.ID, Name: tier.Name, Listed: tier.Listed, Default: tier.ID == h.Site.Current().DefaultTierID,
			Users: tier.Users, Links: tier.Links,
		}
		for _, limit := range plans.Limits {
			rows[i].Limits = append(rows[i].Limits, ui.Option{Label: limit.Label, Value: limit.Of(tier.Tier)})
		}
		if tier.StripePrice != "" {
			rows[i].Limits = append(rows[i].Limits, ui.Option{Label: "Stripe price", Value: tier.StripePrice})
		}
		if tier.PriceText != "" {
			rows[i].Limits = append(rows[i].Limits, ui.Option{Label: "Price text", Value: tier.PriceText})
		}
	}
	return page.Render(c, http.StatusOK, adminviews.TiersPage(v.Frame, rows))
}

func (h *Handler) showNewTier(c echo.Context) error {
	start, err := h.Plans.Tier(c.Request().Context(), models.DefaultTier)
	if err != nil {
		return err
	}
	return h.drawTier(c, "", forms.New(tierFields(start)), nil)
}

func (h *Handler) addTier(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, tierFields(models.Tier{}))
	edits, err := tierChanges(func(field string) *string { return new(form.Value(field)) })
	if err == nil {
		_, err = h.Plans.AddTier(c.Request().Context(), page.Actor(c), sent.Get("name"), edits)
	}
	if err != nil {
		return h.drawTier(c, "", form, err)
	}
	return h.Pages.Finish(c, paths.AdminTiers, ui.Success, "Tier added.")
}

func (h *Handler) showTier(c echo.Context) error {
	tier, err := h.namedTier(c)
	if err != nil {
		return err
	}
	form := forms.New(h.offeredFields(tier))
	if c.QueryParams().Has(plans.LinksLimit.Field) { // Back from the question, with what was typed.
		form = forms.Read(c.QueryParams(), form.Fields)
	}
	return h.drawTier(c, tier.Name, form, nil)
}

func (h *Handler) editTier(c echo.Context) error {
	tier, err := h.namedTier(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, h.offeredFields(tier))
	check := func(current models.Tier) error { return form.Check(h.offeredFields(current)) }
	edits, err := tierChanges(form.Change)
	if err = cmp.Or(err, check(tier)); err != nil {
		return h.drawTier(c, tier.Name, form, err)
	}
	if !page.Confirmed(c) {
		impact, err := h.Plans.Preview(c.Request().Context(), page.Actor(c), tier.Name, edits)
		if err != nil {
			return h.drawTier(c, tier.Name, form, err)
		}
		return h.askAboutTier(c, impact, sent)
	}
	if _, err := h.Plans.SetTier(c.Request().Context(), page.Actor(c), tier.Name, edits, check); err != nil {
		return h.drawTier(c, tier.Name, form, err)
	}
	return h.Pages.Finish(c, paths.AdminTiers, ui.Success, "Tier saved.")
}

func (h *Handler) askAboutTier(c echo.Context, impact plans.Impact, typed url.Values) error {
	if len(impact.Differences) == 0 {
		return h.Pages.Unchanged(c, paths.AdminTiers)
	}
	text := fmt.Sprintf("This touches %s and %s.", ui.Count(impact.Users, "user"), ui.Count(impact.Links, "live link"))
	if impact.OverQuota > 0 {
		text += " " + ui.Count(impact.OverQuota, "user") + " will be over the quota, and unable to add links."
	}
	if impact.EndSooner > 0 {
		text += " " + ui.Count(impact.EndSooner, "link") + " will expire sooner."
	}
	path := paths.AdminTier(impact.ID)
	typed.Del("_csrf")
	return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
		Title: "Change the " + impact.Name + " tier?", Text: text, Items: impact.Differences, Confirm: "Change the tier",
		Fields: typed, Cancel: path + "?" + typed.Encode(),
	})
}

func (h *Handler) namedTier(c echo.Context) (models.Tier, error) {
	tiers, err := h.Plans.Tiers(c.Request().Context())
	if err != nil {
		return models.Tier{}, err
	}
	for _, tier := range tiers {
		if tier.ID == page.ParseID(c.Param("id")) {
			return tier, nil
		}
	}
	return models.Tier{}, fault.New(fault.NotFound, "There is no such tier.")
}

func tierFields(tier models.Tier) (fields []forms.Field) {
	for _, limit := range plans.Limits {
		fields = append(fields, forms.Field{Name: limit.Field, Label: limit.Label, Saved: limit.Of(tier)})
	}
	return append(fields,
		forms.Field{Name: "listed", Label: "Public", Saved: forms.Ticked(tier.Listed)},
		forms.Field{Name: "price", Label: "Stripe price", Saved: tier.StripePrice},
		forms.Field{Name: "price_text", Label: "Price text", Saved: tier.PriceText})
}

// offeredFields leaves out a price that the form has no input for, which would read as cleared.
func (h *Handler) offeredFields(tier models.Tier) []forms.Field {
	return slices.DeleteFunc(tierFields(tier), func(field forms.Field) bool { return field.Name == "price" && !h.sells(tier.Name) })
}

func (h *Handler) sells(tier string) bool {
	return h.Billing.Selling() && !plans.Unpriced(tier)
}

func tierChanges(typed func(field string) *string) (plans.TierChanges, error) {
	edits, err := plans.ParseChanges(typed)
	edits.Listed = forms.Toggled(typed("listed"))
	edits.Price, edits.PriceText = typed("price"), typed("price_text")
	return edits, err
}

// drawTier draws the form of the named tier, or of a new one. If it failed, cause says why.
func (h *Handler) drawTier(c echo.Context, name string, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.TierFormView{
		Frame: v.Frame, Name: name, Action: c.Request().URL.Path, Form: form, NewName: c.FormValue("name"), Problem: refused.Problem,
		CanList: name != models.AnonymousTier,
	}
	for _, limit := range plans.Limits {
		view.Limits = append(view.Limits, ui.FieldView{
			Name: limit.Field, Label: limit.Label, Hint: limit.Hint, Value: form.Value(limit.Field), Error: refused.On(limit.Field),
		})
	}
	textHint := "What the public is told that it costs. With none, it is “On request”."
	if h.sells(name) {
		textHint = "Shown if there is no Stripe price. With neither, it is “On request”."
		view.Limits = append(view.Limits, ui.FieldView{
			Name: "price", Label: "Stripe price", Placeholder: "price_…", Hint: "The id of a recurring price. With none, users ask for this tier.",
			Value: form.Value("price"), Error: refused.On("price"),
		})
	}
	if !plans.Unpriced(name) {
		view.Limits = append(view.Limits, ui.FieldView{
			Name: "price_text", Label: "Price text", Placeholder: "€90 a year", Value: form.Value("price_text"), Error: refused.On("price_text"),
			Hint: textHint, Attrs: templ.Attributes{"maxlength": plans.MaxPriceText},
		})
	}
	if name != "" {
		if view.Deletion, err = h.tierDeletion(c, name); err != nil {
			return err
		}
	}
	return page.Render(c, refused.Status(), adminviews.TierFormPage(view))
}
