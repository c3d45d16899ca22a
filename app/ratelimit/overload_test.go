package ratelimit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func room(lane *Lane) (admitted int) {
	for workspace := int64(1); lane.Enter(workspace) == nil; workspace++ {
		admitted++
		defer lane.Leave(workspace)
	}
	return admitted
}

func TestLanesNarrowOnlyWhileVisitsAreWaiting(t *testing.T) {
	shedder := NewLoadShedder()
	for _, state := range []struct {
		late             time.Duration
		visits           float64
		creates, reports int
	}{
		{0, 20_000, 512, 32},
		{20 * time.Millisecond, 20_000, 8, 1},
		{20 * time.Millisecond, 10, 512, 32},
	} {
		for range 100 {
			shedder.observe(state.late, state.visits)
		}
		require.Equal(t, []int{state.creates, state.reports}, []int{room(shedder.Creates), room(shedder.Reports)}, "%+v", state)
	}
	require.EqualValues(t, 3, shedder.Creates.Shed())
}

func TestABusyWorkspaceLeavesRoomInALane(t *testing.T) {
	lane := NewLane(32)
	for workspace, want := range []int{16, 8, 4} {
		admitted := 0
		for lane.Enter(int64(-workspace)) == nil {
			admitted++
		}
		require.Equal(t, want, admitted)
		require.Equal(t, want, room(lane))
	}
}
