package links

import (
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"io"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/picture"
	"terse/internal/text"
	"terse/models"
	"terse/paths"
)

// The limits of a social preview, in characters.
const (
	MaxPreviewTitle       = 200
	MaxPreviewDescription = 500
)

// An image that no link shows is kept for the form that it was uploaded with. A workspace has only so many of those.
const (
	spareImageLifetime = 24 * time.Hour
	maxSpareImages     = 20
)

// imageBox holds the 1200 × 630 pixels that social sites ask for, and a square of that width.
var imageBox = image.Pt(1200, 1200)

var (
	errNoImage   = fault.New(fault.NotFound, "There is no such image.")
	errImageGone = fault.New(fault.Invalid, "That image is no longer here. Upload it again.").On(FieldPreviewImage)
)

func parsePreview(asked Controls) (preview models.Preview, err error) {
	preview.Title, err = text.Line(FieldPreviewTitle, "A preview’s title", nullable.Value(asked.PreviewTitle), MaxPreviewTitle)
	if err != nil {
		return preview, err
	}
	if preview.Image = nullable.Value(asked.PreviewImage); !text.IsLine(preview.Image) {
		return preview, errImageGone
	}
	preview.Description, err = text.Lines(FieldPreviewDescription, "A preview’s description", nullable.Value(asked.PreviewDescription),
		MaxPreviewDescription)
	return preview, err
}

// AddImage keeps an upload's pixels, and returns the token by which a link's preview can show them.
func (s *Service) AddImage(ctx context.Context, actor access.Actor, upload io.Reader) (token string, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return "", err
	}
	if err := s.limits.Create(ctx, actor, 1); err != nil {
		return "", fault.Blame(FieldPreviewImage, err)
	}
	stored := models.PreviewImage{Token: rand.Text(), WorkspaceID: actor.WorkspaceID, UsedAt: s.db.Now()}
	if stored.Content, err = picture.RedrawPhoto(upload, imageBox); err != nil {
		return "", fault.Blame(FieldPreviewImage, err)
	}
	return stored.Token, s.db.Write(ctx, func(tx *models.Tx) error {
		var spare []string
		err := spareImages(tx.DB).Where("workspace_id = ?", actor.WorkspaceID).Order("used_at DESC").Pluck("token", &spare).Error
		if err == nil && len(spare) >= maxSpareImages {
			err = spareImages(tx.DB).Where("token IN ? AND used_at <= ?", spare[maxSpareImages-1:], stored.UsedAt).
				Delete(&models.PreviewImage{}).Error
		}
		if err != nil {
			return err
		}
		return tx.Create(&stored).Error
	})
}

// spareImages selects those that neither a link nor a visitor's report shows.
func spareImages(db *gorm.DB) *gorm.DB {
	const showing = "preview_image <> '' AND preview_image = preview_images.token"
	return db.Model(&models.PreviewImage{}).Where("NOT EXISTS (SELECT 1 FROM " + linkquery.Table + " WHERE " + showing + ")").
		Where("NOT EXISTS (SELECT 1 FROM reports WHERE " + showing + ")")
}

// useImage refuses an image that is not the workspace's, and keeps one that is from being pruned before the commit.
func useImage(tx *models.Tx, link *models.Link) error {
	if link.PreviewImage == "" {
		return nil
	}
	used := tx.Model(&models.PreviewImage{}).Where("token = ? AND workspace_id = ?", link.PreviewImage, link.WorkspaceID).
		Update("used_at", tx.NowFunc())
	if used.Error == nil && used.RowsAffected == 0 {
		return errImageGone
	}
	return used.Error
}

// PruneImages deletes the images that nothing shows.
func (s *Service) PruneImages(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return spareImages(tx.DB).Where("used_at < ?", s.db.Now().Add(-spareImageLifetime)).Delete(&models.PreviewImage{}).Error
	})
}

// ImageURL is where anyone gets the image of a link on a host. It is empty without a token.
func (s *Service) ImageURL(host string, linkID int64, token string) string {
	if token == "" {
		return ""
	}
	return s.hosts.ShortURL(host, paths.PublicImage(fmt.Sprint(linkID), token+".jpg")[len("/"):])
}

// Image returns one of the workspace's images as a JPEG.
func (s *Service) Image(ctx context.Context, actor access.Actor, token string) ([]byte, error) {
	return imageOf(s.db.Read(ctx).Where("workspace_id = ?", actor.WorkspaceID), token)
}

// AnyImage is Image for an admin, who judges it.
func (s *Service) AnyImage(ctx context.Context, actor access.Actor, token string) ([]byte, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return imageOf(s.db.Read(ctx), token)
}

// PublicImage is Image for anyone, while a link that is live and not blocked shows it.
func (s *Service) PublicImage(ctx context.Context, linkID int64, token string) ([]byte, error) {
	db := s.db.Read(models.ForVisitors(ctx, linkID))
	showing := linkquery.WithWorkspaces(db).Select("l.preview_image").Where("l.id = ? AND NOT "+blocks.Stopped, linkID).
		Where(linkquery.Live(s.db.Now()))
	return imageOf(db.Where("token IN (?)", showing), token)
}

func imageOf(images *gorm.DB, token string) ([]byte, error) {
	var found models.PreviewImage
	if !text.IsLine(token) {
		return nil, errNoImage
	}
	err := images.Where("token = ?", token).Take(&found).Error
	if models.Missing(err) {
		return nil, errNoImage
	}
	return found.Content, err
}
