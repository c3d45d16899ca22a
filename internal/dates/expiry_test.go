package dates_test

import (
	"cmp"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"terse/internal/dates"
	"terse/internal/fault"
)

func parse(t *testing.T, text, zoneName, order string) (dates.Expiry, error) {
	t.Helper()
	zone, err := time.LoadLocation(cmp.Or(zoneName, "UTC"))
	require.NoError(t, err)
	return dates.ParseExpiry(text, zone, order)
}

func TestTimes(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ text, zone, want string }{
		{"2031-03-01T12:00:00+05:30", "", "2031-03-01T06:30:00Z"},
		{"2031-03-01T12:00:00+05:30", "America/Chicago", "2031-03-01T06:30:00Z"},
		{" 2031-03-01t12:00:00z\n", "Asia/Tokyo", "2031-03-01T12:00:00Z"},
		{"2031-03-01 12:00:00.999-08:00", "", "2031-03-01T20:00:00Z"},
		{"2031-03-01T12:00", "America/Chicago", "2031-03-01T18:00:00Z"},
		{"2031-07-01T12:00:30", "America/Chicago", "2031-07-01T17:00:30Z"},
	} {
		got, err := parse(t, row.text, row.zone, "")
		require.NoError(t, err, row.text)
		require.Equal(t, row.want, got.At.Format(time.RFC3339Nano), row.text)
		require.False(t, got.WholeDay, row.text)
	}
}

func TestSpellingsOfOneDay(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"2028-09-25", "2028/9/25", "2028.09.25", "25/9/2028", "25.09.2028", "25. 9. 2028.", "25-09-2028", "9/25/2028",
		"09-25-2028", "25 September 2028", "25th sept 2028", "25-SEP-2028", "September 25, 2028", "Sep. 25th, 2028",
		"2028 Sep 25", "25\u00a0Sep\u00a02028",
	} {
		// An order settles only what is ambiguous.
		for _, order := range []string{"", "dmy", "mdy"} {
			got, err := parse(t, text, "", order)
			require.NoError(t, err, text)
			require.Equal(t, dates.Expiry{At: time.Date(2028, 9, 25, 23, 59, 59, 0, time.UTC), WholeDay: true}, got, text)
		}
	}
}

func TestEndOfDay(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, text, zone, order, want string }{
		{"day first", "1/10/2028", "", "dmy", "2028-10-01T23:59:59Z"},
		{"month first", "1/10/2028", "", "mdy", "2028-01-10T23:59:59Z"},
		{"both readings agree", "5/5/2028", "", "", "2028-05-05T23:59:59Z"},
		{"leap day", "29/2/2028", "", "", "2028-02-29T23:59:59Z"},
		{"east", "2028-10-25", "Asia/Kolkata", "", "2028-10-25T18:29:59Z"},
		{"a day of 23 hours", "2028-03-12", "America/Chicago", "", "2028-03-13T04:59:59Z"},
		{"the last hour comes twice", "2025-04-05", "America/Santiago", "", "2025-04-06T03:59:59Z"},
		{"the next midnight is skipped", "2025-09-06", "America/Santiago", "", "2025-09-07T03:59:59Z"},
		{"the last hour is skipped", "2025-03-29", "America/Nuuk", "", "2025-03-30T00:59:59Z"},
	} {
		got, err := parse(t, row.text, row.zone, row.order)
		require.NoError(t, err, row.name)
		require.Equal(t, row.want, got.At.Format(time.RFC3339), row.name)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ text, zone, says string }{
		{"1/10/2028", "", "1 October 2028 or 10 January 2028"},
		{"01.10.2028", "", "2028-10-01 or 2028-01-10"},
		{"29/2/2027", "", "no such date"},
		{"2028-13-01", "", "no such date"},
		{"31 April 2028", "", "no such date"},
		{"2028-02-30T10:00:00Z", "", "no such date"},
		{"2028-10-25T24:00", "", "no such date"},
		{"2028-03-12T02:30", "America/Chicago", "skip"},
		{"25/10/28", "", "four digits"},
		{"Oct 25, 28", "", "four digits"},
		{"9999-12-31", "America/Chicago", "1000 to 9999"},
		{"0001-01-01T00:00:00Z", "", "1000 to 9999"},
		{"2028-10-25T10:00:00+24:00", "", "not a date"},
		{"-2028-10-25", "", "not a date"},
		{"1856131200", "", "not a date"},
		{"tomorrow", "", "not a date"},
		{"", "", "not a date"},
		{strings.Repeat("9", 60_000), "", "not a date"},
	} {
		_, err := parse(t, row.text, row.zone, "")
		require.True(t, fault.Is(err, fault.Invalid), row.text)
		require.ErrorContains(t, err, row.says, row.text)
		require.Less(t, len(err.Error()), 200)
	}
}

func FuzzAnAcceptedDateCanBeWrittenAndReadAgain(f *testing.F) {
	for _, seed := range []string{
		"2028-10-25", "25/10/2028", "1st Sept 2028", "2028-03-26T02:30", "9999-12-31T23:59:59-01:00", "1000-01-01", "2028-09-03", "\xff",
	} {
		f.Add(seed)
	}
	zone, err := time.LoadLocation("America/Santiago") // Its clocks move at midnight.
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		expiry, err := dates.ParseExpiry(text, zone, "")
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid))
			return
		}
		again, err := dates.ParseExpiry(expiry.At.Format(time.RFC3339), time.UTC, "")
		require.NoError(t, err)
		require.True(t, expiry.At.Equal(again.At))
		start, err := dates.ParseStart(text, zone, "")
		require.NoError(t, err)
		require.Equal(t, expiry.At.In(zone).Format(time.DateOnly), start.In(zone).Format(time.DateOnly))
		require.Equal(t, expiry.WholeDay, start.Before(expiry.At))
	})
}
