package routing

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"terse/app/destination"
	"terse/app/visitor"
	"terse/internal/fault"
	"terse/models"
)

// The limits of one link's routing.
const (
	MaxRules  = 20
	MaxShares = 5
	// maxNames is per condition, and has room for every country.
	maxNames    = 250
	wholeWeight = 100
)

var errNoCondition = fault.New(fault.Invalid, "Give it a country, a device, a system or a language, or it would take every visitor.")

// ParseRules returns the rules with each name in the spelling that Choose compares.
func ParseRules(typed []models.Rule, schemes destination.Schemes) (rules []models.Rule, err error) {
	if len(typed) > MaxRules {
		return nil, fault.New(fault.Invalid, "A link has %d rules at most.", MaxRules)
	}
	for i, rule := range typed {
		if rule, err = parseRule(i, rule, schemes); err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func parseRule(index int, typed models.Rule, schemes destination.Schemes) (rule models.Rule, err error) {
	var errs [5]error
	rule.Countries, errs[0] = parseNames(typed.Countries, parseCountry)
	rule.Devices, errs[1] = parseNames(typed.Devices, oneOf("device", visitor.Devices()))
	rule.Systems, errs[2] = parseNames(typed.Systems, oneOf("system", visitor.Systems()))
	rule.Languages, errs[3] = parseNames(typed.Languages, parseLanguage)
	rule.URL, errs[4] = parseURL(typed.URL, schemes)
	for i, part := range []string{"countries", "devices", "systems", "languages", "rule_url"} {
		if errs[i] != nil {
			return rule, about("Rule", index, part, errs[i])
		}
	}
	if len(rule.Countries)+len(rule.Devices)+len(rule.Systems)+len(rule.Languages) == 0 {
		return rule, about("Rule", index, "countries", errNoCondition)
	}
	return rule, nil
}

// ParseSplit checks that the shares fit in the whole.
func ParseSplit(typed []models.Share, schemes destination.Schemes) (split []models.Share, err error) {
	if len(typed) > MaxShares {
		return nil, fault.New(fault.Invalid, "A split has %d shares at most, beside the link's own destination.", MaxShares)
	}
	total := 0
	for i, share := range typed {
		if share.URL, err = parseURL(share.URL, schemes); err != nil {
			return nil, about("Share", i, "share_url", err)
		}
		if share.Weight < 1 || share.Weight > wholeWeight {
			return nil, about("Share", i, "weight", fault.New(fault.Invalid, "The weight must be a whole percentage, from 1 to %d.", wholeWeight))
		}
		total, split = total+share.Weight, append(split, share)
	}
	if total > wholeWeight {
		return nil, fault.New(fault.Invalid, "The weights are percentages, and these add up to %d. Keep them to %d or less.", total, wholeWeight)
	}
	return split, nil
}

// about begins a fault's message with the item that caused it.
func about(kind string, index int, part string, err error) error {
	cause, ok := fault.As(err)
	if !ok {
		return err
	}
	named := *cause
	named.Message, named.Part = fmt.Sprintf("%s %d: %s", kind, index+1, cause.Message), fmt.Sprint(part, index)
	return &named
}

func parseURL(typed string, schemes destination.Schemes) (string, error) {
	url, err := schemes.Parse(typed)
	return url.Text, err
}

func parseNames(typed []string, parse func(string) (string, error)) (names []string, err error) {
	if len(typed) > maxNames {
		return nil, fault.New(fault.Invalid, "A condition lists %d names at most.", maxNames)
	}
	for _, name := range typed {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if name, err = parse(name); err != nil {
			return nil, err
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func parseCountry(typed string) (string, error) {
	region, err := language.ParseRegion(typed)
	// Canonicalize turns UK into GB, which is what visits are known by.
	if region = region.Canonicalize(); err != nil || !region.IsCountry() {
		return "", fault.New(fault.Invalid, "%.40q is not a country code. Use two letters, such as DE or US.", typed)
	}
	return region.String(), nil
}

func parseLanguage(typed string) (string, error) {
	tag, err := language.Parse(typed)
	if err != nil || tag == language.Und {
		return "", fault.New(fault.Invalid, "%.40q is not a language code. Use one such as de or pt-BR.", typed)
	}
	return tag.String(), nil
}

func oneOf(kind string, known []string) func(string) (string, error) {
	return func(typed string) (string, error) {
		if i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, typed) }); i >= 0 {
			return known[i], nil
		}
		return "", fault.New(fault.Invalid, "%.40q is not a %s. Use one of %s.", typed, kind, strings.Join(known, ", "))
	}
}
