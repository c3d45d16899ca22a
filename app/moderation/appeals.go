package moderation

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/accounts"
	"terse/app/audit"
	"terse/app/blocks"
	"terse/app/fault"
	"terse/app/notices"
	"terse/models"
)

// appealPause keeps one owner from filling the queue with the same appeal.
const appealPause = 24 * time.Hour

// Appeal is an owner's case for a blocked link, and the answer to it.
type Appeal struct {
	ID        int64      `json:"id"`
	Words     string     `json:"words"`
	Outcome   string     `json:"outcome" enum:"open,accepted,rejected"`
	Answer    string     `json:"answer" doc:"The admin's reason, and whatever still stops the link."`
	CreatedAt time.Time  `json:"created_at"`
	DecidedAt *time.Time `json:"decided_at"`
}

// Standing is what an owner sees of a link's troubles.
type Standing struct {
	Blocks []BlockEntry
	// Appeal is the latest, or nil.
	Appeal *Appeal
}

// StandingOf returns the blocks on one of the workspace's links, and its latest appeal.
func (s *Service) StandingOf(ctx context.Context, actor accounts.Actor, linkID int64) (standing Standing, err error) {
	if _, err := s.Links.Get(ctx, actor, linkID); err != nil {
		return standing, err
	}
	if standing.Blocks, err = s.stopping(s.DB.Read(ctx), linkID); err != nil {
		return standing, err
	}
	standing.Appeal, err = latestAppeal(s.DB.Read(ctx), linkID)
	return standing, err
}

func latestAppeal(db *gorm.DB, linkID int64) (*Appeal, error) {
	var appeal Appeal
	if err := db.Where("link_id = ?", linkID).Order("id DESC").Take(&appeal).Error; err != nil {
		return nil, missingAs(err, nil)
	}
	return &appeal, nil
}

// Appeal asks the admins to look again at one of the workspace's blocked links.
func (s *Service) Appeal(ctx context.Context, actor accounts.Actor, linkID int64, words string) (appeal *Appeal, err error) {
	if _, err := s.Links.Get(ctx, actor, linkID); err != nil {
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
		if err := tx.Create(&models.Appeal{LinkID: linkID, Words: words, Outcome: Open}).Error; err != nil {
			return err
		}
		appeal, err = latestAppeal(tx.DB, linkID)
		return err
	})
	return appeal, err
}

func (s *Service) refuseAppeal(tx *models.Tx, linkID int64) error {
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
	case last.Outcome == Rejected && s.DB.Now().Before(last.DecidedAt.Add(appealPause)):
		return fault.New(fault.Conflict, "The last appeal was rejected less than a day ago. You can appeal again once a day has passed.")
	}
	return nil
}

// Answer decides a link's open appeal and tells the owner. Accepting lifts the blocks on the link
// itself. Wider ones stop other links too, so they stay, and the answer names them.
func (s *Service) Answer(ctx context.Context, linkID int64, outcome, reason string) error {
	if outcome != Accepted && outcome != Rejected {
		return fault.New(fault.Invalid, "The outcome must be accepted or rejected.").On("outcome")
	}
	answer, err := parseReason(reason)
	if err != nil {
		return err
	}
	return s.withLink(ctx, linkID, func(tx *models.Tx, link *models.Link) error {
		appeal, err := latestAppeal(tx.DB, linkID)
		if err != nil {
			return err
		}
		if appeal == nil || appeal.Outcome != Open {
			return fault.New(fault.Conflict, "This link has no open appeal. Another admin may have answered it.")
		}
		if outcome == Accepted {
			result, err := s.reinstate(tx, link)
			if err != nil {
				return err
			}
			answer += "\n" + result
		}
		if err := tx.Updates(&models.Appeal{ID: appeal.ID, Outcome: outcome, Answer: answer, DecidedAt: new(s.DB.Now())}).Error; err != nil {
			return err
		}
		return announceAnswer(tx, link, outcome, answer)
	})
}

func announceAnswer(tx *models.Tx, link *models.Link, outcome, answer string) error {
	if err := audit.Record(tx, strings.TrimSuffix(outcome, "ed")+" appeal", link.Code, answer); err != nil {
		return err
	}
	var workspace models.Workspace
	if err := tx.Where("id = ?", link.WorkspaceID).Take(&workspace).Error; err != nil {
		return err
	}
	return notices.Send(tx, models.Notice{
		UserID: workspace.OwnerID, Title: fmt.Sprintf("Your appeal for /%s was %s", link.Code, outcome),
		Body: answer, Path: fmt.Sprintf("/app/links/%d", link.ID),
	})
}

// reinstate lifts what it may, and says in words how the link then stands.
func (s *Service) reinstate(tx *models.Tx, link *models.Link) (string, error) {
	stops, err := blocks.Stopping(tx.DB, link.ID)
	if err != nil {
		return "", err
	}
	var remaining []string
	for _, block := range stops {
		if block.Scope != models.BlockLink {
			remaining = append(remaining, s.entry(block).Subject())
		} else if err := s.Blocks.Overrule(tx, link, &block); err != nil {
			return "", err
		}
	}
	result := "The link works again."
	if len(remaining) > 0 {
		result = "The link is still stopped by the block on " + strings.Join(remaining, " and the block on ") + "."
	} else if link.Expired(s.DB.Now()) {
		result = "The link is no longer blocked, but it has expired. It works again once it is renewed."
	}
	return result, nil
}
