package support

import "terse/tests/harness"

// PlaceFlags make Terse believe the headers X-Country, X-Region and X-City from loopback.
func PlaceFlags() []string {
	return []string{TrustLoopback, "--country-header=X-Country", "--region-header=X-Region", "--city-header=X-City"}
}

// VisitorIn is a visitor whom a proxy places with the headers of PlaceFlags.
func VisitorIn(client *harness.Client, country, region, city string) *harness.Client {
	return client.WithHeader("X-Country", country).WithHeader("X-Region", region).WithHeader("X-City", city)
}
