package worldmap

import (
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"

	"terse/static"
)

func TestShadesStepByTheSquareRoot(t *testing.T) {
	t.Parallel()
	for clicks, want := range map[int64]shade{1: 1, 40: 1, 41: 2, 160: 2, 161: 3, 360: 3, 361: 4, 640: 4, 641: 5, 1000: 5} {
		require.Equal(t, want, shadeOf(clicks, 1000), clicks)
	}
	require.EqualValues(t, shades, shadeOf(1, 1))
	require.EqualValues(t, 1, shadeOf(1, 1<<62))
}

func TestTheLegendHasTheRangesOnTheMap(t *testing.T) {
	t.Parallel()
	require.Equal(t, []step{{1, "1–40"}, {3, "200"}, {5, "700–1,000"}}, legend(shadeAll([]Country{
		{Code: "Unknown", Clicks: 50_000}, {Code: "US", Clicks: 1000}, {Code: "DE", Clicks: 700}, {Code: "SG", Clicks: 200},
		{Code: "FR", Clicks: 40}, {Code: "FJ", Clicks: 1}, {Code: "NZ"},
	})))
	require.Empty(t, legend(shadeAll(nil)))
}

func TestEveryShapeIsOneRealCountry(t *testing.T) {
	t.Parallel()
	var codes []string
	for _, shape := range slices.Concat(world().Outlines, world().Dots) {
		region, err := language.ParseRegion(shape.Code)
		require.NoError(t, err)
		require.True(t, region.IsCountry(), shape.Code)
		require.Equal(t, region.Canonicalize().String(), shape.Code)
		require.NotContains(t, codes, shape.Code)
		codes = append(codes, shape.Code)
	}
	require.Subset(t, codes, strings.Fields("US GB DE FR NO RU RS FJ MM CD YE TL XK SG HK MT"))
	require.NotContains(t, codes, "AQ")
	require.Less(t, len(static.Read(atlasFile)), 70_000)
}

func TestTheMapLinksItsCountriesAndTheTableHasEveryRow(t *testing.T) {
	t.Parallel()
	var html strings.Builder
	require.NoError(t, Map("Clicks by country", []Country{
		{Code: "DE", Name: "Germany", Clicks: 1200, Href: "/report?country=DE", Chosen: true},
		{Code: "Unknown", Name: "Unknown", Clicks: 7, Href: "/report?country=Unknown"},
		{Code: "FR", Name: "France", Clicks: 1},
	}).Render(t.Context(), &html))
	page, err := goquery.NewDocumentFromReader(strings.NewReader(html.String()))
	require.NoError(t, err)
	texts := func(selector string) []string {
		return page.Find(selector).Map(func(_ int, found *goquery.Selection) string { return found.Text() })
	}
	require.Equal(t, []string{"Germany: 1,200 clicks", "France: 1 click"}, texts(".map-plot title"))
	require.Equal(t, []string{"Germany: 1,200 clicks"}, texts(`a[data-view="map:DE"][href="/report?country=DE"][tabindex="-1"] title`))
	require.Equal(t, 1, page.Find(".map-plot a").Length())
	require.Equal(t, static.Path("world.svg")+"#DE", page.Find(".map-chosen").AttrOr("href", ""))
	require.Equal(t, []string{"Germany", "1,200", "Unknown", "7", "France", "1"}, texts("tbody th, tbody td"))
}
