package links

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"terse/app/accounts"
	"terse/internal/fault"
	"terse/models"
)

// KeptEdits is how many of a link's edits its history holds.
const KeptEdits = 100

// Edit is one entry of a link's history.
type Edit struct {
	// ID is 0 for the making of the link, which has no changes.
	ID      int64
	At      time.Time
	By      string
	Changes []models.FieldChange
}

// FormerDestination is where the link led before the edit, if the edit changed that.
func (e Edit) FormerDestination() string {
	if i := slices.IndexFunc(e.Changes, func(change models.FieldChange) bool { return change.Field == FieldLongURL }); i >= 0 {
		return e.Changes[i].From
	}
	return ""
}

// History lists a link's edits, newest first, and then its making.
func (s *Service) History(ctx context.Context, link *Link) ([]Edit, error) {
	var rows []models.LinkEdit
	if err := s.db.Read(ctx).Where("link_id = ?", link.ID).Order("id DESC").Find(&rows).Error; err != nil {
		return nil, err
	}
	rows = append(rows, models.LinkEdit{UserID: link.CreatedBy, CreatedAt: link.CreatedAt, Changes: []models.FieldChange{}})
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.UserID
	}
	var authors []models.User
	err := s.db.Read(ctx).Where("id IN ? AND id <> ?", ids, models.PoolOwnerID).Find(&authors).Error
	history := make([]Edit, len(rows))
	for i, row := range rows {
		history[i] = Edit{ID: row.ID, At: row.CreatedAt, By: "a former user", Changes: row.Changes}
		if author := slices.IndexFunc(authors, func(user models.User) bool { return user.ID == row.UserID }); author >= 0 {
			history[i].By = accounts.Label(&authors[author])
		}
	}
	return history, err
}

// Restoring is the patch that brings back the destination that one of the link's edits replaced.
func (s *Service) Restoring(ctx context.Context, link *Link, editID int64) (Patch, error) {
	var row models.LinkEdit
	if err := s.db.Read(ctx).Where("id = ? AND link_id = ?", editID, link.ID).Take(&row).Error; models.Missing(err) {
		return Patch{}, fault.New(fault.NotFound, "This link's history has no such entry.")
	} else if err != nil {
		return Patch{}, err
	}
	former := Edit{Changes: row.Changes}.FormerDestination()
	if former == "" {
		return Patch{}, fault.New(fault.Invalid, "That edit did not change the destination, so there is none to restore.")
	}
	return Patch{LongURL: &former}, nil
}

// reading is one field of a link as its history shows it. Secret, which is compared too, is not stored.
type reading struct{ field, text, secret string }

func (s *Service) readingsOf(link *Link) []reading {
	control := link.Controls()
	on := func(set bool, text string) (shown string) {
		setIf(set, &shown, text)
		return shown
	}
	var limit string
	setIf(control.MaxClicks > 0, &limit, strconv.FormatInt(control.MaxClicks, 10))
	var rules, split []string
	for _, rule := range control.Rules {
		rules = append(rules, strings.Join(slices.Concat(rule.Countries, rule.Devices, rule.Systems, rule.Languages), ", ")+" → "+rule.URL)
	}
	for _, share := range control.Split {
		split = append(split, fmt.Sprintf("%d%% → %s", share.Weight, share.URL))
	}
	return []reading{
		{field: FieldLongURL, text: link.Destination},
		{field: FieldDomain, text: cmp.Or(link.Host, s.hosts.Address.Host)},
		{field: FieldAlias, text: link.Code},
		{field: FieldTitle, text: link.Title},
		{field: FieldNotes, text: link.Notes},
		{field: FieldTags, text: strings.Join(link.Tags, ", ")},
		{field: FieldStartsAt, text: timeText(control.Start())},
		{field: FieldExpiry, text: timeText(link.End())},
		{field: FieldFallback, text: control.Fallback},
		{field: FieldForwardQuery, text: on(control.ForwardQuery, "on")},
		{field: FieldTrackConversions, text: on(control.TrackConversions, "on")},
		{field: FieldPassword, text: on(control.PasswordHash != "", "set"), secret: control.PasswordHash},
		{field: FieldMaxClicks, text: limit},
		{field: FieldRules, text: strings.Join(rules, "\n")},
		{field: FieldSplit, text: strings.Join(split, "\n")},
		{field: FieldForwardPath, text: on(control.ForwardPath, "on")},
		{field: FieldStatus, text: strconv.Itoa(control.RedirectStatus())},
		{field: FieldWebURL, text: control.WebURL},
		{field: FieldPreviewTitle, text: control.Preview.Title},
		{field: FieldPreviewDescription, text: control.Preview.Description},
		{field: FieldPreviewImage, text: on(control.Preview.Image != "", "set"), secret: control.Preview.Image},
		{field: FieldArchived, text: on(link.Archived, "yes")},
	}
}

func timeText(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

// recordEdit adds to the history what differs between two readings of a link, if anything does.
func recordEdit(tx *models.Tx, linkID, userID int64, before, after []reading) error {
	entry := models.LinkEdit{LinkID: linkID, UserID: userID}
	for i := range before {
		if before[i] != after[i] {
			entry.Changes = append(entry.Changes, models.FieldChange{Field: before[i].field, From: before[i].text, To: after[i].text})
		}
	}
	if len(entry.Changes) == 0 {
		return nil
	}
	if err := tx.Create(&entry).Error; err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM link_edits WHERE link_id = ? AND id <=
		(SELECT id FROM link_edits WHERE link_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?)`, linkID, linkID, KeptEdits).Error
}
