package rollup

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// LatestKept is how many clicks a day remembers one by one, for the live view.
	LatestKept = 10
	// Other stands for the names that a breakdown has no room for.
	Other = "Other"
)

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

// Fit returns the profile with Other for each name that is new to a tally which has the most names already.
func (d *Detail) Fit(profile *Profile, most int) *Profile {
	for dimension, tally := range d.Tallies {
		if name := profile[dimension]; len(tally) >= most && name != "" && tally[name] == 0 {
			profile = new(*profile)
			profile[dimension] = Other
		}
	}
	return profile
}

// Trim keeps the most clicked names of each tally, and counts the rest as Other.
func (d *Detail) Trim(most int) {
	for _, tally := range d.Tallies {
		if len(tally) <= most+1 {
			continue
		}
		other := tally[Other]
		delete(tally, Other)
		names := slices.SortedFunc(maps.Keys(tally), func(a, b string) int { return cmp.Or(cmp.Compare(tally[b], tally[a]), cmp.Compare(a, b)) })
		for _, name := range names[most:] {
			other += tally[name]
			delete(tally, name)
		}
		tally[Other] = other
	}
}

// Merge adds a part.
func (d *Detail) Merge(part Detail) {
	d.ready()
	for dimension, tally := range part.Tallies {
		for name, clicks := range tally {
			d.Tallies[dimension][name] += clicks
		}
	}
	for linkID, clicks := range part.Links {
		d.Links[linkID] += clicks
	}
	for _, click := range part.Latest {
		d.Remember(click)
	}
}

// Subtract takes out a part that was added. The clicks that a name lacks were counted as Other.
func (d *Detail) Subtract(part Detail) {
	for dimension, tally := range part.Tallies {
		for name, clicks := range tally {
			take(d.Tallies[dimension], Other, take(d.Tallies[dimension], name, clicks))
		}
	}
	for linkID, clicks := range part.Links {
		take(d.Links, linkID, clicks)
	}
	d.Latest = slices.DeleteFunc(d.Latest, func(click Click) bool { return d.Links[click.LinkID] == 0 })
}

func take[Name comparable](counts map[Name]int64, name Name, clicks int64) (lacking int64) {
	rest := counts[name] - clicks
	if rest > 0 {
		counts[name] = rest
		return 0
	}
	delete(counts, name)
	return -rest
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
