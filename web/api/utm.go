package api

import (
	"cmp"

	"terse/app/destination/utm"
)

// UTM is the campaign parameters to set in a destination.
type UTM struct {
	Source   optional[string] `json:"source,omitempty"`
	Medium   optional[string] `json:"medium,omitempty"`
	Campaign optional[string] `json:"campaign,omitempty"`
	Term     optional[string] `json:"term,omitempty"`
	Content  optional[string] `json:"content,omitempty"`
}

func (u UTM) setIn(longURL string) string { return utm.Set(longURL, u.values()) }

func (u UTM) values() utm.Values {
	values := utm.Values{}
	for name, field := range map[string]optional[string]{
		utm.Source: u.Source, utm.Medium: u.Medium, utm.Campaign: u.Campaign,
		utm.Term: u.Term, utm.Content: u.Content,
	} {
		if field.Value != nil {
			values[name] = *field.Value
		}
	}
	return values
}

// patch returns the destination that a change asks for, which is the present one if it names none.
func (u UTM) patch(longURL *string, present string) *string {
	if u == (UTM{}) {
		return longURL
	}
	return new(u.setIn(*cmp.Or(longURL, &present)))
}
