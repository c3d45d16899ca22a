package clicks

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

// Counts is clicks by name.
type Counts map[string]int64

// Click is one click, without its address or user agent.
type Click struct {
	LinkID  int64
	At      time.Time
	Profile Profile
}

// Detail is a day's breakdowns. It is kept as long as the tier says.
type Detail struct {
	Breakdowns [Dimensions]Counts
	Links      map[int64]int64
	// Latest is newest first.
	Latest []Click
}

// Add counts clicks of one profile on one link.
func (d *Detail) Add(linkID int64, profile *Profile, clicks int64) {
	d.ready()
	for dimension, name := range profile {
		if name != "" {
			d.Breakdowns[dimension][name] += clicks
		}
	}
	d.Links[linkID] += clicks
}

// Fit returns the profile with Other for each name that is new to a breakdown which has the most names already.
func (d *Detail) Fit(profile *Profile, most int) *Profile {
	for dimension, counts := range d.Breakdowns {
		if name := profile[dimension]; len(counts) >= most && name != "" && counts[name] == 0 {
			profile = new(*profile)
			profile[dimension] = Other
		}
	}
	return profile
}

// Trim keeps the most clicked names of each breakdown, and counts the rest as Other.
func (d *Detail) Trim(most int) {
	for _, counts := range d.Breakdowns {
		if len(counts) <= most+1 {
			continue
		}
		other := counts[Other]
		delete(counts, Other)
		names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
			return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
		})
		for _, name := range names[most:] {
			other += counts[name]
			delete(counts, name)
		}
		counts[Other] = other
	}
}

// Merge adds a part.
func (d *Detail) Merge(part Detail) {
	d.ready()
	for dimension, counts := range part.Breakdowns {
		for name, clicks := range counts {
			d.Breakdowns[dimension][name] += clicks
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
	for dimension, counts := range part.Breakdowns {
		for name, clicks := range counts {
			take(d.Breakdowns[dimension], Other, take(d.Breakdowns[dimension], name, clicks))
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
	for dimension := range d.Breakdowns {
		d.Breakdowns[dimension] = Counts{}
	}
}

// Encode gives the number of dimensions, then as counted lists each breakdown, the links and the latest clicks.
func (d *Detail) Encode() []byte {
	buffer := appendNumbers(make([]byte, 0, 512), version, int64(Dimensions))
	for _, counts := range d.Breakdowns {
		buffer = appendNumbers(buffer, int64(len(counts)))
		for name, clicks := range counts {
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
			d.Breakdowns[dimension][name] += r.number()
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
