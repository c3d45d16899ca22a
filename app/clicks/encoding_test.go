package clicks_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
)

var (
	phone  = clicks.Profile{"DE", "example.com", "Mobile", "Safari", "iOS"}
	laptop = clicks.Profile{"DE", "Direct", "Desktop", "Firefox", "Linux"}
)

func detailOf(linkID int64, profile clicks.Profile, count int) (detail clicks.Detail) {
	for second := range count {
		detail.Add(linkID, &profile, 1)
		detail.Remember(clicks.Click{LinkID: linkID, At: time.Unix(int64(second), 0).UTC(), Profile: profile})
	}
	return detail
}

func TestEncodingsRoundTrip(t *testing.T) {
	var series clicks.Series
	series.Add(95, clicks.Figures{Clicks: 1 << 40, Visitors: 2})
	series.Add(0, clicks.Figures{Bots: 3})
	decodedSeries, err := clicks.DecodeSeries(series.Encode())
	require.NoError(t, err)
	require.Equal(t, clicks.Series{
		{Quarter: 0, Figures: clicks.Figures{Bots: 3}}, {Quarter: 95, Figures: clicks.Figures{Clicks: 1 << 40, Visitors: 2}},
	}, decodedSeries)

	cells := []clicks.Cell{{Profile: phone, Clicks: 300, Visitors: 7}, {Profile: laptop, Clicks: 1}}
	decodedCells, err := clicks.DecodeCells(nil, clicks.EncodeCells(cells))
	require.NoError(t, err)
	require.Equal(t, cells, decodedCells)

	detail := detailOf(7, phone, 25)
	var decodedDetail clicks.Detail
	require.NoError(t, decodedDetail.AddEncoded(detail.Encode()))
	require.Equal(t, detail, decodedDetail)
	require.Len(t, detail.Latest, clicks.LatestKept)
	require.EqualValues(t, 24, detail.Latest[0].At.Unix())
}

func TestSubtractingALinkLeavesNoTraceOfIt(t *testing.T) {
	kept, deleted := detailOf(1, phone, 3), detailOf(2, laptop, 4)
	var both clicks.Detail
	require.NoError(t, both.AddEncoded(kept.Encode()))
	require.NoError(t, both.AddEncoded(deleted.Encode()))
	both.Subtract(deleted)
	require.Equal(t, kept, both)
}

func TestAnotherVersionIsRefused(t *testing.T) {
	_, err := clicks.DecodeSeries([]byte{2, 0, 1, 1, 0})
	require.ErrorContains(t, err, "newer Terse")
}

func FuzzDecoders(f *testing.F) {
	detail := detailOf(1, phone, 2)
	for _, data := range [][]byte{detail.Encode(), clicks.EncodeCells([]clicks.Cell{{Profile: phone, Clicks: 1}})} {
		for cut := range data {
			f.Add(data[:cut])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = clicks.DecodeSeries(data)
		_ = new(clicks.Detail).AddEncoded(data)
		if cells, err := clicks.DecodeCells(nil, data); err == nil {
			again, err := clicks.DecodeCells(nil, clicks.EncodeCells(cells))
			require.NoError(t, err)
			require.Equal(t, cells, again)
		}
	})
}
