package events

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"terse/models"
)

// ClicksWait is how long a click waits for others to share its batch.
const ClicksWait = 5 * time.Second

// Click is one counted visit.
type Click struct {
	LinkID int64
	At     time.Time
}

// QueueClicks queues parts of batches, for Gather to join. It calls clicksOf only for the workspaces that listen.
func QueueClicks(tx *models.Tx, workspaces []int64, clicksOf func(workspaceID int64) []Click) error {
	listening, err := findListeners(tx, LinkClicked, workspaces)
	if err != nil {
		return err
	}
	for workspaceID := range listening {
		counts := clickCounts{}
		for _, click := range clicksOf(workspaceID) {
			counts.add(Clicks{Name: Name{ID: click.LinkID}, Clicks: 1, FirstAt: click.At.UTC(), LastAt: click.At.UTC()})
		}
		for _, batch := range counts.batches(workspaceID) {
			if err := listening.queuePart(tx, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l listeners) queuePart(tx *models.Tx, batch Data) error {
	ids := make([]int64, len(batch.Links))
	for i, link := range batch.Links {
		ids[i] = link.ID
	}
	links, err := readLinks(tx.DB, ids)
	if err != nil {
		return err
	}
	for _, link := range links {
		batch.Links[slices.Index(ids, link.ID)].Name = link.name()
	}
	parts, err := l.deliveries(tx, LinkClicked, batch)
	if err != nil {
		return err
	}
	for i := range parts {
		parts[i].MessageID, parts[i].DueAt = "", new(parts[i].CreatedAt.Add(ClicksWait))
	}
	return tx.Insert(parts)
}

// Gather joins a webhook's parts, oldest first, into as few deliveries as will hold them.
func Gather(webhook *models.Webhook, parts []models.WebhookDelivery, now time.Time) (gathered []models.WebhookDelivery, err error) {
	counts := clickCounts{}
	for _, part := range parts {
		var data Data
		if err := json.Unmarshal([]byte(part.Data), &data); err != nil {
			return nil, err
		}
		for _, link := range data.Links {
			counts.add(link)
		}
	}
	for _, batch := range counts.batches(webhook.WorkspaceID) {
		delivery, err := NewDelivery(webhook.ID, LinkClicked, batch, now)
		if err != nil {
			return nil, err
		}
		gathered = append(gathered, delivery)
	}
	return gathered, nil
}

// clickCounts is keyed by link.
type clickCounts map[int64]Clicks

func (c clickCounts) add(more Clicks) {
	if known, ok := c[more.ID]; ok {
		more.Clicks += known.Clicks
		if known.FirstAt.Before(more.FirstAt) {
			more.FirstAt = known.FirstAt
		}
		if known.LastAt.After(more.LastAt) {
			more.LastAt = known.LastAt
		}
	}
	c[more.ID] = more
}

func (c clickCounts) batches(workspaceID int64) (batches []Data) {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(c)), linksPerRead) {
		batch := Data{WorkspaceID: workspaceID}
		for _, id := range ids {
			batch.Links = append(batch.Links, c[id])
		}
		batches = append(batches, batch)
	}
	return batches
}
