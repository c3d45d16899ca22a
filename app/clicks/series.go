package clicks

import "slices"

// seriesVersion 1 had no Leavers.
const seriesVersion = 2

// Figures are what is counted.
type Figures struct {
	Clicks, Visitors, Bots int64
}

// Add adds other figures.
func (f *Figures) Add(other Figures) {
	f.Clicks += other.Clicks
	f.Visitors += other.Visitors
	f.Bots += other.Bots
}

// Slot is the figures of one quarter of an hour. Its Visitors made their first click on a link that UTC day in it, and its Leavers
// their last. So wherever a time zone cuts the day, Visitors add up to the distinct visitors before the cut, and Leavers to those after.
type Slot struct {
	// Quarter counts from the start of the UTC day.
	Quarter int64
	Figures
	Leavers int64
}

// Series is the quarters of a day that had visits, in order. It is kept as long as the link.
type Series []Slot

// Add adds to the slot of the same quarter.
func (s *Series) Add(slot Slot) {
	i := len(*s) - 1
	if i < 0 || (*s)[i].Quarter != slot.Quarter {
		var found bool
		if i, found = slices.BinarySearchFunc(*s, slot.Quarter, func(a Slot, quarter int64) int { return int(a.Quarter - quarter) }); !found {
			*s = slices.Insert(*s, i, Slot{Quarter: slot.Quarter})
		}
	}
	(*s)[i].Add(slot.Figures)
	(*s)[i].Leavers += slot.Leavers
}

// Merge adds another series.
func (s *Series) Merge(other Series) {
	for _, slot := range other {
		s.Add(slot)
	}
}

// Total is the figures of the whole day.
func (s Series) Total() (total Figures) {
	for _, slot := range s {
		total.Add(slot.Figures)
	}
	return total
}

// Subtract takes out a series that was added.
func (s *Series) Subtract(other Series) {
	for _, slot := range other {
		s.Add(Slot{slot.Quarter, Figures{Clicks: -slot.Clicks, Visitors: -slot.Visitors, Bots: -slot.Bots}, -slot.Leavers})
	}
	*s = slices.DeleteFunc(*s, func(slot Slot) bool { return slot.Clicks <= 0 && slot.Bots <= 0 })
}

// Distinct is the number of visitors in the slots from first up to end. It is not exact if there are clicks both before and after
// those: it then leaves out the visitors who had come before.
func (s Series) Distinct(first, end int) (visitors int64, exact bool) {
	clicked := func(slot Slot) bool { return slot.Clicks > 0 }
	var leavers int64
	for _, slot := range s[first:end] {
		visitors, leavers = visitors+slot.Visitors, leavers+slot.Leavers
	}
	switch {
	case !slices.ContainsFunc(s[:first], clicked):
		return visitors, true
	case !slices.ContainsFunc(s[end:], clicked):
		return leavers, true
	}
	return visitors, !slices.ContainsFunc(s[first:end], clicked)
}

// Encode gives quarter, clicks, visitors, bots and leavers for each slot.
func (s Series) Encode() []byte {
	buffer := append(make([]byte, 0, 1+6*len(s)), seriesVersion)
	for _, slot := range s {
		// A series that was rebuilt after damage may lack a visitor who has since moved out of a slot.
		buffer = appendNumbers(buffer, slot.Quarter, slot.Clicks, max(slot.Visitors, 0), slot.Bots, max(slot.Leavers, 0))
	}
	return buffer
}

// DecodeSeries reads what Encode wrote. No bytes are an empty series.
func DecodeSeries(data []byte) (Series, error) {
	series := make(Series, 0, min(len(data)/4+1, QuartersPerDay))
	r := newReader(data, seriesVersion)
	for r.more() {
		slot := Slot{Quarter: r.number(), Figures: Figures{Clicks: r.number(), Visitors: r.number(), Bots: r.number()}}
		if slot.Leavers = slot.Visitors; r.version == seriesVersion {
			slot.Leavers = r.number()
		}
		if slot.Quarter >= QuartersPerDay {
			r.fail()
		}
		series = append(series, slot)
	}
	return series, r.err
}
