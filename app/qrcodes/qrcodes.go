// Package qrcodes keeps the logo and the colours of a workspace's QR codes, and draws the codes of many links at once.
package qrcodes

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/destination/utm"
	"terse/app/links"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/app/redirect"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/picture"
	"terse/internal/qr"
	"terse/internal/spreadsheet"
	"terse/models"
)

// A ZIP has the codes of MaxArchive links at most.
const (
	MaxArchive  = 1000
	ArchiveType = "application/zip"
	ArchiveName = "terse-qr-codes.zip"
)

// logoBox is about what the logo takes of the largest code.
var logoBox = image.Pt(512, 512)

// Service manages the styles.
type Service struct {
	db     *models.DB
	limits *ratelimit.Service
	// archives lets a workspace draw only so many at a time.
	archives *ratelimit.Lane
}

// New returns the service.
func New(db *models.DB, limits *ratelimit.Service, archives *ratelimit.Lane) *Service {
	return &Service{db: db, limits: limits, archives: archives}
}

// Style returns the workspace's default, which is qr.Plain until someone saves another.
func (s *Service) Style(ctx context.Context, actor access.Actor) (qr.Style, error) {
	return styleOf(s.db.Read(ctx), actor.WorkspaceID)
}

func styleOf(db *gorm.DB, workspaceID int64) (qr.Style, error) {
	var saved models.QRStyle
	found := db.Where("workspace_id = ?", workspaceID).Find(&saved)
	if found.RowsAffected == 0 {
		return qr.Plain, found.Error
	}
	return qr.Style{Size: qr.Plain.Size, Color: saved.Color, Background: saved.Background, Logo: saved.Logo}, found.Error
}

// Patch lists what to change of the default. A nil colour keeps its value, and an empty one is the plain one.
type Patch struct {
	Color, Background *string
	// Logo is an upload, which wins over RemoveLogo.
	Logo       io.Reader
	RemoveLogo bool
	// Check, if set, may refuse the patch. It sees the style under its workspace's lock.
	Check func(current qr.Style) error
}

// Update changes the default. Codes that were printed keep working, since a code holds only its link.
func (s *Service) Update(ctx context.Context, actor access.Actor, patch Patch) (style qr.Style, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return style, err
	}
	var logo []byte
	if patch.Logo != nil {
		if err = s.limits.Create(ctx, actor, 1); err == nil {
			logo, err = picture.RedrawLogo(patch.Logo, logoBox)
		}
		if err != nil {
			return style, fault.Blame(qr.FieldLogo, err)
		}
	}
	err = s.db.Write(ctx, func(tx *models.Tx) (err error) {
		if _, err := plans.Lock(tx, actor.WorkspaceID); err != nil {
			return err
		}
		if style, err = styleOf(tx.DB, actor.WorkspaceID); err == nil && patch.Check != nil {
			err = patch.Check(style)
		}
		if err != nil {
			return err
		}
		if patch.Color != nil {
			style.Color = cmp.Or(*patch.Color, qr.Plain.Color)
		}
		if patch.Background != nil {
			style.Background = cmp.Or(*patch.Background, qr.Plain.Background)
		}
		if logo != nil || patch.RemoveLogo {
			style.Logo = logo
		}
		if style, err = style.Check(); err != nil {
			return err
		}
		saved := models.QRStyle{WorkspaceID: actor.WorkspaceID, Color: style.Color, Background: style.Background, Logo: style.Logo}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&saved).Error
	})
	return style, err
}

var unfitForFile = regexp.MustCompile(`[^\pL\pM\pN._-]+`)

// FileName is what the code of a link is called, without its extension. A generated code says nothing, so its UTM values join it.
func FileName(link *links.Link) string {
	name := fmt.Sprintf("%.50s", link.Code)
	if values := utm.Read(link.Destination); !link.Aliased {
		name += fmt.Sprintf(" %.20s %.20s", values[utm.Source], values[utm.Content])
	}
	return strings.Trim(unfitForFile.ReplaceAllString(name, "-"), "-") + "-qr"
}

// WriteArchive writes a ZIP with each link's code as a PNG and as an SVG, and a table that says which is which.
// It writes nothing if it refuses one of them.
func (s *Service) WriteArchive(ctx context.Context, actor access.Actor, chosen []*links.Link, style qr.Style, to io.Writer) error {
	if len(chosen) > MaxArchive {
		return fault.New(fault.Invalid, "A ZIP holds the codes of 1,000 links at most, and %s are selected.", humanize.Comma(int64(len(chosen))))
	}
	if err := s.archives.Enter(actor.WorkspaceID); err != nil {
		return err
	}
	defer s.archives.Leave(actor.WorkspaceID)
	painter, err := qr.NewPainter(style)
	if err != nil {
		return err
	}
	for _, link := range chosen {
		if cause, refused := fault.As(painter.Check(redirect.ScanURL(link.ShortURL))); refused {
			return fault.New(cause.Kind, "/%s: %s", link.Code, cause.Message).On(cause.Field)
		}
	}
	archive, names := zip.NewWriter(to), fileNames(chosen)
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: s.db.Now()})
	}
	for i, link := range chosen {
		for _, format := range []qr.Format{qr.PNG, qr.SVG} {
			code, err := painter.Draw(redirect.ScanURL(link.ShortURL), format)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			file, err := create(names[i] + "." + string(format))
			if err == nil {
				_, err = file.Write(code)
			}
			if err != nil {
				return err
			}
		}
	}
	index, err := create("links.csv")
	if err != nil {
		return err
	}
	return cmp.Or(writeIndex(index, chosen, names), archive.Close())
}

// fileNames keeps apart the names that differ only by their domain or their case, which many file systems ignore.
func fileNames(chosen []*links.Link) []string {
	names, taken := make([]string, len(chosen)), map[string]bool{}
	for i, link := range chosen {
		if names[i] = FileName(link); taken[slugs.Fold(names[i])] {
			names[i] = fmt.Sprint(names[i], "-", link.ID)
		}
		taken[slugs.Fold(names[i])] = true
	}
	return names
}

func writeIndex(to io.Writer, chosen []*links.Link, names []string) error {
	table := spreadsheet.NewWriter(spreadsheet.ForExcel(to))
	if err := table.Write("file", "short_url", "url", "title"); err != nil {
		return err
	}
	for i, link := range chosen {
		if err := table.Write(names[i]+".png", link.ShortURL, link.Destination, link.Title); err != nil {
			return err
		}
	}
	return table.Flush()
}
