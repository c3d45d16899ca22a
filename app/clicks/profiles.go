package clicks

import (
	"cmp"
	"encoding/json"
	"time"
)

// Dimension is a way to break clicks down. The values are stored, so a new one goes last.
type Dimension int

// The dimensions of a click.
const (
	Country Dimension = iota
	Referrer
	Device
	Browser
	System
	Destination
	Source
	Region
	City
	// Dimensions is how many there are.
	Dimensions
)

// Profile is all that is kept of a visitor: a name in each dimension.
type Profile [Dimensions]string

// DefaultProfile is what a Profile means by an empty name. Many installations have no other, so they are not stored or counted.
var DefaultProfile = Profile{Destination: "Default", Source: "Link", Region: "Unknown", City: "Unknown"}

// Reported is a stored name as reports give it.
func (d Dimension) Reported(name string) string { return cmp.Or(name, DefaultProfile[d]) }

// JSON is how a conversion keeps its click's profile.
func (p *Profile) JSON() string {
	encoded, _ := json.Marshal(p) // Strings always encode.
	return string(encoded)
}

// The Source of a scan, and of a tracking pixel that was shown.
const (
	QRCode = "QR code"
	Pixel  = "Pixel"
)

// DecodeQuarter reads how Terse 1.0.0 kept a link's quarter of an hour: the number of dimensions, a table of names, and for each
// profile its indexes into that table, its clicks and its visitors.
func DecodeQuarter(linkID, quarter int64, data []byte) (decoded []Click, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	r := newReader(data, firstVersion)
	dimensions := r.dimensions()
	names := make([]string, r.count())
	for i := range names {
		names[i] = r.text()
	}
	for r.more() {
		click := Click{LinkID: linkID, At: time.UnixMilli(quarter * MillisPerQuarter).UTC()}
		for dimension := range dimensions {
			index := r.number()
			if index >= int64(len(names)) {
				return nil, errDamaged
			}
			click.Profile[dimension] = names[index]
		}
		click.Weight = Figures{Clicks: r.number(), Visitors: r.number()}
		decoded = append(decoded, click)
	}
	return decoded, r.err
}

// dimensions reads how many there were when the row was written.
func (r *reader) dimensions() Dimension {
	dimensions := Dimension(r.number())
	if dimensions > Dimensions {
		r.fail()
		return 0
	}
	return dimensions
}
