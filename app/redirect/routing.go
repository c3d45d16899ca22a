// Package routing picks which of a link's destinations a visitor gets.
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

// Visitor is what rules and splits know of a visit.
type Visitor struct {
	Country, Device, System string
	// AcceptLanguage is the header as it came.
	AcceptLanguage string
	Network        netip.Addr
	UserAgent      string
}

// Choose returns the address of the first rule that matches, or else of the visitor's side of the
// split. It is empty for those who go to the link's own destination.
func Choose(linkID int64, control *models.Control, visitor *Visitor) string {
	if len(control.Rules) > 0 {
		spoken := firstLanguage(visitor.AcceptLanguage)
		for i := range control.Rules {
			if matches(&control.Rules[i], visitor, spoken) {
				return control.Rules[i].URL
			}
		}
	}
	if len(control.Split) == 0 {
		return ""
	}
	// The same visitor draws the same lot on every node and every day, so no cookie is needed.
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %s %s", linkID, visitor.Network, visitor.UserAgent))
	lot := int(binary.BigEndian.Uint64(digest[:]) % wholeWeight)
	for _, share := range control.Split {
		if lot -= share.Weight; lot < 0 {
			return share.URL
		}
	}
	return ""
}

func matches(rule *models.Rule, visitor *Visitor, spoken language.Tag) bool {
	among := func(names []string, name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	covers := func(tag string) bool { return speaks(spoken, language.Make(tag)) }
	return among(rule.Countries, visitor.Country) && among(rule.Devices, visitor.Device) && among(rule.Systems, visitor.System) &&
		(len(rule.Languages) == 0 || slices.ContainsFunc(rule.Languages, covers))
}
