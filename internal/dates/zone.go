package dates

import (
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"terse/internal/fault"
)

// Zone loads an IANA time zone. An empty name is UTC.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	// "Local" would be the server's zone, which differs from node to node.
	if err != nil || name == "Local" {
		return nil, fault.New(fault.Invalid, "%q is not a time zone. Use a name such as Europe/Paris.", name)
	}
	return zone, nil
}

// Of is the date that a time has in a zone, as midnight UTC.
func Of(at time.Time, zone *time.Location) time.Time {
	year, month, day := at.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
