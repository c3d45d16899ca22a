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
	detail.Add(linkID, &profile, int64(count))
	return detail
}

func TestEncodingsRoundTrip(t *testing.T) {
	var series clicks.Series
	series.Add(clicks.Slot{Quarter: 95, Figures: clicks.Figures{Clicks: 1 << 40, Visitors: 2}, Leavers: 1})
	series.Add(clicks.Slot{Figures: clicks.Figures{Bots: 3}})
	decodedSeries, err := clicks.DecodeSeries(series.Encode())
	require.NoError(t, err)
	require.Equal(t, clicks.Series{
		{Quarter: 0, Figures: clicks.Figures{Bots: 3}}, {Quarter: 95, Figures: clicks.Figures{Clicks: 1 << 40, Visitors: 2}, Leavers: 1},
	}, decodedSeries)

	detail := detailOf(7, phone, 25)
	var decodedDetail clicks.Detail
	require.NoError(t, decodedDetail.AddEncoded(detail.Encode()))
	require.Equal(t, detail, decodedDetail)
}

// releasedQuarter has two dimensions, the names DE and t.co, and one profile with 5 clicks by 2 visitors.
var releasedQuarter = []byte("\x01\x02\x02\x02DE\x04t.co\x00\x01\x05\x02")

func TestTheReleasedEncodingsAreRead(t *testing.T) {
	series, err := clicks.DecodeSeries([]byte{1, 4, 9, 3, 1})
	require.NoError(t, err)
	require.Equal(t, clicks.Series{{Quarter: 4, Figures: clicks.Figures{Clicks: 9, Visitors: 3, Bots: 1}, Leavers: 3}}, series)

	moved, err := clicks.DecodeQuarter(7, 2, releasedQuarter)
	require.NoError(t, err)
	require.Equal(t, []clicks.Click{
		{LinkID: 7, At: time.Unix(1800, 0).UTC(), Profile: clicks.Profile{"DE", "t.co"}, Weight: clicks.Figures{Clicks: 5, Visitors: 2}},
	}, moved)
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
	_, err := clicks.DecodeSeries([]byte{3, 0, 1, 1, 0, 1})
	require.ErrorContains(t, err, "newer Terse")
}

func FuzzDecoders(f *testing.F) {
	detail := detailOf(1, phone, 2)
	for _, data := range [][]byte{detail.Encode(), releasedQuarter} {
		for cut := range data {
			f.Add(data[:cut])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = clicks.DecodeQuarter(1, 1, data)
		_ = new(clicks.Detail).AddEncoded(data)
		if series, err := clicks.DecodeSeries(data); err == nil {
			again, err := clicks.DecodeSeries(series.Encode())
			require.NoError(t, err)
			require.Equal(t, series, again)
		}
	})
}
