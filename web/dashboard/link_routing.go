package dashboard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/audience"
	"terse/app/links"
	"terse/app/rollup"
	"terse/app/routing"
	"terse/models"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) showRouting(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	var view views.RoutingView
	list := func(names []string) string { return strings.Join(names, ", ") }
	for _, rule := range link.Controls().Rules {
		view.Rules = append(view.Rules, views.RuleForm{
			Countries: list(rule.Countries), Devices: list(rule.Devices), Systems: list(rule.Systems), Languages: list(rule.Languages), URL: rule.URL,
		})
	}
	for _, share := range link.Controls().Split {
		view.Split = append(view.Split, views.ShareForm{Weight: strconv.Itoa(share.Weight), URL: share.URL})
	}
	return h.drawRouting(c, link, view, framed.Refusal{})
}

func (h *Handler) saveRouting(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	typed := typedRouting(c)
	rules, split := []models.Rule{}, []models.Share{}
	names := func(list string) []string { return strings.Split(list, ",") }
	for _, row := range typed.Rules {
		rules = append(rules, models.Rule{
			Countries: names(row.Countries), Devices: names(row.Devices), Systems: names(row.Systems), Languages: names(row.Languages), URL: row.URL,
		})
	}
	for _, row := range typed.Split {
		weight, _ := strconv.Atoi(strings.Trim(row.Weight, " %")) // Anything else is 0, which is refused.
		split = append(split, models.Share{URL: row.URL, Weight: weight})
	}
	if err = h.update(c, link, links.Patch{Controls: links.Controls{Rules: &rules, Split: &split}}); err == nil {
		return h.Pages.Finish(c, linkPath(link.ID)+"/routing", views.Success, "Saved. It applies from the next visit.")
	}
	refused, err := framed.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawRouting(c, link, typed, refused)
}

// typedRouting reads the rows that have something in them, as the pressed button leaves them.
func typedRouting(c echo.Context) (view views.RoutingView) {
	field := func(name string, row int) string { return strings.TrimSpace(c.FormValue(name + strconv.Itoa(row))) }
	pressed := func(button string, row int) bool { return c.FormValue(button) == strconv.Itoa(row) }
	for i := range routing.MaxRules {
		row := views.RuleForm{
			Countries: field("countries", i), Devices: field("devices", i), Systems: field("systems", i), Languages: field("languages", i), URL: field("rule_url", i),
		}
		switch {
		case row == views.RuleForm{} || pressed("remove_rule", i):
		case pressed("raise_rule", i):
			view.Rules = slices.Insert(view.Rules, max(len(view.Rules)-1, 0), row)
		default:
			view.Rules = append(view.Rules, row)
		}
	}
	for i := range routing.MaxShares {
		if row := (views.ShareForm{Weight: field("weight", i), URL: field("share_url", i)}); row != (views.ShareForm{}) && !pressed("remove_share", i) {
			view.Split = append(view.Split, row)
		}
	}
	return view
}

func (h *Handler) drawRouting(c echo.Context, link *links.Link, view views.RoutingView, refused framed.Refusal) error {
	v, err := h.Pages.Viewer(c, views.LinksSection)
	if err != nil {
		return err
	}
	view.Frame, view.Link, view.Problem, view.Devices, view.Systems = v.Frame, linkView(v, link), refused.Problem, audience.Devices(), audience.Systems()
	if len(view.Rules) < routing.MaxRules {
		view.Rules = append(view.Rules, views.RuleForm{})
	}
	if len(view.Split) < routing.MaxShares {
		view.Split = append(view.Split, views.ShareForm{})
	}
	return page.Render(c, refused.Status(), views.RoutingPage(view))
}

// routesOf puts a link's rules and split into words, in the order in which they apply.
func routesOf(link *links.Link) (routes []views.Route) {
	control := link.Controls()
	for _, rule := range control.Rules {
		countries := make([]string, len(rule.Countries))
		for i, code := range rule.Countries {
			countries[i] = labelOf(rollup.Country, code).Text
		}
		var conditions []string
		for _, names := range [][]string{countries, rule.Devices, rule.Systems, rule.Languages} {
			if len(names) > 0 {
				conditions = append(conditions, strings.Join(names, " or "))
			}
		}
		routes = append(routes, views.Route{Who: strings.Join(conditions, " · "), URL: rule.URL})
	}
	whom, left := "visitors", 100
	if len(routes) > 0 {
		whom = "the rest"
	}
	for _, share := range control.Split {
		routes, left = append(routes, views.Route{Who: fmt.Sprintf("%d%% of %s", share.Weight, whom), URL: share.URL}), left-share.Weight
	}
	if len(routes) > 0 && left > 0 {
		routes = append(routes, views.Route{Who: "Everyone else", URL: link.Destination})
	}
	return routes
}
