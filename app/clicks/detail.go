package clicks

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// Other stands for the names that a breakdown has no room for.
	Other = "Other"
	// Earlier stands, in a report, for the clicks whose detail is gone.
	Earlier = "Earlier"
)

// Counts is clicks by name.
type Counts map[string]int64

// Detail is a day's breakdowns. It is kept as long as the tier says.
type Detail struct {
	Breakdowns [Dimensions]Counts
	Links      map[int64]int64
}

// Add counts clicks of one profile on one link.
func (d *Detail) Add(linkID int64, profile *Profile, clicks int64) {
	d.AddNames(profile, clicks)
	d.Links[linkID] += clicks
}

// AddNames is Add for a caller who counts the links.
func (d *Detail) AddNames(profile *Profile, clicks int64) {
	d.ready()
	for dimension, name := range profile {
		if name != "" {
			d.Breakdowns[dimension][name] += clicks
		}
	}
}

// Room is how many names a breakdown holds where most others do. Real visitors come from far more places than referrers.
func (d Dimension) Room(most int) int {
	if d == Region || d == City {
		return 10 * most
	}
	return most
}

// Fit returns the profile with Other for each name that is new to a breakdown which has the most names already.
func (d *Detail) Fit(profile *Profile, most int) *Profile {
	for dimension, counts := range d.Breakdowns {
		if name := profile[dimension]; len(counts) >= Dimension(dimension).Room(most) && name != "" && counts[name] == 0 {
			profile = new(*profile)
			profile[dimension] = Other
		}
	}
	return profile
}

// Trim keeps the most clicked names of each breakdown, and counts the rest as Other.
func (d *Detail) Trim(most int) {
	for dimension, counts := range d.Breakdowns {
		most := Dimension(dimension).Room(most)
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

// Reset empties the detail, and keeps the maps that are cheap to clear.
func (d *Detail) Reset() {
	const small = 8
	d.ready()
	clear(d.Links)
	for dimension, counts := range d.Breakdowns {
		if len(counts) > small {
			d.Breakdowns[dimension] = Counts{}
		} else {
			clear(counts)
		}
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

// Encode gives the number of dimensions, then as counted lists each breakdown and the links.
func (d *Detail) Encode() []byte {
	buffer := appendNumbers(make([]byte, 0, 256), firstVersion, int64(Dimensions))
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
	return buffer
}

// AddEncoded adds what Encode wrote. No bytes add nothing. It ignores the latest clicks, which Terse 1.0.0 wrote last.
func (d *Detail) AddEncoded(data []byte) error {
	d.ready()
	if len(data) == 0 {
		return nil
	}
	r := newReader(data, firstVersion)
	for dimension := range r.dimensions() {
		for range r.count() {
			name := r.text()
			d.Breakdowns[dimension][name] += r.number()
		}
	}
	for range r.count() {
		linkID := r.number()
		d.Links[linkID] += r.number()
	}
	return r.err
}
