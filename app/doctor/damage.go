package doctor

import (
	"context"
	"fmt"
	"strings"

	"terse/app/clicks/folding"
	"terse/app/links"
	"terse/models"
)

func damageChecks(db *models.DB) []Check {
	readable := func(name string, find func(context.Context, *models.DB) ([]models.DamagedValue, error)) Check {
		return Check{Name: name, Run: func(ctx context.Context) error {
			found, err := find(ctx, db)
			if err != nil {
				return err
			}
			return damaged(found, "Run terse repair")
		}}
	}
	return []Check{
		readable("each stored figure can be read", folding.FindDamage),
		readable("each link's controls can be read", links.DamagedControls),
		{Name: "no damaged value has been set aside", Run: func(ctx context.Context) error {
			var found []models.DamagedValue
			if err := db.Read(ctx).Omit("content").Order("id").Limit(examples + 1).Find(&found).Error; err != nil {
				return err
			}
			return damaged(found, "The bytes are in the table damaged_values. Once you know the cause, run terse repair --forget")
		}},
	}
}

func damaged(values []models.DamagedValue, advice string) error {
	if len(values) == 0 {
		return nil
	}
	var names []string
	for _, value := range values[:min(len(values), examples)] {
		names = append(names, value.String())
	}
	if len(values) > examples {
		names = append(names, "and more")
	}
	return fmt.Errorf("damaged: %s. %s", strings.Join(names, ", "), advice)
}
