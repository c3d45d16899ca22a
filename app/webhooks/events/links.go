package events

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/models"
)

// linksPerRead bounds memory when a block stops many links. It also keeps a batch of clicks to about 20 kB.
const linksPerRead = 100

// QueueLinks queues an event for each of the links, as they now stand. They and their workspaces
// are each given as a slice of ids or a query for them.
func QueueLinks(tx *models.Tx, event string, workspaces, links any) error {
	return queueLinks(tx, event, workspaces, links, "")
}

// QueueBlocked is QueueLinks for the links that a new block stops.
func QueueBlocked(tx *models.Tx, workspaces, links any, reason string) error {
	return queueLinks(tx, LinkBlocked, workspaces, links, reason)
}

func queueLinks(tx *models.Tx, event string, workspaces, links any, blockReason string) error {
	listening, err := findListeners(tx, event, workspaces)
	if err != nil || len(listening) == 0 {
		return err
	}
	var ids []int64
	err = linkquery.All(tx.DB).Where("id IN (?) AND workspace_id IN ?", links, slices.Collect(maps.Keys(listening))).
		Order("id").Pluck("id", &ids).Error
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(ids, linksPerRead) {
		news, err := describe(tx.DB, ids, blockReason)
		if err != nil {
			return err
		}
		deliveries, err := listening.deliveries(tx, event, news...)
		if err != nil {
			return err
		}
		if err := tx.Insert(deliveries); err != nil {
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
		if end := link.End(); end != nil {
			news[i].ExpirationDate = new(end.UTC())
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
	err = linkquery.ByIDs(db, ids).Select("l.*, " + linkquery.Host + " AS host").Order("l.id").Scan(&links).Error
	return links, err
}
