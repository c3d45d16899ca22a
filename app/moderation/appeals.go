package moderation

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// appealPause keeps one owner from filling the queue with the same appeal.
const appealPause = 24 * time.Hour

// Appeal is a member's case for a blocked link, and the answer to it.
type Appeal struct {
	ID        int64      `json:"id"`
	Words     string     `json:"words"`
	Outcome   string     `json:"outcome" enum:"open,accepted,rejected,withdrawn" doc:"An edit that ends the block withdraws it."`
	Answer    string     `json:"answer" doc:"The admin's reason and, if it is accepted, how the link now stands."`
	CreatedAt time.Time  `json:"created_at"`
	DecidedAt *time.Time `json:"decided_at"`
}

// BlockStatus is what an owner sees of a link's troubles.
type BlockStatus struct {
	Blocks []BlockEntry
	// Appeal is the latest, or nil.
	Appeal *Appeal
}

// BlockStatusOf returns the blocks on one of the workspace's links, and its latest appeal.
func (s *Service) BlockStatusOf(ctx context.Context, actor access.Actor, linkID int64) (status BlockStatus, err error) {
	if _, err := s.links.Get(ctx, actor, linkID); err != nil {
		return status, err
	}
	return s.blockStatus(s.db.Read(ctx), linkID)
}

func (s *Service) blockStatus(db *gorm.DB, linkID int64) (status BlockStatus, err error) {
	if status.Blocks, err = s.stopping(db, linkID); err != nil {
		return status, err
	}
	if status.Appeal, err = latestAppeal(db, linkID); status.Appeal == nil || status.Appeal.Outcome != Accepted {
		return status, err
	}
	var link linkRow
	if err := linkquery.ByID(db, linkID).Select("l.*, " + linkquery.OnLostDomain + " AS domain_lost").Take(&link).Error; err != nil {
		return status, missingAs(err, errNoLink)
	}
	// A reason is one line. Version 1.0.0 stored how the link stood at the time after it.
	reason, _, _ := strings.Cut(status.Appeal.Answer, "\n")
	status.Appeal.Answer = reason + "\n" + status.afterAcceptance(&link, s.db.Now())
	return status, nil
}

// afterAcceptance says how a link whose appeal was accepted stands.
func (s BlockStatus) afterAcceptance(link *linkRow, now time.Time) string {
	isNew := func(block BlockEntry) bool {
		return block.Scope == models.BlockLink || block.CreatedAt.After(*s.Appeal.DecidedAt)
	}
	if slices.ContainsFunc(s.Blocks, isNew) {
		return "The link has since been blocked again."
	}
	switch links.StatusOf(&link.Link, len(s.Blocks) > 0, link.DomainLost, now) {
	case links.Blocked:
		subjects := make([]string, len(s.Blocks))
		for i, block := range s.Blocks {
			subjects[i] = block.Subject()
		}
		return "The link is still stopped by the block on " + strings.Join(subjects, " and the block on ") + "."
	case links.DomainLost:
		return "The link is no longer blocked, but its domain has passed to another workspace."
	case links.Expired:
		return "The link is no longer blocked, but it has expired. It works again once it is renewed."
	case links.UsedUp:
		return "The link is no longer blocked, but its clicks are used up."
	case links.Scheduled:
		return "The link is no longer blocked, but it has not started yet."
	default:
		return "The link works again."
	}
}

func latestAppeal(db *gorm.DB, linkID int64) (*Appeal, error) {
	var appeal Appeal
	if err := db.Where("link_id = ?", linkID).Order("id DESC").Take(&appeal).Error; err != nil {
		return nil, missingAs(err, nil)
	}
	return &appeal, nil
}

// Appeal asks the admins to look again at one of the workspace's blocked links.
func (s *Service) Appeal(ctx context.Context, actor access.Actor, linkID int64, words string) (appeal *Appeal, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return appeal, err
	}
	if _, err := s.links.Get(ctx, actor, linkID); err != nil {
		return nil, err
	}
	if words, err = parseText("words", words, MaxWords); err != nil {
		return nil, err
	}
	if words == "" {
		return nil, fault.New(fault.Invalid, "Say why the link should come back.").On("words")
	}
	err = s.withLink(ctx, linkID, func(tx *models.Tx, _ *models.Link) error {
		if err := s.refuseAppeal(tx, linkID); err != nil {
			return err
		}
		if err := tx.Create(&models.Appeal{LinkID: linkID, UserID: actor.UserID, Words: words, Outcome: Open}).Error; err != nil {
			return err
		}
		appeal, err = latestAppeal(tx.DB, linkID)
		return err
	})
	return appeal, err
}

func (s *Service) refuseAppeal(tx *models.Tx, linkID int64) error {
	if err := blocks.Settle(tx); err != nil {
		return err
	}
	stops, err := s.stopping(tx.DB, linkID)
	if err != nil {
		return err
	}
	if len(stops) == 0 {
		return fault.New(fault.Conflict, "This link is not blocked, so there is nothing to appeal.")
	}
	last, err := latestAppeal(tx.DB, linkID)
	switch {
	case last == nil:
		return err
	case last.Outcome == Open:
		return fault.New(fault.Conflict, "This link already has an appeal that is waiting for an admin.")
	case last.Outcome == Rejected && s.db.Now().Before(last.DecidedAt.Add(appealPause)):
		return fault.New(fault.Conflict, "The last appeal was rejected less than a day ago. You can appeal again once a day has passed.")
	}
	return nil
}

// Answer decides a link's open appeal and tells its sender and the owner. Accepting lifts the blocks on the link
// itself. Wider ones stop other links too, so they stay, and the answer names them.
func (s *Service) Answer(ctx context.Context, actor access.Actor, linkID int64, outcome, reason string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	if outcome != Accepted && outcome != Rejected {
		return fault.New(fault.Invalid, "The outcome must be accepted or rejected.").On("outcome")
	}
	answer, err := parseReason(reason)
	if err != nil {
		return err
	}
	return s.withLink(ctx, linkID, func(tx *models.Tx, link *models.Link) error {
		return blocks.AnswerAppeal(tx, link, outcome, answer, func() (string, error) {
			if outcome == Accepted {
				if err := s.reinstate(tx, link); err != nil {
					return "", err
				}
			}
			after, err := s.blockStatus(tx.DB, linkID)
			if err != nil {
				return "", err
			}
			return after.Appeal.Answer, audit.Record(tx, strings.TrimSuffix(outcome, "ed")+" appeal", link.Code, after.Appeal.Answer)
		})
	})
}

// reinstate lifts the blocks on the link itself.
func (s *Service) reinstate(tx *models.Tx, link *models.Link) error {
	stops, err := blocks.Stopping(tx.DB, link.ID)
	if err != nil {
		return err
	}
	for _, block := range stops {
		if block.Scope != models.BlockLink {
			continue
		}
		if err := s.blocks.Overrule(tx, link, &block); err != nil {
			return err
		}
	}
	return nil
}
