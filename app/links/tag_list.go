package links

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/internal/colour"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/text"
	"terse/models"
)

// The API's names for a tag's inputs.
const (
	FieldName  = "name"
	FieldColor = "color"
)

// Tag is a label that some of a workspace's links have.
type Tag struct {
	Name string
	// Color is one of TagColors, a colour such as #1a2b3c, or empty.
	Color string
	// Links is set only by CountTags and GetTag.
	Links int64
}

// TagColors have a shade for light pages and one for dark.
var TagColors = []string{"red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "gray"}

var errNoTag = fault.New(fault.NotFound, "No link has that tag.")

// describedTag is SQL for the tag g.folded of @workspace, as its oldest link spells it.
const describedTag = `(SELECT t.name FROM link_tags t WHERE t.workspace_id = @workspace AND t.folded = g.folded ORDER BY t.link_id LIMIT 1)
	AS name, coalesce((SELECT c.color FROM tag_colors c WHERE c.workspace_id = @workspace AND c.folded = g.folded), '') AS color`

// Tags lists the workspace's tags in alphabetical order. It steps through the index from one tag
// to the next, where GROUP BY would read every link's.
func (s *Service) Tags(ctx context.Context, actor access.Actor) (tags []Tag, err error) {
	err = s.db.Read(ctx).Raw(`WITH RECURSIVE g (folded) AS (
			SELECT min(folded) FROM link_tags WHERE workspace_id = @workspace
			UNION ALL
			SELECT (SELECT min(t.folded) FROM link_tags t WHERE t.workspace_id = @workspace AND t.folded > g.folded)
			FROM g WHERE g.folded IS NOT NULL
		)
		SELECT `+describedTag+` FROM g WHERE folded IS NOT NULL`, sql.Named("workspace", actor.WorkspaceID)).Scan(&tags).Error
	return tags, err
}

// CountTags is Tags with the number of links, archived or not, that have each.
func (s *Service) CountTags(ctx context.Context, actor access.Actor) ([]Tag, error) {
	return countTags(s.db.Read(ctx), actor.WorkspaceID, gorm.Expr("TRUE"))
}

func countTags(db *gorm.DB, workspaceID int64, which clause.Expr) (tags []Tag, err error) {
	err = db.Raw(`SELECT `+describedTag+`, g.links FROM
		(SELECT folded, count(*) AS links FROM link_tags WHERE workspace_id = @workspace AND @which GROUP BY folded) g ORDER BY g.folded`,
		sql.Named("workspace", workspaceID), sql.Named("which", which)).Scan(&tags).Error
	return tags, err
}

// GetTag finds a tag in any case.
func (s *Service) GetTag(ctx context.Context, actor access.Actor, name string) (Tag, error) {
	return getTag(s.db.Read(ctx), actor.WorkspaceID, name)
}

func getTag(db *gorm.DB, workspaceID int64, name string) (Tag, error) {
	if !text.IsLine(name) {
		return Tag{}, errNoTag
	}
	found, err := countTags(db, workspaceID, gorm.Expr("folded = ?", slugs.Fold(strings.TrimSpace(name))))
	if len(found) == 0 {
		return Tag{}, cmp.Or[error](err, errNoTag)
	}
	return found[0], err
}

// TagPatch lists what to change of a tag. A nil field keeps its value.
type TagPatch struct {
	// Name merges the tag into one that has it already, whose spelling and colour then stay.
	Name  *string
	Color *string
	// NoMerge refuses such a name instead, as a conflict.
	NoMerge bool
	// Check, if set, may refuse the patch. It sees the tag under its workspace's lock.
	Check func(current Tag) error
}

// UpdateTag changes a tag on all of its links. If it is cut short, the same call does the rest.
func (s *Service) UpdateTag(ctx context.Context, actor access.Actor, name string, patch TagPatch) (Tag, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Tag{}, err
	}
	color, err := parseColor(nullable.Value(patch.Color))
	if err != nil {
		return Tag{}, err
	}
	var from, to Tag
	err = s.db.Write(ctx, func(tx *models.Tx) (err error) {
		if _, err := plans.Lock(tx, actor.WorkspaceID); err != nil {
			return err
		}
		if from, err = getTag(tx.DB, actor.WorkspaceID, name); err == nil && patch.Check != nil {
			err = patch.Check(from)
		}
		if to = from; err == nil && patch.Name != nil {
			to, err = passTagOn(tx, actor.WorkspaceID, from, *patch.Name, patch.NoMerge)
		}
		if err != nil {
			return err
		}
		setIf(patch.Color != nil, &to.Color, color)
		return saveColor(tx, actor.WorkspaceID, to)
	})
	if err == nil && patch.Name != nil {
		err = s.retag(ctx, actor, from.Name, to.Name)
	}
	if err != nil {
		return Tag{}, err
	}
	return s.GetTag(ctx, actor, to.Name)
}

