package anonymous

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	maxReason  = 500
	sameSource = "(address_hash = ? OR browser_hash = ?)"
)

// SourceBlock is a blocked source, as an admin sees it.
type SourceBlock struct {
	ID        int64     `json:"id"`
	Reason    string    `json:"reason"`
	Links     int64     `json:"links" doc:"The links that came from the source."`
	CreatedAt time.Time `json:"created_at"`
}

// label is the source of the blocks on a blocked source's links.
func label(id int64) string { return fmt.Sprintf("anonymous source %d", id) }

func blocksOf(db *gorm.DB, source models.AnonymousSource) (found []models.AnonymousBlock, err error) {
	err = db.Where(sameSource, source.AddressHash, source.BrowserHash).Find(&found).Error
	return found, err
}

func linksOf(db *gorm.DB, source models.AnonymousSource) *gorm.DB {
	return linkquery.All(db).Where("id IN (SELECT link_id FROM anonymous_uses WHERE "+sameSource+")", source.AddressHash, source.BrowserHash)
}

// sourceOfLink takes a code or a short URL, and returns the code too.
func (s *Service) sourceOfLink(ctx context.Context, typed string) (source models.AnonymousSource, code string, err error) {
	var use models.AnonymousUse
	domainID, code := s.links.NameIn(typed)
	unknown := fault.New(fault.Invalid, "%.80q is not a link that was made here without an account.", typed).On("code")
	if domainID != models.DefaultDomain {
		return source, "", unknown
	}
	link, err := s.links.Find(ctx, s.pool, code)
	if err == nil {
		err = s.db.Read(ctx).Where("link_id = ?", link.ID).Take(&use).Error
	}
	if models.Missing(err) || fault.Is(err, fault.NotFound) {
		err = unknown
	}
	return use.AnonymousSource, code, err
}

// Reach finds the code in what was typed, and counts the links that BlockSource would stop.
func (s *Service) Reach(ctx context.Context, actor access.Actor, typed string) (code string, links int64, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return code, links, err
	}
	source, code, err := s.sourceOfLink(ctx, typed)
	if err == nil {
		err = linksOf(s.db.Read(ctx), source).Count(&links).Error
	}
	return code, links, err
}

// BlockSource stops every link from the address or the browser that made this one, and refuses new ones.
func (s *Service) BlockSource(ctx context.Context, actor access.Actor, code, reason string) (shown SourceBlock, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return shown, err
	}
	if reason, err = text.Line("reason", "A reason", reason, maxReason); err != nil {
		return shown, err
	}
	if reason == "" {
		return shown, fault.New(fault.Invalid, "Give a reason.").On("reason")
	}
	block := models.AnonymousBlock{Reason: reason}
	if block.AnonymousSource, _, err = s.sourceOfLink(ctx, code); err != nil {
		return shown, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) (err error) {
		if _, err := plans.Lock(tx, s.pool.WorkspaceID); err != nil {
			return err
		}
		if err := tx.Create(&block).Error; err != nil {
			return err
		}
		if err := audit.Record(tx, "block source", label(block.ID), reason); err != nil {
			return err
		}
		if shown, err = show(tx.DB, block); err != nil {
			return err
		}
		return s.stopLinks(tx, block)
	})
	if models.Duplicate(err) {
		err = fault.New(fault.Conflict, "This link's source is blocked already.").On("code")
	}
	return shown, err
}

func (s *Service) stopLinks(tx *models.Tx, source models.AnonymousBlock) error {
	// Someone else who shortens one of these URLs gets a link of their own, and not the blocked one.
	if err := linksOf(tx.DB, source.AnonymousSource).UpdateColumn("repeat_key", nil).Error; err != nil {
		return err
	}
	var made []*models.Link
	if err := linksOf(tx.DB, source.AnonymousSource).Select("id", "code").Find(&made).Error; err != nil {
		return err
	}
	for _, link := range made {
		block := blocks.OnLink(link)
		block.Source, block.Reason = label(source.ID), source.Reason
		if err := s.blocks.Put(tx, &block); err != nil {
			return err
		}
	}
	return nil
}

// LiftBlock lets a source make links again, and frees those that it had made.
func (s *Service) LiftBlock(ctx context.Context, actor access.Actor, id int64) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if _, err := plans.Lock(tx, s.pool.WorkspaceID); err != nil {
			return err
		}
		lifted := tx.Where("id = ?", id).Delete(&models.AnonymousBlock{})
		if lifted.Error != nil {
			return lifted.Error
		}
		if lifted.RowsAffected == 0 {
			return fault.New(fault.NotFound, "There is no such blocked source.")
		}
		var stops []*models.Block
		if err := tx.Where("source = ?", label(id)).Find(&stops).Error; err != nil {
			return err
		}
		for _, block := range stops {
			if err := s.blocks.Lift(tx, block); err != nil {
				return err
			}
		}
		return audit.Record(tx, "unblock source", label(id), "")
	})
}

// BlockedSources lists the blocks, newest first.
func (s *Service) BlockedSources(ctx context.Context, actor access.Actor) (shown []SourceBlock, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return shown, err
	}
	var stored []models.AnonymousBlock
	err = s.db.Read(ctx).Order("id DESC").Find(&stored).Error
	shown = make([]SourceBlock, len(stored))
	for i := 0; err == nil && i < len(stored); i++ {
		shown[i], err = show(s.db.Read(ctx), stored[i])
	}
	return shown, err
}

func show(db *gorm.DB, block models.AnonymousBlock) (SourceBlock, error) {
	shown := SourceBlock{ID: block.ID, Reason: block.Reason, CreatedAt: block.CreatedAt.UTC()}
	err := linksOf(db, block.AnonymousSource).Count(&shown.Links).Error
	return shown, err
}
