package analytics

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Country returns the English name and the flag of a code in a report. Any other name, such as Unknown, stays as it is.
func Country(code string) (name, flag string) {
	region, err := language.ParseRegion(code)
	if name = display.English.Regions().Name(region); err != nil || !region.IsCountry() || name == "" {
		return code, "🌐"
	}
	// A flag is its country's two letters, written as regional indicator symbols.
	return name, strings.Map(func(letter rune) rune { return letter - 'A' + '🇦' }, region.String())
}

// CountryName is Country without the flag.
func CountryName(code string) string {
	name, _ := Country(code)
	return name
}