// passTagOn returns the tag that another becomes. A shared report follows a new name, but not a merge, which would show its readers more.
func passTagOn(tx *models.Tx, workspaceID int64, from Tag, typed string, noMerge bool) (Tag, error) {
	names, err := parseTags([]string{typed})
	if err != nil {
		return Tag{}, fault.Blame(FieldName, err)
	}
	if len(names) == 0 {
		return Tag{}, fault.New(fault.Invalid, "A tag needs a name.").On(FieldName)
	}
	to := Tag{Name: names[0], Color: from.Color}
	if slugs.Fold(to.Name) != slugs.Fold(from.Name) {
		if rival, err := getTag(tx.DB, workspaceID, to.Name); err == nil && noMerge {
			return Tag{}, fault.New(fault.Conflict, "There is a tag named “%s” already.", rival.Name).On(FieldName)
		} else if err == nil {
			rival.Color = cmp.Or(rival.Color, from.Color)
			return rival, unshareTag(tx, workspaceID, from.Name)
		} else if !fault.Is(err, fault.NotFound) {
			return Tag{}, err
		}
		// A report that was shared when other links had this name is not for these.
		if err := unshareTag(tx, workspaceID, to.Name); err != nil {
			return Tag{}, err
		}
	}
	return to, sharesOfTag(tx, workspaceID, from.Name).Updates(map[string]any{"name": to.Name, "folded": slugs.Fold(to.Name)}).Error
}

func sharesOfTag(tx *models.Tx, workspaceID int64, name string) *gorm.DB {
	return tx.Model(&models.ReportShare{}).Where("workspace_id = ? AND kind = 'tag' AND folded = ?", workspaceID, slugs.Fold(name))
}

func unshareTag(tx *models.Tx, workspaceID int64, name string) error {
	return sharesOfTag(tx, workspaceID, name).Delete(&models.ReportShare{}).Error
}

func parseColor(typed string) (string, error) {
	if typed = strings.ToLower(strings.TrimSpace(typed)); typed == "" || slices.Contains(TagColors, typed) {
		return typed, nil
	}
	rgb, err := colour.Parse(FieldColor, typed)
	if err != nil {
		return "", fault.New(fault.Invalid, "A tag’s colour is one such as #1a2b3c, or one of %s.", strings.Join(TagColors, ", ")).On(FieldColor)
	}
	return colour.Hex(rgb), nil
}

func saveColor(tx *models.Tx, workspaceID int64, tag Tag) error {
	row := models.TagColor{WorkspaceID: workspaceID, Folded: slugs.Fold(tag.Name), Color: tag.Color}
	if tag.Color == "" {
		return tx.Where("workspace_id = ? AND folded = ?", workspaceID, row.Folded).Delete(&models.TagColor{}).Error
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error
}

// DeleteTag takes a tag from its links, and stops sharing its report.
func (s *Service) DeleteTag(ctx context.Context, actor access.Actor, name string) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	tag, err := s.GetTag(ctx, actor, name)
	if err != nil {
		return err
	}
	if err := s.db.Write(ctx, func(tx *models.Tx) error { return unshareTag(tx, actor.WorkspaceID, tag.Name) }); err != nil {
		return err
	}
	return s.retag(ctx, actor, tag.Name, "")
}

// retag replaces a tag on each of its links, as an edit of that link. An empty name takes it off.
func (s *Service) retag(ctx context.Context, actor access.Actor, from, to string) error {
	for after := int64(0); ; {
		var ids []int64
		err := s.db.Read(ctx).Model(&models.LinkTag{}).
			Where("workspace_id = ? AND folded = ? AND link_id > ? AND name <> ?", actor.WorkspaceID, slugs.Fold(from), after, to).
			Order("link_id").Limit(editsAtOnce).Pluck("link_id", &ids).Error
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if _, err := s.editTogether(ctx, actor, ids, &edit{tags: tagEdit{from: from, to: to}, authorID: actor.UserID}); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
	if slugs.Fold(from) == slugs.Fold(to) {
		return nil
	}
	return s.db.Write(ctx, func(tx *models.Tx) error { return saveColor(tx, actor.WorkspaceID, Tag{Name: from}) })
}
