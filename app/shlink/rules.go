package shlink

import (
	"slices"
	"strings"

	"terse/app/visitor"
	"terse/internal/fault"
	"terse/models"
)

// maxSpelledRules bounds SpellRules, since one of Terse's rules can stand for millions of Shlink's.
const maxSpelledRules = 500

// Rule sends the visitors who meet all of its conditions elsewhere.
type Rule struct {
	LongURL    string      `json:"longUrl"`
	Priority   int         `json:"priority"`
	Conditions []Condition `json:"conditions"`
}

// RuleList is a link's rules.
type RuleList struct {
	DefaultLongURL string `json:"defaultLongUrl"`
	RedirectRules  []Rule `json:"redirectRules"`
}

// Condition has one value, where one of Terse's has a list.
type Condition struct {
	Type       string  `json:"type"`
	MatchKey   *string `json:"matchKey"`
	MatchValue string  `json:"matchValue"`
}

// The types of condition that Terse has. Shlink's devices are systems too.
const (
	Device   = "device"
	language = "language"
	country  = "geolocation-country-code"
)

// mobileDevices are what Shlink means by mobile.
var mobileDevices = []string{"Mobile", "Tablet"}

// SpellRules gives a rule of Shlink's for each combination in one of Terse's.
func SpellRules(rules []models.Rule) ([]Rule, error) {
	spelled := []Rule{}
	for _, rule := range rules {
		combinations := spell(rule)
		if combinations == nil || len(spelled)+len(combinations) > maxSpelledRules {
			return nil, fault.New(fault.Conflict, "This link’s rules would be more than %d of Shlink’s. Use the dashboard for them.",
				maxSpelledRules)
		}
		for _, combination := range combinations {
			combination.Priority = len(spelled) + 1
			spelled = append(spelled, combination)
		}
	}
	return spelled, nil
}

// spell is nil for a rule with too many combinations.
func spell(rule models.Rule) []Rule {
	devices := rule.Devices
	if slices.Contains(devices, "Mobile") {
		devices = slices.DeleteFunc(slices.Clone(devices), func(name string) bool { return name == "Tablet" })
	}
	spelled := []Rule{{LongURL: rule.URL}}
	for _, list := range []struct {
		kind   string
		values []string
	}{{Device, devices}, {Device, rule.Systems}, {language, rule.Languages}, {country, rule.Countries}} {
		if len(list.values) == 0 {
			continue
		} else if len(spelled)*len(list.values) > maxSpelledRules {
			return nil
		}
		var longer []Rule
		for _, shorter := range spelled {
			for _, value := range list.values {
				if list.kind == Device {
					value = strings.ToLower(value)
				}
				conditions := append(slices.Clip(shorter.Conditions), Condition{Type: list.kind, MatchValue: value})
				longer = append(longer, Rule{LongURL: rule.URL, Conditions: conditions})
			}
		}
		spelled = longer
	}
	return spelled
}

// ReadRules turns Shlink's rules into Terse's, and refuses any that it would have to change. Where they spell one of the link's
// present rules, that is kept, so that a client which sends back what it was given changes nothing.
func ReadRules(given []Rule, present []models.Rule) ([]models.Rule, error) {
	spellings := make([][]Rule, len(present))
	for i, rule := range present {
		spellings[i] = spell(rule)
	}
	rules := []models.Rule{}
	for at := 0; at < len(given); {
		kept, length := -1, 0
		for i, spelled := range spellings {
			if len(spelled) > length && len(spelled) <= len(given)-at && slices.EqualFunc(spelled, given[at:at+len(spelled)], sameRule) {
				kept, length = i, len(spelled)
			}
		}
		if kept >= 0 {
			rules, at, spellings[kept] = append(rules, present[kept]), at+length, nil
			continue
		}
		rule, err := readRule(given[at])
		if at++; err != nil {
			return nil, fault.New(fault.Invalid, "Rule %d: %s", at, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func sameRule(a, b Rule) bool {
	return a.LongURL == b.LongURL && slices.EqualFunc(a.Conditions, b.Conditions, func(a, b Condition) bool {
		return a.Type == b.Type && a.MatchValue == b.MatchValue
	})
}

func readRule(given Rule) (models.Rule, error) {
	rule := models.Rule{URL: given.LongURL}
	for _, condition := range given.Conditions {
		value := strings.TrimSpace(condition.MatchValue)
		named := func(name string) bool { return strings.EqualFold(name, value) }
		list, names := &rule.Systems, []string{value}
		switch {
		case condition.Type == language:
			list = &rule.Languages
		case condition.Type == country:
			list = &rule.Countries
		case condition.Type != Device:
			return rule, fault.New(fault.Invalid, "Terse has no condition of the type %.40q. It has %s, %s and %s.",
				condition.Type, Device, language, country)
		case named("mobile"):
			list, names = &rule.Devices, mobileDevices
		case slices.ContainsFunc(visitor.Devices(), named):
			list = &rule.Devices
		}
		if value == "" {
			return rule, fault.New(fault.Invalid, "Its condition of the type %q has no matchValue.", condition.Type)
		} else if *list != nil && !slices.EqualFunc(*list, names, strings.EqualFold) {
			return rule, fault.New(fault.Invalid, "It asks for two values of %q at once, and a visitor has only one here.", condition.Type)
		}
		*list = names
	}
	return rule, nil
}
