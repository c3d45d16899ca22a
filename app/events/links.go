package events

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/models"
)

// linksPerRead bounds memory when a block stops many links. It also keeps a batch of clicks to about 20 kB.
const linksPerRead = 100

// Links queues an event for each of the links, given as a slice of ids or a query for them, as they now stand.
func (o *Outbox) Links(event string, links any) error { return o.links(event, links, "") }

// Blocked is Links for the links that a new block stops.
func (o *Outbox) Blocked(links any, reason string) error { return o.links(LinkBlocked, links, reason) }

func (o *Outbox) links(event string, links any, blockReason string) error {
	listeners, err := o.listeners(event)
	if err != nil || len(listeners) == 0 {
		return err
	}
	var ids []int64
	err = o.tx.Model(&models.Link{}).Where("id IN (?) AND workspace_id IN ?", links, slices.Collect(maps.Keys(listeners))).Order("id").Pluck("id", &ids).Error
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(ids, linksPerRead) {
		news, err := describe(o.tx.DB, ids, blockReason)
		if err != nil {
			return err
		}
		if err := o.queue(event, listeners, news); err != nil {
			return err
		}
	}
	return nil
}

func describe(db *gorm.DB, ids []int64, blockReason string) ([]Data, error) {
	var tagRows []models.LinkTag
	if err := db.Where("link_id IN ?", ids).Order("position").Find(&tagRows).Error; err != nil {
		return nil, err
	}
	tags := map[int64][]string{}
	for _, tag := range tagRows {
		tags[tag.LinkID] = append(tags[tag.LinkID], tag.Name)
	}
	links, err := readLinks(db, ids)
	news := make([]Data, len(links))
	for i, link := range links {
		news[i] = Data{WorkspaceID: link.WorkspaceID, Link: &Link{
			Name: link.name(), LongURL: link.Destination, Title: link.Title, Tags: append([]string{}, tags[link.ID]...),
			CreatedAt: link.CreatedAt.UTC(), BlockReason: blockReason,
		}}
		if link.ExpiresAt != nil {
			news[i].ExpirationDate = new(link.ExpiresAt.UTC())
		}
	}
	return news, err
}

type hostedLink struct {
	models.Link
	Host string
}

func (l hostedLink) name() Name { return Name{ID: l.ID, Code: l.Code, Domain: l.Host} }

func readLinks(db *gorm.DB, ids []int64) (links []hostedLink, err error) {
	err = db.Raw("SELECT l.* FROM links l WHERE l.id IN ? ORDER BY l.id", ids).Scan(&links).Error
	return links, err
}

// Click is one counted visit.
type Click struct {
	LinkID int64
	At     time.Time
}

// Clicks queues batches that count each link's clicks. It calls clicksOf only for the workspaces that listen.
func (o *Outbox) Clicks(clicksOf func(workspaceID int64) []Click) error {
	listeners, err := o.listeners(LinkClicked)
	if err != nil {
		return err
	}
	for workspaceID := range listeners {
		counts := count(clicksOf(workspaceID))
		for ids := range slices.Chunk(slices.Sorted(maps.Keys(counts)), linksPerRead) {
			links, err := readLinks(o.tx.DB, ids)
			if err != nil {
				return err
			}
			batch := Data{WorkspaceID: workspaceID}
			for _, link := range links {
				counts[link.ID].Name = link.name()
				batch.Links = append(batch.Links, *counts[link.ID])
			}
			if err := o.queue(LinkClicked, listeners, []Data{batch}); err != nil {
				return err
			}
		}
	}
	return nil
}

func count(clicks []Click) map[int64]*Clicks {
	slices.SortFunc(clicks, func(a, b Click) int { return a.At.Compare(b.At) })
	counts := map[int64]*Clicks{}
	for _, click := range clicks {
		if counts[click.LinkID] == nil {
			counts[click.LinkID] = &Clicks{FirstAt: click.At.UTC()}
		}
		counts[click.LinkID].Clicks++
		counts[click.LinkID].LastAt = click.At.UTC()
	}
	return counts
}
