package digests

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/app/notices"
	"terse/internal/dates"
	"terse/internal/text"
	"terse/models"
	"terse/paths"
)

const topRows = 5

// letter ends no line with a user's text, since the letterhead makes a link of a line that ends with a dashboard's address.
func (s *Service) letter(r reader, covered period, report, before *analytics.Report) notices.Email {
	span, earlier := covered.first.Format("2 January")+" to "+covered.last().Format(dates.LongDate), "the week before"
	if covered.frequency == models.DigestMonthly {
		span, earlier = covered.first.Format("January 2006"), "in "+covered.shifted(-1).first.Format("January")
	}
	button := notices.Button{Label: "Open the full report", URL: s.baseURL + paths.Analytics + "?" + url.Values{
		"from": {covered.first.Format(time.DateOnly)}, "to": {covered.last().Format(time.DateOnly)}, "tz": {r.zone().String()},
		paths.WorkspaceParam: {strconv.FormatInt(r.workspace.ID, 10)},
	}.Encode()}
	unsubscribe := s.baseURL + paths.Unsubscribe(r.digest.Token)

	var body strings.Builder
	fmt.Fprintf(&body, "Your %s digest of “%s” for %s (%s).\n\n", covered.frequency, r.workspace.Name, span, r.zone())
	fmt.Fprintf(&body, "%s, %s\n", text.Count(report.Clicks, "click"), change(report.Clicks, before.Clicks, earlier))
	fmt.Fprintf(&body, "%s, %s\n", text.Count(report.Visitors, "visitor"), change(report.Visitors, before.Visitors, earlier))
	if report.Conversions+before.Conversions > 0 {
		fmt.Fprintf(&body, "%s, %s\n", text.Count(report.Conversions, "conversion"), change(report.Conversions, before.Conversions, earlier))
	}
	if len(report.Revenue)+len(before.Revenue) > 0 {
		fmt.Fprintf(&body, "Revenue: %s, against %s %s\n",
			cmp.Or(report.Revenue.String(), "none"), cmp.Or(before.Revenue.String(), "none"), earlier)
	}
	named := func(row analytics.Row) string { return text.Flatten(row.Name) }
	campaigns := report.Facets[analytics.UTMCampaign]
	body.WriteString("\n" + ranking("Top links", report.Links, func(row analytics.Row) string { return row.Link.Name() }))
	if slices.ContainsFunc(campaigns, func(row analytics.Row) bool { return !row.Remainder() && row.Name != analytics.None }) {
		body.WriteString(ranking("Top campaigns", campaigns, named))
	}
	body.WriteString(ranking("Top referrers", report.Breakdowns[clicks.Referrer], named))
	body.WriteString(ranking("Top countries", report.Breakdowns[clicks.Country], func(row analytics.Row) string {
		return analytics.CountryName(row.Name)
	}))
	fmt.Fprintf(&body, "%s\n\nYou asked for this digest. To stop it, open\n%s\n", button.URL, unsubscribe)
	return notices.Email{
		To: r.user.Email, Subject: fmt.Sprintf("%s in “%s”, %s", text.Count(report.Clicks, "click"), r.workspace.Name, span),
		Body: body.String(), Button: button, Unsubscribe: unsubscribe,
	}
}

func change(now, before int64, earlier string) string {
	switch {
	case now == before:
		return "the same as " + earlier
	case before == 0:
		return "up from none " + earlier
	}
	direction, percent := "up", 100*math.Abs(float64(now-before))/float64(before)
	if now < before {
		direction = "down"
	}
	if percent >= 1 {
		direction += " " + humanize.Comma(int64(math.Round(percent))) + "%"
	}
	return fmt.Sprintf("%s from %s %s", direction, humanize.Comma(before), earlier)
}

// ranking is a paragraph that adds up to the period's clicks, or nothing if it would name nothing.
func ranking(title string, rows []analytics.Row, label func(analytics.Row) string) string {
	var lines []string
	var rest int64
	for _, row := range rows {
		if row.Remainder() || len(lines) == topRows {
			rest += row.Clicks
		} else {
			lines = append(lines, fmt.Sprintf("%d. %s: %s", len(lines)+1, label(row), text.Count(row.Clicks, "click")))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if rest > 0 {
		lines = append(lines, "The rest: "+text.Count(rest, "click"))
	}
	return title + "\n" + strings.Join(lines, "\n") + "\n\n"
}
