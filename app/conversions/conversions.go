// Package conversions records the leads and sales that a customer's server posts against a click's id.
package conversions

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/clicks/folding"
	"terse/app/conversions/clickid"
	"terse/app/links/linkquery"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	// WindowDays is how long after a click its id is taken.
	WindowDays    = 90
	maxEvent      = 100
	maxExternalID = 255
	// maxAmount leaves room to add millions of the largest.
	maxAmount = 1_000_000_000_000
)

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

// Service records conversions.
type Service struct {
	db       *models.DB
	signer   *clickid.Signer
	repairer *folding.Repairer
}

// New returns the service.
func New(db *models.DB, signer *clickid.Signer, repairer *folding.Repairer) *Service {
	return &Service{db: db, signer: signer, repairer: repairer}
}

// Input is a conversion as it is posted. Amount is in minor units.
type Input struct {
	ClickID, Event, ExternalID, Currency string
	Amount                               *int64
}

// Record stores a conversion, or returns the earlier one that it repeats.
func (s *Service) Record(ctx context.Context, actor access.Actor, input Input) (stored models.Conversion, created bool, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return stored, false, err
	}
	conversion, err := s.parse(actor.WorkspaceID, input)
	if err != nil {
		return stored, false, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		// This takes the lock under which links are deleted and repeats arrive.
		if err := s.repairer.FindProfile(tx, &conversion); err != nil {
			return err
		}
		err := linkquery.InWorkspace(tx.DB, actor.WorkspaceID).Where("l.id = ?", conversion.LinkID).Select("id").Take(&models.Link{}).Error
		if models.Missing(err) {
			return fault.New(fault.NotFound, "This click was on no link of this workspace. The link is another's, or has been deleted.")
		}
		if err != nil {
			return err
		}
		if stored, err = repeated(tx, &conversion); err != nil || stored.ID != 0 {
			return err
		}
		if clicked := time.UnixMilli(conversion.ClickedAt).UTC(); clicked.AddDate(0, 0, WindowDays).Before(s.db.Now()) {
			return fault.New(fault.Invalid, "This click_id has expired: its click was on %s, more than %d days ago.",
				clicked.Format(time.DateOnly), WindowDays).On("click_id")
		}
		if err := tx.Create(&conversion).Error; err != nil {
			return err
		}
		stored, created = conversion, true
		return events.QueueConversion(tx, &conversion, input.ClickID)
	})
	return stored, created, err
}

// repeated finds the earlier conversion, if there is one. That of a deleted link is only waiting to be erased, and goes now.
func repeated(tx *models.Tx, conversion *models.Conversion) (earlier models.Conversion, err error) {
	same := gorm.Expr("workspace_id = ? AND dedupe_key = ?", conversion.WorkspaceID, conversion.DedupeKey)
	const ofDeletedLink = "EXISTS (SELECT 1 FROM deleted_links d WHERE d.link_id = conversions.link_id)"
	err = tx.Exec("DELETE FROM conversions WHERE ? AND "+ofDeletedLink, same).Error
	if err == nil {
		err = tx.Where(same).Find(&earlier).Error
	}
	return earlier, err
}

func (s *Service) parse(workspaceID int64, input Input) (c models.Conversion, err error) {
	click, genuine := s.signer.Read(input.ClickID)
	if !genuine {
		return c, fault.New(fault.Invalid, "This click_id was not made here, or has been changed. Send the value of %s exactly as it came.",
			clickid.Parameter).On("click_id")
	}
	c = models.Conversion{WorkspaceID: workspaceID, LinkID: click.LinkID, ClickedAt: click.At.UnixMilli(), Nonce: click.Nonce}
	if c.Event, err = text.Line("event", "An event", input.Event, maxEvent); err != nil {
		return c, err
	}
	if c.Event == "" {
		return c, fault.New(fault.Invalid, "Name the event, such as lead or sale.").On("event")
	}
	if c.ExternalID, err = text.Line("external_id", "An external_id", input.ExternalID, maxExternalID); err != nil {
		return c, err
	}
	if c.Amount, c.Currency, err = parseMoney(input); err != nil {
		return c, err
	}
	// Without the customer's own id, only a conversion that is the same in every way can be taken for a repeat.
	same := fmt.Sprintf("%q %q", c.Event, c.ExternalID)
	if c.ExternalID == "" {
		same += fmt.Sprintf(" %s %d %s", input.ClickID, c.Amount, c.Currency)
	}
	digest := sha256.Sum256([]byte(same))
	c.DedupeKey = digest[:16]
	return c, nil
}

func parseMoney(input Input) (amount int64, currency string, err error) {
	currency = strings.ToUpper(strings.TrimSpace(input.Currency))
	switch {
	case currency != "" && !currencyCode.MatchString(currency):
		return 0, "", fault.New(fault.Invalid, "The currency must be a three-letter code, such as USD, not %.20q.", input.Currency).On("currency")
	case input.Amount == nil || (*input.Amount == 0 && currency == ""):
		return 0, "", nil
	case *input.Amount < 0 || *input.Amount > maxAmount:
		return 0, "", fault.New(fault.Invalid, "The amount must be from 0 to %s, in minor units such as cents.",
			humanize.Comma(maxAmount)).On("amount")
	case currency == "":
		return 0, "", fault.New(fault.Invalid, "An amount needs its currency, such as USD.").On("currency")
	}
	return *input.Amount, currency, nil
}
