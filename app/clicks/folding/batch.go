package folding

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strconv"
	"time"

	"terse/app/admin/dailycounts"
	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/models"
)

const (
	// rowsAtOnce bounds the rows that a fold holds decoded.
	rowsAtOnce = 1000
	// lockStripes bounds the locks that one fold can need.
	lockStripes = 64
	// fullBatch bounds the memory of one fold, and how long it holds SQLite's writer. It counts visits, and a link as linkCost of them.
	fullBatch, linkCost = 350_000, 6
)

// visit is a record with its address and user agent already gone.
type visit struct {
	linkID int64
	// at is in milliseconds from the Unix epoch.
	at int64
	// profile is nil for a bot.
	profile *clicks.Profile
	// mark is the same for one visitor's clicks on a link in a UTC day. One that is negative is not stored.
	mark           int64
	visitor, nonce int32
	// place is its visitor's in the register.
	place int32
}

func (v *visit) day() int64 { return v.at / clicks.MillisPerDay }

// quarter counts from the start of the day.
func (v *visit) quarter() int64 { return v.at % clicks.MillisPerDay / clicks.MillisPerQuarter }

type linkDay struct{ linkID, day int64 }

// Batch gathers visits to store together. The slow work happens in Add, outside the transaction.
type Batch struct {
	folder *Folder
	visits []visit
	// perLink counts the visits.
	perLink  map[int64]int
	profiles map[clicks.Profile]*clicks.Profile
	markers  map[int64]*marker
	// sampled counts the made-up visitors.
	sampled map[linkDay]int64
}

// NewBatch returns an empty batch.
func (f *Folder) NewBatch() *Batch {
	return &Batch{
		folder: f, perLink: map[int64]int{}, profiles: map[clicks.Profile]*clicks.Profile{}, markers: map[int64]*marker{},
		sampled: map[linkDay]int64{},
	}
}

func (b *Batch) add(v visit) {
	b.visits = append(b.visits, v)
	b.perLink[v.linkID]++
}

func (b *Batch) full() bool { return len(b.visits)+linkCost*len(b.perLink) >= fullBatch }

// Add takes in one visit.
func (b *Batch) Add(ctx context.Context, record *clicks.Record) (err error) {
	profile, bot := b.folder.classifier.Describe(record)
	added := visit{linkID: record.LinkID, at: record.At.UnixMilli()}
	if !bot {
		day := added.day()
		if b.markers[day] == nil {
			if b.markers[day], err = newMarker(ctx, b.folder.db, day); err != nil {
				return err
			}
		}
		added.mark, added.profile, added.nonce = b.markers[day].mark(record), b.intern(profile), record.Nonce
	}
	b.add(added)
	return nil
}

// AddSample takes in a made-up visit, by a new visitor or by one of the batch's earlier ones. A nil profile is a bot's.
func (b *Batch) AddSample(linkID int64, at time.Time, profile *clicks.Profile, first bool) {
	added := visit{linkID: linkID, at: at.UnixMilli()}
	if profile != nil {
		key := linkDay{linkID, added.day()}
		visitor := b.sampled[key]
		if first || visitor == 0 {
			b.sampled[key]++
		} else {
			visitor = added.at % visitor
		}
		added.profile, added.mark = b.intern(*profile), unstoredMark(linkID, uint32(visitor))
	}
	b.add(added)
}

func unstoredMark(linkID int64, visitor uint32) int64 { return -(linkID<<32 | int64(visitor)) }

// intern returns one copy of each profile, of which a batch has far fewer than visits.
func (b *Batch) intern(profile clicks.Profile) *clicks.Profile {
	known := b.profiles[profile]
	if known == nil {
		known = new(profile)
		b.profiles[profile] = known
	}
	return known
}

