package folding

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/models"
)

const (
	// rowsPerStatement keeps statements small: SQLite's driver binds n parameters in n² steps.
	rowsPerStatement = 100
	// lockStripes bounds the locks that one fold can need.
	lockStripes = 64
)

// visit is a record with its address and user agent already gone.
type visit struct {
	linkID  int64
	at      time.Time
	profile *clicks.Profile
	bot     bool
	mark    int64
	// first is set on a visitor's first click on the link that UTC day.
	first bool
}

// Batch gathers visits to store together. The slow work happens in Add, outside the transaction.
type Batch struct {
	folder   *Folder
	visits   []visit
	profiles map[clicks.Profile]*clicks.Profile
	markers  map[int64]*marker
}

// NewBatch returns an empty batch.
func (f *Folder) NewBatch() *Batch {
	return &Batch{folder: f, profiles: map[clicks.Profile]*clicks.Profile{}, markers: map[int64]*marker{}}
}

// Add takes in one visit.
func (b *Batch) Add(ctx context.Context, record *clicks.Record) (err error) {
	profile, bot := b.folder.classifier.Describe(record)
	added := visit{linkID: record.LinkID, at: record.At, bot: bot}
	if !bot {
		day := clicks.DayOf(record.At)
		if b.markers[day] == nil {
			if b.markers[day], err = newMarker(ctx, b.folder.db, day); err != nil {
				return err
			}
		}
		added.mark, added.profile = b.markers[day].mark(record), b.intern(profile)
	}
	b.visits = append(b.visits, added)
	return nil
}

// AddSample takes in a made-up visit, which has no visitor to recognise. A nil profile is a bot's.
func (b *Batch) AddSample(linkID int64, at time.Time, profile *clicks.Profile, first bool) {
	added := visit{linkID: linkID, at: at, bot: profile == nil, first: first}
	if profile != nil {
		added.profile = b.intern(*profile)
	}
	b.visits = append(b.visits, added)
}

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
	workspaces, err := lockLinks(tx, b.visits)
	if err != nil {
		return err
	}
	visits := slices.DeleteFunc(b.visits, func(v visit) bool { return workspaces[v.linkID] == 0 })
	if err := flagFirstClicks(tx, visits); err != nil {
		return err
	}
	for day, visits := range groupBy(visits, func(v *visit) int64 { return clicks.DayOf(v.at) }) {
		if err := b.folder.storeDay(tx, day, visits, workspaces); err != nil {
			return err
		}
	}
	return queueClicks(tx, visits, workspaces)
}

// lockLinks locks the figures of the visited links, and returns the workspace of each that still exists.
func lockLinks(tx *models.Tx, visits []visit) (map[int64]int64, error) {
	visited := map[int64]bool{}
	for i := range visits {
		visited[visits[i].linkID] = true
	}
	ids := slices.Sorted(maps.Keys(visited))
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
	for ids := range slices.Chunk(linkIDs, rowsPerStatement) {
		var links []struct{ ID, WorkspaceID int64 }
		if err := linkquery.ByIDs(tx.DB, ids).Select("id", "workspace_id").Find(&links).Error; err != nil {
			return nil, err
		}
		for _, link := range links {
			workspaces[link.ID] = link.WorkspaceID
		}
	}
	return workspaces, nil
}

// lockWorkspaces makes reading, adding to and writing back their rollups safe from other nodes.
func lockWorkspaces(tx *models.Tx, ids ...int64) error {
	stripes := map[string]bool{}
	for _, id := range ids {
		stripes[strconv.FormatInt(id%lockStripes, 10)] = true
	}
	return tx.Lock(models.LockStatistics, slices.Collect(maps.Keys(stripes))...)
}

func groupBy(visits []visit, key func(*visit) int64) map[int64][]visit {
	groups := map[int64][]visit{}
	for i := range visits {
		k := key(&visits[i])
		groups[k] = append(groups[k], visits[i])
	}
	return groups
}
