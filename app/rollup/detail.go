package rollup

import (
	"slices"
	"time"
)

// LatestKept is how many clicks a day remembers one by one, for the live view.
const LatestKept = 10

// Tally counts clicks by name.
type Tally map[string]int64

// Click is one click, without its address or user agent.
type Click struct {
	LinkID  int64
	At      time.Time
	Profile Profile
}

// Detail is a day's breakdowns. It is kept as long as the tier says.
type Detail struct {
	Tallies [Dimensions]Tally
	Links   map[int64]int64
	// Latest is newest first.
	Latest []Click
}

// Add counts clicks of one profile on one link.
func (d *Detail) Add(linkID int64, profile *Profile, clicks int64) {
	d.ready()
	for dimension, name := range profile {
		if name != "" {
			d.Tallies[dimension][name] += clicks
		}
	}
	d.Links[linkID] += clicks
}

// Subtract takes out a part that was added.
func (d *Detail) Subtract(part Detail) {
	for dimension, tally := range part.Tallies {
		subtractCounts(d.Tallies[dimension], tally)
	}
	subtractCounts(d.Links, part.Links)
	d.Latest = slices.DeleteFunc(d.Latest, func(click Click) bool { return d.Links[click.LinkID] == 0 })
}

func subtractCounts[Name comparable](whole, part map[Name]int64) {
	for name, clicks := range part {
		if rest := whole[name] - clicks; rest > 0 {
			whole[name] = rest
		} else {
			delete(whole, name)
		}
	}
}

// Remember keeps a click if it is among the newest.
func (d *Detail) Remember(click Click) {
	place := len(d.Latest)
	for place > 0 && click.At.After(d.Latest[place-1].At) {
		place--
	}
	if place < LatestKept {
		d.Latest = slices.Insert(d.Latest[:min(len(d.Latest), LatestKept-1)], place, click)
	}
}

func (d *Detail) ready() {
	if d.Links != nil {
		return
	}
	d.Links = map[int64]int64{}
	for dimension := range d.Tallies {
		d.Tallies[dimension] = Tally{}
	}
}

// Encode gives the number of dimensions, then as counted lists each tally, the links and the latest clicks.
func (d *Detail) Encode() []byte {
	buffer := appendNumbers(make([]byte, 0, 512), version, int64(Dimensions))
	for _, tally := range d.Tallies {
		buffer = appendNumbers(buffer, int64(len(tally)))
		for name, clicks := range tally {
			buffer = appendNumbers(appendText(buffer, name), clicks)
		}
	}
	buffer = appendNumbers(buffer, int64(len(d.Links)))
	for linkID, clicks := range d.Links {
		buffer = appendNumbers(buffer, linkID, clicks)
	}
	buffer = appendNumbers(buffer, int64(len(d.Latest)))
	for _, click := range d.Latest {
		buffer = appendNumbers(buffer, click.LinkID, click.At.UnixMilli())
		for _, name := range click.Profile {
			buffer = appendText(buffer, name)
		}
	}
	return buffer
}

// AddEncoded adds what Encode wrote. No bytes add nothing.
func (d *Detail) AddEncoded(data []byte) error {
	d.ready()
	if len(data) == 0 {
		return nil
	}
	r := newReader(data)
	dimensions := r.dimensions()
	for dimension := range dimensions {
		for range r.count() {
			name := r.text()
			d.Tallies[dimension][name] += r.number()
		}
	}
	for range r.count() {
		linkID := r.number()
		d.Links[linkID] += r.number()
	}
	for range r.count() {
		click := Click{LinkID: r.number(), At: time.UnixMilli(r.number()).UTC()}
		for dimension := range dimensions {
			click.Profile[dimension] = r.text()
		}
		d.Remember(click)
	}
	return r.err
}
