package blocks

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/notices"
	"terse/models"
	"terse/paths"
)

// Settle waits for other transactions that lift blocks, and holds off later ones until the commit.
// Without it, two that each lift one of a link's blocks would both find the link still stopped.
func Settle(tx *models.Tx) error { return tx.Lock(models.LockLifts, "") }

// freedBy selects the links that a lifted block covered and no other stops.
func freedBy(db *gorm.DB, lifted *models.Block) *gorm.DB {
	return Covered(db, lifted).Where("NOT " + Stopped)
}

// Remaining says how many of the links that a lifted block covered other blocks still stop. It is empty if none.
func (s *Service) Remaining(ctx context.Context, lifted *models.Block) (string, error) {
	return remaining(s.db.Read(ctx), lifted)
}

func remaining(db *gorm.DB, lifted *models.Block) (string, error) {
	var stopped int64
	if err := Covered(db, lifted).Where(Stopped).Count(&stopped).Error; err != nil || stopped == 0 {
		return "", err
	}
	return english.Plural(int(stopped), "link stays", "links stay") + " blocked for another reason.", nil
}

func announceBlock(tx *models.Tx, block *models.Block) error {
	if block.Scope == models.BlockOwner {
		return notices.Send(tx, models.Notice{
			UserID: block.SubjectID(), Title: "Your account was suspended", Path: paths.Links,
			Body: "Your links, sign-in and keys have stopped. Reason: " + block.Reason,
		})
	}
	return tellOwners(tx, Covered(tx.DB, block), "blocked", "Reason: "+block.Reason, paths.BlockedLinks)
}

func announceLift(tx *models.Tx, lifted *models.Block) error {
	if lifted.Scope != models.BlockOwner {
		return tellOwners(tx, freedBy(tx.DB, lifted), "unblocked", "This block was lifted: "+lifted.Reason, paths.Links)
	}
	left, err := remaining(tx.DB, lifted)
	if err != nil {
		return err
	}
	return notices.Send(tx, models.Notice{
		UserID: lifted.SubjectID(), Title: "Your account was restored", Path: paths.Links,
		Body: strings.TrimSpace("The suspension no longer stops your links, sign-in or keys. " + left),
	})
}

func tellOwners(tx *models.Tx, links *gorm.DB, verb, body, listPath string) error {
	var owners []struct {
		OwnerID, LinkID int64
		Links           int
		Code            string
	}
	err := links.Select("w.owner_id, count(*) AS links, min(l.id) AS link_id, min(l.code) AS code").Group("w.owner_id").Find(&owners).Error
	if err != nil {
		return err
	}
	told := make([]models.Notice, len(owners))
	for i, owner := range owners {
		told[i] = models.Notice{UserID: owner.OwnerID, Body: body, Path: listPath,
			Title: fmt.Sprintf("%s of yours were %s", english.Plural(owner.Links, "link", ""), verb)}
		if owner.Links == 1 {
			told[i].Title, told[i].Path = fmt.Sprintf("Your link /%s was %s", owner.Code, verb), paths.Link(owner.LinkID)
		}
	}
	return notices.Send(tx, told...)
}
