// Package worldmap draws clicks by country as a shaded map, in SVG that needs no script.
package worldmap

import (
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

// shades is how many the stylesheet has.
const shades = 5

// Country is one row of the figures.
type Country struct {
	// Code is of ISO 3166 alpha-2. A row with any other, such as "Unknown", is only in the table.
	Code, Name string
	Clicks     int64
	// Href filters the page. A row without one is not a link.
	Href   string
	Chosen bool
}

// shade runs from 1, the faintest, to shades.
type shade int

// shadeOf goes by the square root, or one large country would leave all the others in the faintest shade.
func shadeOf(clicks, most int64) shade {
	return shade(math.Ceil(math.Sqrt(shades * shades * float64(clicks) / float64(most))))
}

func (s shade) class() string { return "map-shade-" + strconv.Itoa(int(s)) }

type shadedCountry struct {
	Country
	shade shade
}

// shadeAll keeps the countries that have both clicks and a shape. They are in the atlas's order, so that dots lie on top,
// and a country stays under the pointer when its rank changes.
func shadeAll(countries []Country) (shaded []shadedCountry) {
	byCode := make(map[string]Country, len(countries))
	for _, country := range countries {
		byCode[country.Code] = country
	}
	var most int64
	for _, shape := range slices.Concat(world().Outlines, world().Dots) {
		if country := byCode[shape.Code]; country.Clicks > 0 {
			shaded, most = append(shaded, shadedCountry{Country: country}), max(most, country.Clicks)
		}
	}
	for i := range shaded {
		shaded[i].shade = shadeOf(shaded[i].Clicks, most)
	}
	return shaded
}

// step is one entry of the legend.
type step struct {
	shade shade
	label string
}

// legend gives each shade in use the fewest and the most clicks of its countries.
func legend(countries []shadedCountry) (steps []step) {
	var figures [shades + 1][]int64
	for _, country := range countries {
		figures[country.shade] = append(figures[country.shade], country.Clicks)
	}
	for i, clicks := range figures {
		if len(clicks) == 0 {
			continue
		}
		fewest, most := slices.Min(clicks), slices.Max(clicks)
		label := humanize.Comma(fewest)
		if most > fewest {
			label += "–" + humanize.Comma(most)
		}
		steps = append(steps, step{shade(i), label})
	}
	return steps
}
