package blocks

import (
	"fmt"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

var errNoAppeal = fault.New(fault.Conflict, "This link has no open appeal. Another admin may have answered it, or lifted the block.")

// openAppeal is an appeal that waits, with what its notices need.
type openAppeal struct {
	ID, LinkID, OwnerID int64
	// AppellantID is 0 if it is not known who appealed, or they have left the workspace.
	AppellantID int64
	Code        string
}

func openAppeals(links *gorm.DB) (open []openAppeal, err error) {
	err = links.Joins("JOIN appeals a ON a.link_id = l.id AND a.outcome = 'open'").
		Select(`a.id, a.link_id, w.owner_id, l.code, CASE WHEN a.user_id = w.owner_id
			OR EXISTS (SELECT 1 FROM members m WHERE m.workspace_id = w.id AND m.user_id = a.user_id) THEN a.user_id ELSE 0 END AS appellant_id`).
		Find(&open).Error
	return open, err
}

func (a openAppeal) close(tx *models.Tx, outcome, answer string) error {
	return tx.Updates(&models.Appeal{ID: a.ID, Outcome: outcome, Answer: answer, DecidedAt: new(tx.NowFunc())}).Error
}

// tell sends the outcome to whoever appealed, and to the workspace's owner.
func (a openAppeal) tell(tx *models.Tx, outcome, body string) error {
	notice := func(userID int64, whose string) models.Notice {
		title := fmt.Sprintf("%s appeal for /%s was %s", whose, a.Code, outcome)
		return models.Notice{UserID: userID, Title: title, Body: body, Path: paths.Link(a.LinkID)}
	}
	var told []models.Notice
	if a.AppellantID != 0 {
		told = append(told, notice(a.AppellantID, "Your"))
	}
	if a.AppellantID != a.OwnerID {
		told = append(told, notice(a.OwnerID, "The"))
	}
	return notices.Send(tx, told...)
}

// AnswerAppeal closes a link's open appeal with an admin's reason. Then it runs act, so that the notices
// can carry the answer that act words from how it left the link.
func AnswerAppeal(tx *models.Tx, link *models.Link, outcome, reason string, act func() (answer string, err error)) error {
	// A recheck takes the link's row before it lifts a block, and so does overruling one.
	if err := linkquery.Lock(tx, link.ID); err != nil {
		return err
	}
	if err := Settle(tx); err != nil {
		return err
	}
	open, err := openAppeals(Covered(tx.DB, new(OnLink(link))))
	if err != nil {
		return err
	}
	if len(open) == 0 {
		return errNoAppeal
	}
	if err := open[0].close(tx, outcome, reason); err != nil {
		return err
	}
	answer, err := act()
	if err != nil {
		return err
	}
	return open[0].tell(tx, outcome, answer)
}

// acceptAppeals closes the appeals of the links that a lifted block has freed.
func acceptAppeals(tx *models.Tx, lifted *models.Block) error {
	const answer = "The block was lifted."
	open, err := openAppeals(freedBy(tx.DB, lifted))
	if err != nil {
		return err
	}
	for _, appeal := range open {
		if err := appeal.close(tx, models.AppealAccepted, answer); err != nil {
			return err
		}
		if err := appeal.tell(tx, models.AppealAccepted, answer); err != nil {
			return err
		}
	}
	return nil
}

// WithdrawAppeal closes a link's open appeal if an edit has taken the link from under every block.
func WithdrawAppeal(tx *models.Tx, link *models.Link) error {
	open, err := openAppeals(freedBy(tx.DB, new(OnLink(link))))
	if err != nil || len(open) == 0 {
		return err
	}
	return open[0].close(tx, models.AppealWithdrawn, "The link was changed, which ended its block.")
}
