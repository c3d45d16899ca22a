// Package routing picks which of a link's destinations a visitor gets, by its rules and its split.
package routing

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"

	"golang.org/x/text/language"

	"terse/models"
)

// Traits is what rules and splits know of a visit.
type Traits struct {
	Country, Device, System string
	// AcceptLanguage is the header as it came.
	AcceptLanguage string
	Network        netip.Addr
	UserAgent      string
}

// Choose returns the address of the first rule that matches, or else of the visitor's side of the
// split. It is empty for those who go to the link's own destination.
func Choose(linkID int64, control *models.Control, who *Traits) string {
	if len(control.Rules) > 0 {
		spoken := firstLanguage(who.AcceptLanguage)
		for i := range control.Rules {
			if matches(&control.Rules[i], who, spoken) {
				return control.Rules[i].URL
			}
		}
	}
	if len(control.Split) == 0 {
		return ""
	}
	// The same visitor draws the same lot on every node and every day, so no cookie is needed.
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %s %s", linkID, who.Network, who.UserAgent))
	lot := int(binary.BigEndian.Uint64(digest[:]) % wholeWeight)
	for _, share := range control.Split {
		if lot -= share.Weight; lot < 0 {
			return share.URL
		}
	}
	return ""
}

func matches(rule *models.Rule, who *Traits, spoken language.Tag) bool {
	among := func(names []string, name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	covers := func(tag string) bool { return speaks(spoken, language.Make(tag)) }
	return among(rule.Countries, who.Country) && among(rule.Devices, who.Device) && among(rule.Systems, who.System) &&
		(len(rule.Languages) == 0 || slices.ContainsFunc(rule.Languages, covers))
}
