package links

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terse/app/analytics"
	"terse/app/links"
	"terse/app/redirect/routing"
	"terse/internal/forms"
	"terse/models"
	linkviews "terse/views/links"
)

func savedRouting(link *links.Link) (view linkviews.Routing) {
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
func routingFields(view linkviews.Routing) []forms.Field {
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

func rulesOf(rows []linkviews.RuleForm) (rules []models.Rule) {
	names := func(list string) []string {
		return strings.FieldsFunc(strings.ReplaceAll(list, ", ", ","), func(r rune) bool { return r == ',' })
	}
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
func typedRouting(sent url.Values) (view linkviews.Routing) {
	field := func(name string, row int) string { return strings.TrimSpace(sent.Get(name + strconv.Itoa(row))) }
	pressed := func(button string, row int) bool { return sent.Get(button) == strconv.Itoa(row) }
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

// routesOf puts a link's rules and split into words, in the order in which they apply.
func routesOf(control models.Control, destination string) (routes []linkviews.Route) {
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
		routes = append(routes, linkviews.Route{Who: "Everyone else", URL: destination})
	}
	return routes
}
