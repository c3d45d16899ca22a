package links

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/destination/utm"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/text"
	"terse/models"
)

// FieldTemplate is the API's name for the template that a link takes its UTM values from.
const FieldTemplate = "utm_template"

// The limits of a workspace's UTM templates.
const (
	MaxTemplates     = 100
	maxTemplateName  = 50
	maxTemplateValue = 200
)

var errNoTemplate = fault.New(fault.NotFound, "There is no such UTM template.")

// TemplatePatch lists what to change of a template. A name or a parameter that is absent keeps its value.
type TemplatePatch struct {
	Name   *string
	Values utm.Values
	// Check, if set, may refuse the patch. It sees the template under its workspace's lock.
	Check func(current *models.UTMTemplate) error
}

// Templates lists the workspace's UTM templates in alphabetical order.
func (s *Service) Templates(ctx context.Context, actor access.Actor) (found []models.UTMTemplate, err error) {
	err = s.db.Read(ctx).Where("workspace_id = ?", actor.WorkspaceID).Order("folded").Find(&found).Error
	return found, err
}

// Template returns one of them.
func (s *Service) Template(ctx context.Context, actor access.Actor, id int64) (*models.UTMTemplate, error) {
	return takeTemplate(s.db.Read(ctx).Where("id = ?", id), actor.WorkspaceID)
}

// TemplateNamed finds one by its name, in any case.
func (s *Service) TemplateNamed(ctx context.Context, actor access.Actor, typed string) (*models.UTMTemplate, error) {
	name, err := text.Line(FieldTemplate, "A template’s name", typed, maxTemplateName)
	if err != nil {
		return nil, err
	}
	template, err := takeTemplate(s.db.Read(ctx).Where("folded = ?", slugs.Fold(name)), actor.WorkspaceID)
	if errors.Is(err, errNoTemplate) {
		return nil, fault.New(fault.Invalid, "This workspace has no UTM template named %q.", name).On(FieldTemplate)
	}
	return template, err
}

func takeTemplate(which *gorm.DB, workspaceID int64) (*models.UTMTemplate, error) {
	var template models.UTMTemplate
	err := which.Where("workspace_id = ?", workspaceID).Take(&template).Error
	if models.Missing(err) {
		return nil, errNoTemplate
	}
	return &template, err
}

// AddTemplate saves a new template.
func (s *Service) AddTemplate(ctx context.Context, actor access.Actor, name string, values utm.Values) (*models.UTMTemplate, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	template := &models.UTMTemplate{WorkspaceID: actor.WorkspaceID, Parameters: map[string]string{}}
	if err := editTemplate(template, TemplatePatch{Name: &name, Values: values}); err != nil {
		return nil, err
	}
	return template, s.db.Write(ctx, func(tx *models.Tx) error {
		if _, err := plans.Lock(tx, actor.WorkspaceID); err != nil {
			return err
		}
		var count int64
		if err := tx.Model(&models.UTMTemplate{}).Where("workspace_id = ?", actor.WorkspaceID).Count(&count).Error; err != nil {
			return err
		}
		if count >= MaxTemplates {
			return fault.New(fault.Invalid, "A workspace has %d UTM templates at most. Delete one first.", MaxTemplates).On(FieldName)
		}
		return nameTaken(template, tx.Create(template).Error)
	})
}

// UpdateTemplate changes a template. Links that took its values keep those.
func (s *Service) UpdateTemplate(ctx context.Context, actor access.Actor, id int64, patch TemplatePatch) (*models.UTMTemplate, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	var template *models.UTMTemplate
	err := s.db.Write(ctx, func(tx *models.Tx) (err error) {
		if template, err = takeTemplate(tx.Locking().Where("id = ?", id), actor.WorkspaceID); err == nil && patch.Check != nil {
			err = patch.Check(template)
		}
		if err == nil {
			err = editTemplate(template, patch)
		}
		if err != nil {
			return err
		}
		return nameTaken(template, tx.Select("name", "folded", "parameters").Updates(template).Error)
	})
	return template, err
}

func nameTaken(template *models.UTMTemplate, err error) error {
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return fault.New(fault.Conflict, "There is a template named %q already. Choose another name.", template.Name).On(FieldName)
	}
	return err
}

func editTemplate(template *models.UTMTemplate, patch TemplatePatch) (err error) {
	if patch.Name != nil {
		if template.Name, err = text.Line(FieldName, "A template’s name", *patch.Name, maxTemplateName); err != nil {
			return err
		}
	}
	if template.Folded = slugs.Fold(template.Name); template.Name == "" {
		return fault.New(fault.Invalid, "Give the template a name.").On(FieldName)
	}
	for name, typed := range patch.Values {
		if template.Parameters[name], err = text.Line(name, "A UTM value", typed, maxTemplateValue); err != nil {
			return err
		}
		if template.Parameters[name] == "" {
			delete(template.Parameters, name)
		}
	}
	if len(template.Parameters) == 0 {
		return fault.New(fault.Invalid, "A template needs at least one value.").On(utm.Source)
	}
	return nil
}

// DeleteTemplate removes a template, and changes no link.
func (s *Service) DeleteTemplate(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		deleted := tx.Where("id = ? AND workspace_id = ?", id, actor.WorkspaceID).Delete(&models.UTMTemplate{})
		if deleted.Error == nil && deleted.RowsAffected == 0 {
			return errNoTemplate
		}
		return deleted.Error
	})
}

// TemplateUse asks for a template's values in a link's destination, and in those of its rules and its split.
type TemplateUse struct {
	Name string
	// Except takes the place of some of its values.
	Except utm.Values
}

// applyTemplate sets the values in a destination, and in copies of the rules and the split.
func (s *Service) applyTemplate(ctx context.Context, actor access.Actor, use TemplateUse, longURL *string, controls *Controls) error {
	if strings.TrimSpace(use.Name) == "" {
		return nil
	}
	template, err := s.TemplateNamed(ctx, actor, use.Name)
	if err != nil {
		return err
	}
	maps.Copy(template.Parameters, use.Except)
	*longURL = utm.Set(*longURL, template.Parameters)
	rules, split := slices.Clone(nullable.Value(controls.Rules)), slices.Clone(nullable.Value(controls.Split))
	for i := range rules {
		rules[i].URL = utm.Set(rules[i].URL, template.Parameters)
	}
	for i := range split {
		split[i].URL = utm.Set(split[i].URL, template.Parameters)
	}
	controls.Rules, controls.Split = &rules, &split
	return nil
}
