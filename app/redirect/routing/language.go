package routing

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

const longestHeader = 256

// families holds the members of a macrolanguage that browsers offer beside its main one, which is all that language.Macro knows.
var families = map[language.Base]language.Base{
	language.MustParseBase("nn"):  language.MustParseBase("no"),
	language.MustParseBase("yue"): language.MustParseBase("zh"),
}

// firstLanguage ignores the others: nearly every browser lists English somewhere, so a rule for it would take everyone.
func firstLanguage(header string) (first language.Tag) {
	var best float32
	// Each entry is read alone, since one that is unknown or cut short would spoil the whole header.
	for entry := range strings.SplitSeq(header[:min(len(header), longestHeader)], ",") {
		if tags, weights, _ := language.ParseAcceptLanguage(entry); len(tags) > 0 && weights[0] > best {
			first, best = tags[0], weights[0]
		}
	}
	return first
}

// speaks reports whether a visitor's language has all that a rule's names, however either is spelt.
func speaks(spoken, wanted language.Tag) bool {
	base, _, region := spoken.Raw()
	wantedBase, wantedScript, wantedRegion := wanted.Raw()
	if wantedBase == (language.Base{}) || (mainBase(spoken) != mainBase(wanted) && families[base] != wantedBase) {
		return false
	}
	// A script is rarely sent, but follows from the region: zh-TW is written in Hant.
	script, _ := spoken.Script()
	lacking := func(variant language.Variant) bool { return !slices.Contains(spoken.Variants(), variant) }
	return (wantedScript == language.Script{} || wantedScript == script) &&
		(wantedRegion == language.Region{} || (region != language.Region{} && wantedRegion.Contains(region))) &&
		!slices.ContainsFunc(wanted.Variants(), lacking)
}

// mainBase makes a macrolanguage and its main member one, as no and nb are.
func mainBase(tag language.Tag) language.Base {
	tag, _ = language.Macro.Canonicalize(tag) // It never fails.
	base, _, _ := tag.Raw()
	return base
}
