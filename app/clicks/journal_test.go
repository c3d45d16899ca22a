package clicks_test

import (
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
)

func record(linkID int64) clicks.Record {
	return clicks.Record{
		LinkID: linkID, At: time.UnixMilli(1_900_000_000_123).UTC(), Address: netip.MustParseAddr("203.0.113.9"),
		UserAgent: strings.Repeat("agent ", 60), Referrer: "https://example.com/é", Country: "DE",
	}
}

func encode(records ...clicks.Record) (data []byte) {
	for _, r := range records {
		data = r.AppendTo(data)
	}
	return data
}

func TestATornRecordCostsOnlyItself(t *testing.T) {
	torn := encode(record(2))
	for cut := range torn {
		data := slices.Concat(encode(record(1)), torn[:cut], encode(record(3)), torn[:cut])
		require.Equal(t, []clicks.Record{record(1), record(3)}, slices.Collect(clicks.Records(data)), "cut at %d", cut)
	}
}

func TestAFlippedBitCostsOnlyItsRecord(t *testing.T) {
	for at := range len(encode(record(1))) {
		data := encode(record(1), record(2))
		data[at] ^= 0x10
		require.Equal(t, []clicks.Record{record(2)}, slices.Collect(clicks.Records(data)), "flipped at %d", at)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(encode(record(1), record(2))[5:])
	f.Add(make([]byte, 100))
	f.Fuzz(func(t *testing.T, data []byte) {
		found := slices.Collect(clicks.Records(data))
		require.Len(t, slices.Collect(clicks.Records(encode(found...))), len(found))
	})
}

func TestARunningJournalIsNotAbandoned(t *testing.T) {
	root := t.TempDir()
	journal, err := clicks.OpenJournal(root, 1<<20)
	require.NoError(t, err)
	journal.Append(new(record(1)))
	abandoned, err := clicks.Abandoned(root)
	require.NoError(t, err)
	require.Empty(t, abandoned)

	require.NoError(t, journal.Close())
	require.NoError(t, journal.Release())
	abandoned, err = clicks.Abandoned(root)
	require.NoError(t, err)
	require.Len(t, abandoned, 1)
	require.Equal(t, journal.ID, abandoned[0].ID)
	require.NoError(t, abandoned[0].Discard())
}

func TestAFullJournalCountsWhatItLosesAndRecovers(t *testing.T) {
	journal, err := clicks.OpenJournal(t.TempDir(), int64(len(encode(record(1), record(2)))))
	require.NoError(t, err)
	for id := range int64(5) {
		journal.Append(new(record(id)))
	}
	require.EqualValues(t, 3, journal.Lost())

	require.NoError(t, journal.Seal())
	segments, err := journal.Segments()
	require.NoError(t, err)
	require.NoError(t, journal.Remove(segments[0]))
	journal.Append(new(record(6)))
	require.EqualValues(t, 3, journal.Lost())
	require.NoError(t, journal.Close())
	require.NoError(t, journal.Discard())
}

func TestConcurrentVisitsAreEachWrittenOnceBeforeTheyReturn(t *testing.T) {
	const visitors, visitsEach = 32, 50
	journal, err := clicks.OpenJournal(t.TempDir(), 1<<30)
	require.NoError(t, err)
	size := int64(len(encode(record(1))))
	var returned, early atomic.Int64
	var visiting sync.WaitGroup
	for visitor := range int64(visitors) {
		visiting.Go(func() {
			for turn := range int64(visitsEach) {
				if journal.Append(new(record(visitor*visitsEach + turn))); returned.Add(1)*size > journal.Bytes() {
					early.Add(1)
				}
			}
		})
	}
	for returned.Load() < visitors*visitsEach {
		require.NoError(t, journal.Seal())
	}
	visiting.Wait()
	require.Zero(t, early.Load())

	require.NoError(t, journal.Close())
	segments, err := journal.Segments()
	require.NoError(t, err)
	written := map[int64]bool{}
	for _, segment := range segments {
		data, err := journal.Read(segment)
		require.NoError(t, err)
		for visit := range clicks.Records(data) {
			written[visit.LinkID] = true
		}
	}
	require.Len(t, written, visitors*visitsEach)
	require.Equal(t, visitors*visitsEach*size, journal.Bytes())

	for range visitors { // A write that fails loses all who shared it.
		visiting.Go(func() { journal.Append(new(record(1))) })
	}
	visiting.Wait()
	require.EqualValues(t, visitors, journal.Lost())
	require.NoError(t, journal.Discard())
}
