package links

import (
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/links"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// tagField names the tag that a form is about. It is no part of the path, since a tag may be called "..".
const tagField = "tag"

func tagView(tag links.Tag) linkviews.TagView { return linkviews.TagView(tag) }

// colored gives each name the colour that it has among the workspace's tags.
func colored(names []string, known []links.Tag) []linkviews.TagView {
	views := make([]linkviews.TagView, len(names))
	for i, name := range names {
		views[i].Name = name
		same := func(tag links.Tag) bool { return tag.Color != "" && slugs.Fold(tag.Name) == slugs.Fold(name) }
		if at := slices.IndexFunc(known, same); at >= 0 {
			views[i].Color = known[at].Color
		}
	}
	return views
}

func (h *Handler) listTags(c echo.Context) error {
	v, err := h.Pages.Viewer(c, paths.Tags)
	if err != nil {
		return err
	}
	tags, err := h.Links.CountTags(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	views := make([]linkviews.TagView, len(tags))
	for i, tag := range tags {
		views[i] = tagView(tag)
	}
	return page.Render(c, http.StatusOK, linkviews.TagsPage(v.Frame, views))
}

func tagFields(tag links.Tag) []forms.Field {
	return []forms.Field{{Name: links.FieldName, Label: "Name", Saved: tag.Name}, {Name: links.FieldColor, Label: "Colour", Saved: tag.Color}}
}

func (h *Handler) namedTag(c echo.Context) (links.Tag, error) {
	if err := page.Actor(c).Require(access.EditLinks); err != nil {
		return links.Tag{}, err
	}
	return h.Links.GetTag(c.Request().Context(), page.Actor(c), c.FormValue(tagField))
}

func (h *Handler) showTag(c echo.Context) error {
	tag, err := h.namedTag(c)
	if err != nil {
		return err
	}
	return h.drawTag(c, tag, forms.New(tagFields(tag)), nil)
}

func (h *Handler) drawTag(c echo.Context, tag links.Tag, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Tags)
	if err != nil {
		return err
	}
	return page.Render(c, refused.Status(), linkviews.TagPage(linkviews.TagFormView{
		Frame: v.Frame, Tag: tagView(tag), Form: form, Problem: refused.Problem, Colors: links.TagColors,
	}))
}

func (h *Handler) editTag(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	tag, err := h.namedTag(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, tagFields(tag))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Tags)
	}
	rival, err := h.Links.GetTag(ctx, actor, form.Value(links.FieldName))
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	merging := err == nil && rival.Name != tag.Name
	if merging && !page.Confirmed(c) {
		fields := maps.Clone(sent)
		fields.Del("_csrf")
		return h.Pages.Ask(c, paths.Tags, ui.QuestionView{
			Title: "Merge “" + tag.Name + "” into “" + rival.Name + "”?", Items: []string{tagItem(tag), tagItem(rival)}, Fields: fields,
			Text: "The links of both get the second tag, and its report covers them all. If the first one’s report is shared, that stops. " +
				"This cannot be undone.",
			Confirm: "Merge",
		})
	}
	saved, err := h.Links.UpdateTag(ctx, actor, tag.Name, links.TagPatch{
		Name: form.Change(links.FieldName), Color: form.Change(links.FieldColor),
		Check: func(current links.Tag) error { return form.Check(tagFields(current)) },
	})
	switch {
	case err != nil:
		return h.drawTag(c, tag, form, err)
	case merging:
		return h.Pages.Finish(c, paths.Tags, ui.Success, "Merged. “"+saved.Name+"” is on "+ui.Count(saved.Links, "link")+".")
	}
	return h.Pages.Finish(c, paths.Tags, ui.Success, "Changes saved.")
}

func tagItem(tag links.Tag) string { return tag.Name + " · " + ui.Count(tag.Links, "link") }

func (h *Handler) deleteTag(c echo.Context) error {
	tag, err := h.namedTag(c)
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Tags, ui.QuestionView{
			Title: "Delete this tag?", Items: []string{tagItem(tag)}, Confirm: "Delete", Fields: url.Values{tagField: {tag.Name}},
			Text: "Its links stay, and keep working. If its report is shared, that stops. This cannot be undone.",
		})
	}
	if err := h.Links.DeleteTag(c.Request().Context(), page.Actor(c), tag.Name); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Tags, ui.Success, "The tag “"+tag.Name+"” is deleted.")
}
