package links

import (
	"context"
	"errors"

	"terse/app/links/linkquery"
	"terse/app/notices"
	"terse/app/plans"
	"terse/models"
	"terse/paths"
)

// DamagedControls reads every link's controls, and returns those that are damaged. It changes nothing.
func DamagedControls(ctx context.Context, db *models.DB) (found []models.DamagedValue, err error) {
	const linksAtOnce = 2000
	for after := int64(0); ; {
		var rows []struct {
			ID, WorkspaceID int64
			Control         *string
		}
		err := linkquery.All(db.Read(ctx)).Select("id, workspace_id, control").Where("id > ?", after).
			Order("id").Limit(linksAtOnce).Scan(&rows).Error
		if err != nil || len(rows) == 0 {
			return found, err
		}
		for _, row := range rows {
			if after = row.ID; row.Control == nil {
				continue
			}
			value := models.DamagedValue{Place: "links.control", WorkspaceID: row.WorkspaceID, LinkID: &row.ID, Content: []byte(*row.Control)}
			if _, err := models.DecodeControl(value.Content); err != nil {
				found = append(found, value)
			}
		}
	}
}

// RepairControls sets damaged controls aside, tells the links' owners, and says how many there were.
func (s *Service) RepairControls(ctx context.Context) (int, error) {
	found, err := DamagedControls(ctx, s.db)
	for _, value := range found {
		err = errors.Join(err, s.db.Write(ctx, func(tx *models.Tx) error {
			return s.change(tx, value.WorkspaceID, *value.LinkID, func(link *models.Link, plan *plans.Plan) error {
				// The link reads as locked already, unless its owner has just set it up again.
				if err := tx.Model(link).UpdateColumn("control", link.Control).Error; err != nil {
					return err
				}
				if err := s.repairer.SetAside(tx, value); err != nil {
					return err
				}
				return notices.Send(tx, models.Notice{
					UserID: plan.OwnerID, Title: "/" + link.Code + " is locked", Path: paths.Link(link.ID),
					Body: "Its controls were damaged in storage, so it asks for a password that nobody has. " +
						"Set its schedule, limit and rules again, and replace or remove the password.",
				})
			})
		}))
	}
	return len(found), err
}
