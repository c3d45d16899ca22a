package clicks

import "slices"

// Figures are what is counted.
type Figures struct {
	Clicks int64
	// Visitors counts the clicks that were a visitor's first on their link that UTC day.
	Visitors int64
	Bots     int64
}

// Add adds other figures.
func (f *Figures) Add(other Figures) {
	f.Clicks += other.Clicks
	f.Visitors += other.Visitors
	f.Bots += other.Bots
}

// Slot is the figures of one quarter of an hour.
type Slot struct {
	// Quarter counts from the start of the UTC day.
	Quarter int64
	Figures
}

// Series is the quarters of a day that had visits, in order. It is kept as long as the link.
type Series []Slot

// Add adds figures to a quarter.
func (s *Series) Add(quarter int64, figures Figures) {
	i, found := slices.BinarySearchFunc(*s, quarter, func(slot Slot, quarter int64) int { return int(slot.Quarter - quarter) })
	if !found {
		*s = slices.Insert(*s, i, Slot{Quarter: quarter})
	}
	(*s)[i].Add(figures)
}

// Merge adds another series.
func (s *Series) Merge(other Series) {
	for _, slot := range other {
		s.Add(slot.Quarter, slot.Figures)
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
		s.Add(slot.Quarter, Figures{Clicks: -slot.Clicks, Visitors: -slot.Visitors, Bots: -slot.Bots})
	}
	*s = slices.DeleteFunc(*s, func(slot Slot) bool { return slot.Clicks <= 0 && slot.Bots <= 0 })
}

// Encode gives quarter, clicks, visitors and bots for each slot.
func (s Series) Encode() []byte {
	buffer := append(make([]byte, 0, 1+6*len(s)), version)
	for _, slot := range s {
		buffer = appendNumbers(buffer, slot.Quarter, slot.Clicks, slot.Visitors, slot.Bots)
	}
	return buffer
}

// DecodeSeries reads what Encode wrote. No bytes are an empty series.
func DecodeSeries(data []byte) (Series, error) {
	series := make(Series, 0, min(len(data)/4+1, QuartersPerDay))
	r := newReader(data)
	for r.more() {
		slot := Slot{Quarter: r.number(), Figures: Figures{Clicks: r.number(), Visitors: r.number(), Bots: r.number()}}
		if slot.Quarter >= QuartersPerDay {
			r.fail()
		}
		series = append(series, slot)
	}
	return series, r.err
}
