package columnar

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/models"
)

var noon = time.Date(2031, 6, 2, 12, 0, 0, 0, time.UTC)

func TestBlocksOfAnySizeRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var encoder Encoder
	var block Block
	for _, count := range []int{1, MaxRows, compressedFrom - 1, rowsPerWrite, 3, 5000} {
		made := make([]*clicks.Click, count)
		for i := range made {
			made[i] = &clicks.Click{
				LinkID: 1 + random.Int64N(1<<40), At: noon.Add(time.Duration(random.IntN(1e7)) * time.Millisecond), Visitor: random.Int32(),
				Nonce: random.Int32(), Weight: clicks.Figures{Clicks: random.Int64N(3), Visitors: random.Int64N(2), Bots: random.Int64N(9)},
			}
			for dimension := range made[i].Profile {
				made[i].Profile[dimension] = []string{"", fmt.Sprint("é", dimension, random.IntN(50))}[random.IntN(2)]
			}
		}
		stored, err := encoder.Encode(7, count, slices.Values(made))
		require.NoError(t, err)
		require.NoError(t, block.Decode(&stored, Everything()))
		require.Equal(t, count, block.Len())
		require.False(t, block.FromNewer)
		for row, click := range made {
			if block.Click(row) != *click {
				require.Equal(t, *click, block.Click(row))
			}
		}
		require.Equal(t,
			[]int64{slices.Min(block.Times), slices.Max(block.Times), slices.Min(block.Links.Values), slices.Max(block.Links.Values)},
			[]int64{stored.FirstAt, stored.LastAt, stored.FirstLink, stored.LastLink})
	}
}

func TestColumnsAreFoundByName(t *testing.T) {
	type otherVersion struct {
		Language string `parquet:"language,dict"`
		City     string `parquet:"city,dict"`
		Clicks   int64  `parquet:"clicks,dict"`
		Link     int64  `parquet:"link,dict"`
		Time     int64  `parquet:"time,timestamp(millisecond),delta"`
	}
	var content bytes.Buffer
	require.NoError(t, parquet.Write(&content, []otherVersion{{"de", "Munich", 1, 9, noon.UnixMilli()}}))
	var block Block
	stored := models.ClickBlock{RowCount: 1, Content: content.Bytes(), Checksum: checksum(content.Bytes())}
	require.NoError(t, block.Decode(&stored, Everything()))
	require.Equal(t, clicks.Click{LinkID: 9, At: noon, Profile: clicks.Profile{clicks.City: "Munich"}, Weight: clicks.Figures{Clicks: 1}},
		block.Click(0))
	require.True(t, block.FromNewer)
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	stored, err := new(Encoder).Encode(7, 1, slices.Values([]*clicks.Click{{LinkID: 1, At: noon}}))
	require.NoError(t, err)
	stored.ID = 3
	for i := range stored.Content {
		stored.Content[i] ^= 0x10
		require.Equal(t, clicks.Unreadable{WorkspaceID: 7, Day: clicks.DayOf(noon), BlockID: 3}, new(Block).Decode(&stored, Everything()))
		stored.Content[i] ^= 0x10
	}
}
