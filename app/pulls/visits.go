package pulls

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/shlink"
	"terse/app/visitor"
	"terse/models"
)

const (
	// gatheredAtOnce is large because a link's visits lie on many days, and each day's sums are rewritten once for all that is gathered.
	gatheredAtOnce = 60_000
	gatheringTime  = 10 * time.Second
	// storedAtOnce and daysAtOnce keep each transaction short.
	storedAtOnce, daysAtOnce = 2000, 32
	// ordinalBits is the part of a mark that numbers the visits within its second, since Shlink's have no id.
	ordinalBits = 20
)

// brought is how many of a link's visits earlier steps have stored, and the mark of the latest.
type brought struct{ LinkID, Visits, Latest int64 }

func (r *run) broughtFor(ctx context.Context, page []*listed) (map[int64]brought, error) {
	var rows []brought
	db := r.db.Read(ctx)
	err := db.Model(&models.ImportedVisit{}).Select("link_id, count(*) AS visits, max(mark) AS latest").
		Where("? AND mark > 0", models.Among(db, "link_id", idsOf(page))).Group("link_id").Find(&rows).Error
	byLink := make(map[int64]brought, len(rows))
	for _, row := range rows {
		byLink[row.LinkID] = row
	}
	return byLink, err
}

// gathering holds visits, without their user agents, until there are enough to store.
type gathering struct {
	*run
	classifier *visitor.Classifier
	mutex      sync.Mutex
	history    []folding.Past
	profiles   map[clicks.Profile]*clicks.Profile
	// storedAt lets a slow source's progress show before a batch is full.
	storedAt time.Time
}

// bringVisits takes as many pages of links as give a good batch of visits.
func (r *run) bringVisits(ctx context.Context) (err error) {
	g := &gathering{run: r, classifier: visitor.New(), profiles: map[clicks.Profile]*clicks.Profile{}, storedAt: time.Now()}
	var finished listPage
	var pages, links int64
	unread := map[string]string{}
	for end := time.Now().Add(gatheringTime); !finished.last && len(g.history) < gatheredAtOnce*3/4 && time.Now().Before(end); {
		var page listPage
		if page, err = r.list(ctx, r.pull.PagesDone+pages); err == nil {
			err = g.fetchPage(ctx, page.links)
		}
		if err != nil {
			break
		}
		finished, pages, links = page, pages+1, links+int64(len(page.links))
		for _, link := range page.links {
			if link.unread != "" {
				unread[link.address] = link.unread
			}
		}
	}
	// What was gathered before a pause or a failure is kept, so that a source which allows few requests is got through bit by bit.
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		ctx = context.WithoutCancel(ctx)
	}
	if failure := g.store(ctx); failure != nil || pages == 0 {
		return cmp.Or(failure, err)
	}
	return cmp.Or(r.db.Write(ctx, func(tx *models.Tx) error {
		if err := r.differ(tx, unread, true); err != nil {
			return err
		}
		return r.advance(tx, pages, links, finished, map[string]any{})
	}), err)
}

func (g *gathering) fetchPage(ctx context.Context, page []*listed) error {
	earlier, err := g.broughtFor(ctx, page)
	if err != nil {
		return err
	}
	return g.each(ctx, page, "visits", func(ctx context.Context, i int) error {
		link := page[i]
		if link.known == nil {
			return nil
		}
		had, total := earlier[link.known.LinkID], link.VisitsSummary.Total
		if total == had.Visits || total == 0 {
			return nil
		}
		// What is new is nearly always later than what is here. Only if that does not make up the count is all of it read again.
		if had.Visits > 0 {
			inLatestSecond := had.Latest&(1<<ordinalBits-1) + 1
			since, err := g.fetchFrom(ctx, link, time.Unix(had.Latest>>ordinalBits, 0))
			if err != nil || had.Visits-inLatestSecond+since >= total {
				return err
			}
		}
		_, err := g.fetchFrom(ctx, link, time.Time{})
		return err
	})
}

// read leaves out a visit whose date cannot be right, which the comparison then misses.
func (g *gathering) read(linkID int64, visits []shlink.Visit) []folding.Past {
	history, now := make([]folding.Past, 0, len(visits)), g.db.Now()
	for _, visit := range visits {
		if !folding.Plausible(visit.Date.Time, now) {
			continue
		}
		// Shlink gives no address, so visitors are told apart by browser and place.
		place := visit.VisitLocation
		who := crc32.ChecksumIEEE([]byte(visit.UserAgent + place.CountryCode + place.CityName))
		past := folding.Past{At: time.Unix(visit.Date.Unix(), 0), Visitor: who}
		if past.LinkID = linkID; !visit.PotentialBot {
			record := clicks.Record{Referrer: visit.Referer, Country: place.CountryCode, Region: place.RegionName, City: place.CityName}
			if record.Referrer != "" && !strings.Contains(record.Referrer, "://") {
				record.Referrer = "http://" + record.Referrer
			}
			past.Profile = g.intern(g.classifier.Profile(&record, g.classifier.Agent(visit.UserAgent)))
		}
		history = append(history, past)
	}
	return history
}

func (g *gathering) intern(profile clicks.Profile) *clicks.Profile {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.profiles[profile] == nil {
		g.profiles[profile] = new(profile)
	}
	return g.profiles[profile]
}

// add takes all of a link's visits in some whole seconds. Shlink gives the newest first, so a later visit in the same second
// changes no earlier one's mark.
func (g *gathering) add(ctx context.Context, history []folding.Past) error {
	inSecond := make(map[int64]int64, len(history))
	for i := range slices.Backward(history) {
		second := history[i].At.Unix()
		history[i].Mark = second<<ordinalBits | inSecond[second]
		inSecond[second]++
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.history = append(g.history, history...); len(g.history) < gatheredAtOnce && time.Since(g.storedAt) < gatheringTime {
		return nil
	}
	return g.store(ctx)
}

// store goes from the oldest on, so that a pull which is cut short has nothing to fetch before each link's latest visit.
func (g *gathering) store(ctx context.Context) error {
	slices.SortFunc(g.history, func(a, b folding.Past) int { return cmp.Compare(a.Mark, b.Mark) })
	for len(g.history) > 0 {
		rest, count := g.history, 0
		for days := 0; count < min(len(rest), storedAtOnce); count++ {
			if count == 0 || clicks.DayOf(rest[count].At) != clicks.DayOf(rest[count-1].At) {
				if days++; days > daysAtOnce {
					break
				}
			}
		}
		err := g.db.Write(ctx, func(tx *models.Tx) error {
			added, err := g.links.AddHistory(tx, g.pull.WorkspaceID, rest[:count])
			if err != nil {
				return err
			} else if g.pull.AddedVisits+int64(added) > MaxVisits {
				return errTooLarge
			}
			tx.AfterCommit(func() { g.pull.AddedVisits += int64(added) })
			return g.count(tx, map[string]any{"added_visits": plus("added_visits", added)})
		})
		if err != nil {
			return err
		}
		g.history = rest[count:]
	}
	g.history, g.profiles, g.storedAt = nil, map[clicks.Profile]*clicks.Profile{}, time.Now()
	return nil
}
