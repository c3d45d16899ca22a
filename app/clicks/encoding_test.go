package rollup_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/rollup"
)

var (
	phone  = rollup.Profile{"DE", "example.com", "Mobile", "Safari", "iOS"}
	laptop = rollup.Profile{"DE", "Direct", "Desktop", "Firefox", "Linux"}
)

func detailOf(linkID int64, profile rollup.Profile, clicks int) (detail rollup.Detail) {
	for second := range clicks {
		detail.Add(linkID, &profile, 1)
		detail.Remember(rollup.Click{LinkID: linkID, At: time.Unix(int64(second), 0).UTC(), Profile: profile})
	}
	return detail
}

func TestEncodingsRoundTrip(t *testing.T) {
	var series rollup.Series
	series.Add(95, rollup.Figures{Clicks: 1 << 40, Visitors: 2})
	series.Add(0, rollup.Figures{Bots: 3})
	decodedSeries, err := rollup.DecodeSeries(series.Encode())
	require.NoError(t, err)
	require.Equal(t, rollup.Series{{Quarter: 0, Figures: rollup.Figures{Bots: 3}}, {Quarter: 95, Figures: rollup.Figures{Clicks: 1 << 40, Visitors: 2}}}, decodedSeries)

	cells := []rollup.Cell{{Profile: phone, Clicks: 300, Visitors: 7}, {Profile: laptop, Clicks: 1}}
	decodedCells, err := rollup.DecodeCells(nil, rollup.EncodeCells(cells))
	require.NoError(t, err)
	require.Equal(t, cells, decodedCells)

	detail := detailOf(7, phone, 25)
	var decodedDetail rollup.Detail
	require.NoError(t, decodedDetail.AddEncoded(detail.Encode()))
	require.Equal(t, detail, decodedDetail)
	require.Len(t, detail.Latest, rollup.LatestKept)
	require.EqualValues(t, 24, detail.Latest[0].At.Unix())
}

func TestSubtractingALinkLeavesNoTraceOfIt(t *testing.T) {
	kept, deleted := detailOf(1, phone, 3), detailOf(2, laptop, 4)
	var both rollup.Detail
	require.NoError(t, both.AddEncoded(kept.Encode()))
	require.NoError(t, both.AddEncoded(deleted.Encode()))
	both.Subtract(deleted)
	require.Equal(t, kept, both)
}

func TestAnotherVersionIsRefused(t *testing.T) {
	_, err := rollup.DecodeSeries([]byte{2, 0, 1, 1, 0})
	require.ErrorContains(t, err, "newer Terse")
}

func FuzzDecoders(f *testing.F) {
	detail := detailOf(1, phone, 2)
	for _, data := range [][]byte{detail.Encode(), rollup.EncodeCells([]rollup.Cell{{Profile: phone, Clicks: 1}})} {
		for cut := range data {
			f.Add(data[:cut])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = rollup.DecodeSeries(data)
		_ = new(rollup.Detail).AddEncoded(data)
		if cells, err := rollup.DecodeCells(nil, data); err == nil {
			again, err := rollup.DecodeCells(nil, rollup.EncodeCells(cells))
			require.NoError(t, err)
			require.Equal(t, cells, again)
		}
	})
}
