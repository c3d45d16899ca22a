package demo

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"terse/app/clicks"
	"terse/app/visitor"
	"terse/models"
)

const (
	// days keeps every click within the last 365 dates, in any time zone.
	days          = 363
	clicksPerBot  = 12
	firstVisitors = 0.78
	clicksAtOnce  = 100_000
	// The other links convert at this rate, until there would be more than about mostConversions.
	clicksPerConversion = 25
	mostConversions     = 2000
)

// makeClicks spreads exactly count clicks over the hours of the past year.
func (f *Filler) makeClicks(ctx context.Context, random *rand.Rand, workspaceID, star int64, others []int64, count int) error {
	start := f.db.Now().AddDate(0, 0, -days)
	weights, total := hourlyWeights(random, start)
	popularity := rand.NewZipf(random, 1.2, 2, uint64(max(len(others)-1, 0)))
	batch, made, share := f.folder.NewBatch(), 0, 0.0
	var converted []models.Conversion
	for hour, weight := range weights {
		share += weight
		for due := int(math.Round(float64(count) * share / total)); made < due; {
			link := star
			if made%2 == 1 && len(others) > 0 {
				link = others[popularity.Uint64()]
			}
			at := start.Add(time.Duration((float64(hour) + random.Float64()) * float64(time.Hour)))
			profile := SampleProfile(random)
			batch.AddSample(link, at, &profile, random.Float64() < firstVisitors)
			if link != star && random.IntN(max(clicksPerConversion, count/2/mostConversions)) == 0 {
				converted = append(converted, sampleConversion(random, workspaceID, link, at, &profile))
			}
			if random.IntN(clicksPerBot) == 0 {
				batch.AddSample(link, at, nil, false)
			}
			if made++; made%clicksAtOnce == 0 || made == count {
				if err := f.db.Write(ctx, batch.Store); err != nil {
					return err
				}
				batch = f.folder.NewBatch()
			}
		}
	}
	return f.db.Write(ctx, func(tx *models.Tx) error { return tx.Insert(converted) })
}

// sampleConversion is a lead, or one time in three a sale.
func sampleConversion(random *rand.Rand, workspaceID, linkID int64, at time.Time, profile *clicks.Profile) models.Conversion {
	conversion := models.Conversion{
		WorkspaceID: workspaceID, LinkID: linkID, ClickedAt: at.UnixMilli(), Profile: new(profile.JSON()), Event: "lead",
		ExternalID: "sample", DedupeKey: models.NewKey(), CreatedAt: at.Truncate(time.Millisecond),
	}
	if random.IntN(3) == 0 {
		conversion.Event, conversion.Amount, conversion.Currency = "sale", 1900+1000*random.Int64N(8), "USD"
	}
	return conversion
}

// hourlyWeights gives slow growth, quiet nights and weekends, and now and then a campaign that fades.
func hourlyWeights(random *rand.Rand, start time.Time) (weights []float64, total float64) {
	campaign, mood := 0.0, 1.0
	for hour := range days * 24 {
		at := start.Add(time.Duration(hour) * time.Hour)
		if at.Hour() == 9 {
			mood = 0.85 + 0.3*random.Float64()
			if random.IntN(20) == 0 {
				campaign += 1 + 2*random.Float64()
			}
		}
		campaign *= 0.975
		growth, daylight := 1+float64(hour)/(days*12), 1.25+math.Cos(float64(at.Hour()-15)*math.Pi/12)
		weight := growth * daylight * (mood + campaign)
		if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
			weight *= 0.6
		}
		weights, total = append(weights, weight), total+weight
	}
	return weights, total
}

// Each list runs from its most common entry to its rarest.
var (
	// countries has each one's code, and then some of its cities, each after its region.
	countries = [][]string{
		{
			"US", "New York/New York", "California/Los Angeles", "California/San Francisco", "Illinois/Chicago", "Texas/Austin",
			"Washington/Seattle",
		},
		{"GB", "England/London", "England/Manchester", "Scotland/Edinburgh"}, {"DE", "Berlin/Berlin", "Bavaria/Munich", "Hamburg/Hamburg"},
		{"IN", "Karnataka/Bengaluru", "Maharashtra/Mumbai"}, {"FR", "Île-de-France/Paris", "Auvergne-Rhône-Alpes/Lyon"},
		{"BR", "São Paulo/São Paulo"}, {"CA", "Ontario/Toronto", "Quebec/Montreal"}, {"JP", "Tokyo/Tokyo", "Osaka/Osaka"},
		{"NL", "North Holland/Amsterdam"}, {"AU", "New South Wales/Sydney", "Victoria/Melbourne"}, {"ES", "Madrid/Madrid", "Catalonia/Barcelona"},
		{"SE", "Stockholm/Stockholm"}, {"MX", "Mexico City/Mexico City"}, {"PL", "Mazovia/Warsaw"}, {"KR", "Seoul/Seoul"},
		{"IT", "Lombardy/Milan"}, {"NG", "Lagos/Lagos"}, {"ID", "Jakarta/Jakarta"},
	}
	referrers = []string{
		visitor.Direct, "google.com", "t.co", "linkedin.com", "news.ycombinator.com", "reddit.com",
		"facebook.com", "youtube.com", "github.com", "duckduckgo.com",
	}
	machines = [][3]string{
		{"Mobile", "Safari", "iOS"}, {"Desktop", "Chrome", "Windows"}, {"Mobile", "Chrome", "Android"}, {"Desktop", "Chrome", "macOS"},
		{"Desktop", "Safari", "macOS"}, {"Desktop", "Edge", "Windows"}, {"Desktop", "Firefox", "Linux"}, {"Tablet", "Safari", "iOS"},
		{"Mobile", "Samsung Internet", "Android"}, {"Desktop", "Firefox", "Windows"},
	}
)

// SampleProfile makes up a visitor.
func SampleProfile(random *rand.Rand) clicks.Profile {
	machine, country := skewed(random, machines), skewed(random, countries)
	region, city, _ := strings.Cut(skewed(random, country[1:]), "/")
	return clicks.Profile{
		clicks.Country: country[0], clicks.Region: region, clicks.City: city, clicks.Referrer: skewed(random, referrers),
		clicks.Device: machine[0], clicks.Browser: machine[1], clicks.System: machine[2],
	}
}

// skewed picks entry n about 1/n as often as the first.
func skewed[T any](random *rand.Rand, entries []T) T {
	return entries[int(math.Pow(float64(len(entries)+1), random.Float64()))-1]
}
