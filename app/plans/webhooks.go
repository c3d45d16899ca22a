package plans

import (
	"terse/app/webhooks/events"
	"terse/models"
)

// QueueEvent is events.QueueLinks for some of the owner's links. On a tier with no webhooks it costs no query.
func (p *Plan) QueueEvent(tx *models.Tx, event string, workspaces, links any) error {
	if p.Tier.MaxWebhooks == 0 {
		return nil
	}
	return events.QueueLinks(tx, event, workspaces, links)
}
