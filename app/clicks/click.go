package clicks

import "time"

// Click is one click, without its address or user agent. It can also stand for several visits to a link in a quarter of an hour,
// which is how bots are kept, and the clicks that Terse 1.0.0 counted. At is then the start of that quarter.
type Click struct {
	LinkID  int64
	At      time.Time
	Profile Profile
	// Visitor numbers the link's visitors of that UTC day from 1. It is 0 where they cannot be told apart.
	Visitor int32
	// Nonce is that of the click's id, or 0.
	Nonce int32
	// Weight is one click, for a single one. Its Visitors are those that have no number.
	Weight Figures
}

// Name is the click's name in a dimension, as reports give it.
func (c *Click) Name(dimension Dimension) string { return dimension.Reported(c.Profile[dimension]) }
