package links

import (
	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/destination/utm"
	"terse/app/links"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func templateFields(template *models.UTMTemplate) []forms.Field {
	fields := []forms.Field{{Name: links.FieldName, Label: "Name", Saved: template.Name}}
	for _, field := range utmFields {
		fields = append(fields, forms.Field{Name: field.Name, Label: field.Label, Saved: template.Parameters[field.Name]})
	}
	return fields
}

func (h *Handler) listTemplates(c echo.Context) error {
	return h.drawTemplates(c, 0, forms.New(templateFields(&models.UTMTemplate{})), nil)
}

// drawTemplates draws the form of one template or, with no id, the list and the form that adds to it.
func (h *Handler) drawTemplates(c echo.Context, id int64, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.UTMTemplates)
	if err != nil {
		return err
	}
	view := linkviews.TemplatesView{Frame: v.Frame, ID: id, Form: form, Problem: refused.Problem, UTM: utmFields}
	if id != 0 {
		return page.Render(c, refused.Status(), linkviews.TemplatePage(view))
	}
	saved, err := h.Links.Templates(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	for _, template := range saved {
		view.Templates = append(view.Templates, linkviews.TemplateView{ID: template.ID, Name: template.Name, Values: template.Parameters})
	}
	return page.Render(c, refused.Status(), linkviews.TemplatesPage(view))
}

func (h *Handler) addTemplate(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, templateFields(&models.UTMTemplate{}))
	if _, err := h.Links.AddTemplate(c.Request().Context(), page.Actor(c), form.Value(links.FieldName), formUTM(form)); err != nil {
		return h.drawTemplates(c, 0, form, err)
	}
	return h.Pages.Finish(c, paths.UTMTemplates, ui.Success, "Template saved.")
}

func (h *Handler) templateInPath(c echo.Context) (*models.UTMTemplate, error) {
	if err := page.Actor(c).Require(access.EditLinks); err != nil {
		return nil, err
	}
	return h.Links.Template(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
}

func (h *Handler) showTemplate(c echo.Context) error {
	template, err := h.templateInPath(c)
	if err != nil {
		return err
	}
	return h.drawTemplates(c, template.ID, forms.New(templateFields(template)), nil)
}

func (h *Handler) editTemplate(c echo.Context) error {
	template, err := h.templateInPath(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, templateFields(template))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.UTMTemplates)
	}
	patch := links.TemplatePatch{
		Name: form.Change(links.FieldName), Values: utm.Values{},
		Check: func(current *models.UTMTemplate) error { return form.Check(templateFields(current)) },
	}
	for _, name := range utm.Names {
		if typed := form.Change(name); typed != nil {
			patch.Values[name] = *typed
		}
	}
	if _, err := h.Links.UpdateTemplate(c.Request().Context(), page.Actor(c), template.ID, patch); err != nil {
		return h.drawTemplates(c, template.ID, form, err)
	}
	return h.Pages.Finish(c, paths.UTMTemplates, ui.Success, "Changes saved. Links that were made from it keep their values.")
}

func (h *Handler) deleteTemplate(c echo.Context) error {
	template, err := h.templateInPath(c)
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.UTMTemplates, ui.QuestionView{
			Title: "Delete this template?", Items: []string{template.Name}, Confirm: "Delete",
			Text: "Links that were made from it keep their values.",
		})
	}
	if err := h.Links.DeleteTemplate(c.Request().Context(), page.Actor(c), template.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.UTMTemplates, ui.Success, "Template deleted.")
}
