package api

import (
	"net/http"
	"strings"

	"terse/app/links"
	"terse/models"
)

// UTMTemplate is a saved set of campaign parameters.
type UTMTemplate struct {
	ID   int64             `json:"id"`
	Name string            `json:"name" example:"Newsletter"`
	UTM  map[string]string `json:"utm" doc:"Any of source, medium, campaign, term and content."`
}

// UTMTemplateList is all of a workspace's templates.
type UTMTemplateList struct {
	Items []UTMTemplate `json:"items" nullable:"false"`
}

// UTMTemplateFields is the body that makes or changes a template. An absent field keeps its value, and null clears it.
type UTMTemplateFields struct {
	Name optional[string] `json:"name,omitempty" example:"Newsletter"`
	UTM  UTM              `json:"utm,omitzero"`
}

type oneTemplate struct{ Body UTMTemplate }

func templateOf(template *models.UTMTemplate) UTMTemplate {
	given := UTMTemplate{ID: template.ID, Name: template.Name, UTM: map[string]string{}}
	for name, value := range template.Parameters {
		given.UTM[strings.TrimPrefix(name, "utm_")] = value
	}
	return given
}

func answerTemplate(template *models.UTMTemplate, err error) (*oneTemplate, error) {
	if err != nil {
		return nil, err
	}
	return &oneTemplate{templateOf(template)}, nil
}

func (h *Handler) mountUTMTemplates() {
	route := routesUnder("/v1/utm-templates", linksTag)
	operation(h, route("listUTMTemplates", http.MethodGet, "", "List UTM templates"), h.listTemplates)
	add := route("addUTMTemplate", http.MethodPost, "", "Save a UTM template")
	add.DefaultStatus = http.StatusCreated
	operation(h, add, func(c call, in *struct{ Body UTMTemplateFields }) (*oneTemplate, error) {
		return answerTemplate(h.Links.AddTemplate(c, c.actor, in.Body.Name.orZero(), in.Body.UTM.values()))
	})
	operation(h, route("updateUTMTemplate", http.MethodPatch, "/{id}", "Change a UTM template, and no link"), h.updateTemplate)
	operation(h, route("deleteUTMTemplate", http.MethodDelete, "/{id}", "Delete a UTM template"),
		func(c call, in *Numbered) (*struct{}, error) { return nil, h.Links.DeleteTemplate(c, c.actor, in.ID) })
}

func (h *Handler) listTemplates(c call, _ *struct{}) (*struct{ Body UTMTemplateList }, error) {
	found, err := h.Links.Templates(c, c.actor)
	list := UTMTemplateList{Items: make([]UTMTemplate, len(found))}
	for i := range found {
		list.Items[i] = templateOf(&found[i])
	}
	return &struct{ Body UTMTemplateList }{list}, err
}

func (h *Handler) updateTemplate(c call, in *struct {
	Numbered
	Body UTMTemplateFields
},
) (*oneTemplate, error) {
	patch := links.TemplatePatch{Name: in.Body.Name.Value, Values: in.Body.UTM.values()}
	return answerTemplate(h.Links.UpdateTemplate(c, c.actor, in.ID, patch))
}
