package importexport

import (
	"context"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// Mapping is a person's correction of a layout.
type Mapping struct {
	// Fields has one entry for each column.
	Fields    []Field
	DateOrder string
}

// Remap saves a mapping, even one that the import cannot start with.
func (s *Service) Remap(ctx context.Context, actor access.Actor, id int64, mapping Mapping) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	imp, err := s.Get(ctx, actor, id)
	if err != nil {
		return err
	}
	if imp.Layout.Clicks {
		mapping.Fields = nil
	} else if len(mapping.Fields) != len(imp.Layout.Columns) {
		return fault.New(fault.Invalid, "Choose a meaning for each of the %d columns.", len(imp.Layout.Columns))
	}
	for i, field := range mapping.Fields {
		if field != "" && field.Label() == "" {
			return fault.New(fault.Invalid, "A column cannot be read as %.40q.", field)
		}
		if (field == PasswordHash) != (imp.Layout.Columns[i].Field == PasswordHash) {
			return fault.New(fault.Invalid, "Only its heading makes a column the passwords, so that no protected link comes back open.")
		}
		imp.Layout.Columns[i].Field = field
	}
	if err := checkDateOrder(mapping.DateOrder); err != nil {
		return err
	}
	if mapping.DateOrder != "" {
		imp.Layout.DateOrder = mapping.DateOrder
	}
	return s.changePreview(ctx, id, map[string]any{"layout": encode(imp.Layout)})
}

// Start hands a previewed import to the workers. Its links are made in the name of whoever starts it.
func (s *Service) Start(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	imp, err := s.Get(ctx, actor, id)
	if err != nil {
		return err
	}
	if err := imp.Layout.Check(); err != nil {
		return err
	}
	// The layout is written again, in case another tab has changed it since the check.
	return s.changePreview(ctx, id, map[string]any{"status": models.ImportRunning, "user_id": actor.UserID, "layout": imp.Import.Layout})
}

func (s *Service) changePreview(ctx context.Context, id int64, changes map[string]any) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		changed := tx.Model(&models.Import{}).Where("id = ? AND status = ?", id, models.ImportPreview).Updates(changes)
		if changed.Error == nil && changed.RowsAffected == 0 {
			return fault.New(fault.Conflict, "This import has already started.")
		}
		return changed.Error
	})
}
