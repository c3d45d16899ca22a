package links

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/app/redirect/routing"
	"terse/app/visitor"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showRouting(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	view := savedRouting(link)
	view.Form = forms.New(routingFields(view))
	return h.drawRouting(c, link, view, layout.Refusal{})
}

func savedRouting(link *links.Link) (view linkviews.RoutingView) {
	list := forms.List
	for _, rule := range link.Controls().Rules {
		view.Rules = append(view.Rules, linkviews.RuleForm{
			Countries: list(rule.Countries), Devices: list(rule.Devices),
			Systems: list(rule.Systems), Languages: list(rule.Languages), URL: rule.URL,
		})
	}
	for _, share := range link.Controls().Split {
		view.Split = append(view.Split, linkviews.ShareForm{Weight: strconv.Itoa(share.Weight), URL: share.URL})
	}
	return view
}

// routingFields makes one field of each list, since a row means something only in its place among the others.
func routingFields(view linkviews.RoutingView) []forms.Field {
	var rules, split []string
	for _, rule := range view.Rules {
		var conditions []string
		for i, names := range []string{rule.Countries, rule.Devices, rule.Systems, rule.Languages} {
			if names != "" {
				conditions = append(conditions, []string{"country", "device", "system", "language"}[i]+" "+names)
			}
		}
		rules = append(rules, strings.Join(conditions, " · ")+" → "+rule.URL)
	}
	for _, share := range view.Split {
		split = append(split, share.Weight+"% → "+share.URL)
	}
	return []forms.Field{linkField(links.FieldRules, strings.Join(rules, "\n")), linkField(links.FieldSplit, strings.Join(split, "\n"))}
}

func (h *Handler) saveRouting(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	typed, view, path := typedRouting(c), savedRouting(link), paths.LinkRouting(link.ID)
	for _, list := range routingFields(typed) {
		sent.Set(list.Name, list.Saved)
	}
	if view.Form = forms.Read(sent, routingFields(view)); view.Form.Untouched() {
		return h.Pages.Unchanged(c, path)
	}
	patch := links.Patch{Check: func(current *links.Link) error {
		saved := savedRouting(current)
		view.Rules, view.Split = saved.Rules, saved.Split
		return view.Form.Check(routingFields(saved))
	}}
	if view.Form.Change(links.FieldRules) != nil {
		patch.Controls.Rules = new(rulesOf(typed.Rules))
	}
	if view.Form.Change(links.FieldSplit) != nil {
		patch.Controls.Split = new(splitOf(typed.Split))
	}
	if err = h.update(c, link, patch); err == nil {
		return h.Pages.Finish(c, path, ui.Success, "Saved. It applies from the next visit.")
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	if patch.Controls.Rules != nil {
		view.Rules = typed.Rules
	}
	if patch.Controls.Split != nil {
		view.Split = typed.Split
	}
	return h.drawRouting(c, link, view, refused)
}

func rulesOf(rows []linkviews.RuleForm) (rules []models.Rule) {
	names := func(list string) []string { return strings.Split(list, ",") }
	for _, row := range rows {
		rules = append(rules, models.Rule{
			Countries: names(row.Countries), Devices: names(row.Devices), Systems: names(row.Systems), Languages: names(row.Languages), URL: row.URL,
		})
	}
	return rules
}

func splitOf(rows []linkviews.ShareForm) (split []models.Share) {
	for _, row := range rows {
		weight, _ := strconv.Atoi(strings.Trim(row.Weight, " %")) // Anything else is 0, which is refused.
		split = append(split, models.Share{URL: row.URL, Weight: weight})
	}
	return split
}

// typedRouting reads the rows that have something in them, as the pressed button leaves them.
func typedRouting(c echo.Context) (view linkviews.RoutingView) {
	field := func(name string, row int) string { return strings.TrimSpace(c.FormValue(name + strconv.Itoa(row))) }
	pressed := func(button string, row int) bool { return c.FormValue(button) == strconv.Itoa(row) }
	for i := range routing.MaxRules {
		row := linkviews.RuleForm{
			Countries: field("countries", i), Devices: field("devices", i), Systems: field("systems", i),
			Languages: field("languages", i), URL: field("rule_url", i),
		}
		switch {
		case row == linkviews.RuleForm{} || pressed("remove_rule", i):
		case pressed("raise_rule", i):
			view.Rules = slices.Insert(view.Rules, max(len(view.Rules)-1, 0), row)
		default:
			view.Rules = append(view.Rules, row)
		}
	}
	for i := range routing.MaxShares {
		row := linkviews.ShareForm{Weight: field("weight", i), URL: field("share_url", i)}
		if row != (linkviews.ShareForm{}) && !pressed("remove_share", i) {
			view.Split = append(view.Split, row)
		}
	}
	return view
}

func (h *Handler) drawRouting(c echo.Context, link *links.Link, view linkviews.RoutingView, refused layout.Refusal) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view.Frame, view.Link, view.Problem = v.Frame, linkView(v, link), refused.Problem
	view.Devices, view.Systems = visitor.Devices(), visitor.Systems()
	if len(view.Rules) < routing.MaxRules {
		view.Rules = append(view.Rules, linkviews.RuleForm{})
	}
	if len(view.Split) < routing.MaxShares {
		view.Split = append(view.Split, linkviews.ShareForm{})
	}
	return page.Render(c, refused.Status(), linkviews.RoutingPage(view))
}

// routesOf puts a link's rules and split into words, in the order in which they apply.
func routesOf(link *links.Link) (routes []linkviews.Route) {
	control := link.Controls()
	for _, rule := range control.Rules {
		countries := make([]string, len(rule.Countries))
		for i, code := range rule.Countries {
			countries[i] = analytics.CountryName(code)
		}
		var conditions []string
		for _, names := range [][]string{countries, rule.Devices, rule.Systems, rule.Languages} {
			if len(names) > 0 {
				conditions = append(conditions, strings.Join(names, " or "))
			}
		}
		routes = append(routes, linkviews.Route{Who: strings.Join(conditions, " · "), URL: rule.URL})
	}
	whom, left := "visitors", 100
	if len(routes) > 0 {
		whom = "the rest"
	}
	for _, share := range control.Split {
		routes, left = append(routes, linkviews.Route{Who: fmt.Sprintf("%d%% of %s", share.Weight, whom), URL: share.URL}), left-share.Weight
	}
	if len(routes) > 0 && left > 0 {
		routes = append(routes, linkviews.Route{Who: "Everyone else", URL: link.Destination})
	}
	return routes
}
