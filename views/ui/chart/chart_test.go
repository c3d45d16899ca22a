package chart

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestChartAxisClearsThePeakInRoundSteps(t *testing.T) {
	t.Parallel()
	for peak, want := range map[int64]int64{0: 4, 4: 4, 5: 8, 21: 40, 1_201: 2_000, 5_000_000: 8_000_000} {
		require.Equal(t, want, View{Points: []Point{{Value: peak}}}.ceiling(), peak)
	}
}