// Store adds the batch to the stored figures. Visits to links that have since been deleted are dropped.
func (b *Batch) Store(tx *models.Tx) error {
	linkIDs, visits := b.byLinkAndTime()
	workspaces, err := lockLinks(tx, linkIDs)
	if err != nil {
		return err
	}
	if len(workspaces) < len(linkIDs) {
		visits = slices.DeleteFunc(visits, func(v visit) bool { return workspaces[v.linkID] == 0 })
	}
	for day, visits := range groupBy(visits, (*visit).day) {
		dailycounts.Add(tx, dailycounts.Redirects, day, workspaces[visits[0].linkID], len(visits))
		if err := b.folder.storeDay(tx, day, visits, workspaces); err != nil {
			return err
		}
	}
	if err := describeConversions(tx, visits); err != nil {
		return err
	}
	return queueClicks(tx, visits, workspaces)
}

func (f *Folder) storeDay(tx *models.Tx, day int64, visits []visit, workspaces map[int64]int64) error {
	if err := f.addToSums(tx, day, visits, workspaces); err != nil {
		return err
	}
	return f.insertBlocks(tx, visits, workspaces)
}

// byLinkAndTime empties the batch. It sorts by counting. A journal is nearly in order of time already, so little is left to compare.
func (b *Batch) byLinkAndTime() (linkIDs []int64, sorted []visit) {
	visits, counts := b.visits, b.perLink
	linkIDs, sorted = slices.Sorted(maps.Keys(counts)), make([]visit, len(visits))
	next, start := counts, 0
	for _, id := range linkIDs {
		next[id], start = start, start+counts[id]
	}
	for i := range visits {
		place := next[visits[i].linkID]
		sorted[place], next[visits[i].linkID] = visits[i], place+1
	}
	for link := range runs(sorted, linkOf) {
		slices.SortFunc(link, func(a, b visit) int { return cmp.Compare(a.at, b.at) })
	}
	b.visits, b.perLink = nil, map[int64]int{} // They would double what the fold holds.
	return linkIDs, sorted
}

func linkOf(v *visit) int64 { return v.linkID }

// byWorkspace takes visits in order of link, and keeps that order.
func byWorkspace(visits []visit, workspaces map[int64]int64) map[int64][]visit {
	var linkID, workspaceID int64
	return groupBy(visits, func(v *visit) int64 {
		if v.linkID != linkID {
			linkID, workspaceID = v.linkID, workspaces[v.linkID]
		}
		return workspaceID
	})
}

// lockLinks locks the figures of the visited links, and returns the workspace of each that still exists.
func lockLinks(tx *models.Tx, ids []int64) (map[int64]int64, error) {
	workspaces, err := workspacesOf(tx, ids)
	if err != nil || !tx.Postgres() {
		return workspaces, err
	}
	if err := lockWorkspaces(tx, slices.Collect(maps.Values(workspaces))...); err != nil {
		return nil, err
	}
	return workspacesOf(tx, ids) // A delete may have held the lock.
}

func workspacesOf(tx *models.Tx, linkIDs []int64) (map[int64]int64, error) {
	workspaces := make(map[int64]int64, len(linkIDs))
	var id, workspaceID int64
	err := models.EachRow(linkquery.Among(tx.DB, linkIDs).Select("l.id, l.workspace_id"), func() error {
		workspaces[id] = workspaceID
		return nil
	}, &id, &workspaceID)
	return workspaces, err
}

// lockWorkspaces makes reading, adding to and writing back their rollups safe from other nodes.
func lockWorkspaces(tx *models.Tx, ids ...int64) error {
	stripes := map[string]bool{}
	for _, id := range ids {
		stripes[strconv.FormatInt(id%lockStripes, 10)] = true
	}
	return tx.Lock(models.LockStatistics, slices.Collect(maps.Keys(stripes))...)
}

// groupBy keeps the order within each group, and copies nothing if there is only one.
func groupBy(visits []visit, key func(*visit) int64) map[int64][]visit {
	groups := map[int64][]visit{}
	for run := range runs(visits, key) {
		if k := key(&run[0]); groups[k] == nil {
			groups[k] = slices.Clip(run)
		} else {
			groups[k] = append(groups[k], run...)
		}
	}
	return groups
}

// runs yields each stretch of items that have the same key.
func runs[T any](items []T, key func(*T) int64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(items) > 0 {
			end, first := 1, key(&items[0])
			for end < len(items) && key(&items[end]) == first {
				end++
			}
			if !yield(items[:end]) {
				return
			}
			items = items[end:]
		}
	}
}
