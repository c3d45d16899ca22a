package moderation

import (
	"context"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
)

const (
	// queueLength is as much as anyone works through at once. The rest moves up as it is cleared.
	queueLength = 100
	// awaitingDecision is SQL about the link l of the workspace w. A wider block settles many reports at once.
	// If it is lifted, they are back.
	awaitingDecision = isReported + " AND NOT " + blocks.Stopped
	isReported       = "l.id IN (SELECT link_id FROM " + reportsByLink + " r WHERE outcome = 'open')"
)

// Queue is what waits for an admin.
type Queue struct {
	Appeals     []LinkSummary `json:"appeals" doc:"The 100 that have waited longest."`
	Reports     []LinkSummary `json:"reports" doc:"The 100 links with the most open reports, of those that no block stops."`
	OpenReports int64         `json:"open_reports" doc:"The open reports of all the links that no block stops."`
}

// Waiting returns the head of the queue.
func (s *Service) Waiting(ctx context.Context, actor access.Actor) (queue Queue, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return queue, err
	}
	var appealed, reported []linkRow
	err = s.allLinks(ctx).Joins("JOIN appeals a ON a.link_id = l.id AND a.outcome = 'open'").
		Order("a.id").Limit(queueLength).Find(&appealed).Error
	if err != nil {
		return queue, err
	}
	err = s.allLinks(ctx).Where(awaitingDecision).Order("open_reports DESC, clicks DESC, l.id").Limit(queueLength).Find(&reported).Error
	if err != nil {
		return queue, err
	}
	queue.Appeals, queue.Reports = s.summarise(appealed), s.summarise(reported)
	queue.OpenReports, err = CountWaitingReports(s.db.Read(ctx))
	return queue, err
}

// CountWaitingReports counts the reports in the whole queue.
func CountWaitingReports(db *gorm.DB) (count int64, err error) {
	err = linksWithReports(db).Where(awaitingDecision).Select("CAST(coalesce(sum(o.open_reports), 0) AS BIGINT)").Scan(&count).Error
	return count, err
}
