package moderation

import (
	"context"
	"errors"

	"terse/app/access"
	"terse/app/blocks"
	"terse/internal/fault"
	"terse/models"
)

// MaxSelected is the most links that are blocked at once, which is the longest page of a search.
const MaxSelected = 200

var errAlreadyBlocked = errors.New("an admin has blocked the link already")

// Selected is a link to block.
type Selected struct {
	ID   int64  `json:"id"`
	Seen string `json:"seen,omitempty" doc:"The case's digest. If the destinations have since changed, the block refuses none."`
}

// BulkOutcome says what became of each link that was selected.
type BulkOutcome struct {
	Blocked        []int64 `json:"blocked" nullable:"false"`
	AlreadyBlocked []int64 `json:"already_blocked" nullable:"false" doc:"An admin had blocked the link itself. Its reason stays."`
	NotFound       []int64 `json:"not_found" nullable:"false" doc:"Deleted, or never made."`
}

// Destinations lists every address that the link leads to.
func (l LinkSummary) Destinations() []string { return append([]string{l.LongURL}, l.OtherURLs...) }

// Seen stands for the link's destinations, as they are now.
func (l LinkSummary) Seen() string { return digestOf(l.Destinations()) }

// Selection returns those of the links that still exist, newest first.
func (s *Service) Selection(ctx context.Context, actor access.Actor, ids []int64) ([]LinkSummary, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkSelected(len(ids)); err != nil {
		return nil, err
	}
	var rows []linkRow
	err = s.allLinks(ctx).Where("l.id IN ?", ids).Order("l.id DESC").Find(&rows).Error
	return s.summarise(rows), err
}

// BlockMany blocks each link as Decide does. Each has a transaction of its own, since it takes its owner's lock,
// so after a failure the earlier ones stay blocked, and the same call finishes the rest.
func (s *Service) BlockMany(ctx context.Context, actor access.Actor, selected []Selected, reason string) (BulkOutcome, error) {
	outcome := BulkOutcome{Blocked: []int64{}, AlreadyBlocked: []int64{}, NotFound: []int64{}}
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return outcome, err
	}
	if err := checkSelected(len(selected)); err != nil {
		return outcome, err
	}
	if reason, err = parseReason(reason); err != nil {
		return outcome, err
	}
	// An admin who has said yes and leaves the page must not leave half of the links working.
	ctx = context.WithoutCancel(ctx)
	done := map[int64]bool{}
	for _, one := range selected {
		if done[one.ID] {
			continue
		}
		done[one.ID] = true
		switch err := s.blockOnce(ctx, one, reason); {
		case err == nil:
			outcome.Blocked = append(outcome.Blocked, one.ID)
		case errors.Is(err, errAlreadyBlocked):
			outcome.AlreadyBlocked = append(outcome.AlreadyBlocked, one.ID)
		case fault.Is(err, fault.NotFound):
			outcome.NotFound = append(outcome.NotFound, one.ID)
		default:
			return outcome, err
		}
	}
	return outcome, nil
}

// blockOnce passes over only an admin's block of the link itself. Any other may expire, or be lifted for other links' sake.
func (s *Service) blockOnce(ctx context.Context, one Selected, reason string) error {
	return s.withLink(ctx, one.ID, func(tx *models.Tx, link *models.Link) error {
		var own int64
		err := tx.Model(&models.Block{}).Where("anchor = ? AND source = ?", models.LinkAnchor(link.ID), blocks.SourceAdmin).Count(&own).Error
		if err != nil {
			return err
		}
		if own > 0 {
			return errAlreadyBlocked
		}
		return s.blockLink(tx, link, reason, one.Seen)
	})
}

func checkSelected(count int) error {
	if count < 1 || count > MaxSelected {
		return fault.New(fault.Invalid, "Select from 1 to %d links.", MaxSelected).On("links")
	}
	return nil
}
