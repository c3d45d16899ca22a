package links

import (
	"slices"
	"strings"

	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/text"
	"terse/models"
)

// parseTags drops empty tags, and repeats in any case.
func parseTags(typed []string) ([]string, error) {
	tags := []string{}
	for _, entry := range typed {
		tag, err := text.Line(FieldTags, "A tag", entry, MaxTag)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(tag, ","):
			return nil, fault.New(fault.Invalid, "A tag cannot hold a comma, which separates tags. Split %q.", tag).On(FieldTags)
		case tag == "" || hasTag(tags, tag):
			continue
		case len(tags) == MaxTags:
			return nil, fault.New(fault.Invalid, "A link has %d tags at most.", MaxTags).On(FieldTags)
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

func tagRows(link *models.Link, tags []string) []models.LinkTag {
	rows := make([]models.LinkTag, len(tags))
	for i, tag := range tags {
		rows[i] = models.LinkTag{LinkID: link.ID, Folded: slugs.Fold(tag), Name: tag, Position: i, WorkspaceID: link.WorkspaceID}
	}
	return rows
}

func hasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(kept string) bool { return slugs.Fold(kept) == slugs.Fold(tag) })
}

// tagEdit is the tags of a Patch, validated.
type tagEdit struct {
	replace     bool
	add, remove []string
	// from, if it is set, becomes to in its place among the others.
	from, to string
}

func parseTagEdit(patch *Patch) (e tagEdit, err error) {
	e.replace = patch.Tags != nil
	if e.add, err = parseTags(slices.Concat(nullable.Value(patch.Tags), patch.AddTags)); err != nil {
		return e, err
	}
	e.remove, err = parseTags(patch.RemoveTags)
	return e, err
}

func storedTags(tx *models.Tx, linkID int64) (tags []string, err error) {
	err = tx.Model(&models.LinkTag{}).Where("link_id = ?", linkID).Order("position").Pluck("name", &tags).Error
	return tags, err
}

// over returns a link's tags with the edit made.
func (e tagEdit) over(tags []string) ([]string, error) {
	if e.replace {
		tags = nil
	}
	if e.from != "" {
		tags = slices.Clone(tags)
		for i, tag := range tags {
			setIf(slugs.Fold(tag) == slugs.Fold(e.from), &tags[i], e.to)
		}
	}
	return parseTags(slices.DeleteFunc(slices.Concat(tags, e.add), func(tag string) bool { return hasTag(e.remove, tag) }))
}

func (e tagEdit) save(tx *models.Tx, link *models.Link, before []string) ([]string, error) {
	after, err := e.over(before)
	if err != nil || slices.Equal(before, after) {
		return after, err
	}
	if err := tx.Where("link_id = ?", link.ID).Delete(&models.LinkTag{}).Error; err != nil {
		return nil, err
	}
	return after, tx.Insert(tagRows(link, after))
}
