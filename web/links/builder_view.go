package links

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/destination/utm"
	"terse/app/links"
	"terse/app/redirect"
	"terse/app/redirect/routing"
	"terse/app/slugs"
	"terse/app/visitor"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/internal/picture"
	"terse/internal/qr"
	"terse/models"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const suggestedTags = 3

// drawBuilder draws the form with what it would make. If it was refused, cause says why.
func (h *Handler) drawBuilder(c echo.Context, b *builder, cause error) error {
	if err := page.Actor(c).Require(access.EditLinks); err != nil {
		return err
	}
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view := linkviews.BuilderView{
		Frame: v.Frame, Form: b.form, Problem: refused.Problem, Open: b.pressed(), Sent: b.sent, Unsaved: c.Request().Method == http.MethodPost,
		LinkID: b.link.ID, HasPassword: b.link.Controls().PasswordHash != "" || b.sent.Has(linkviews.SamePasswordField),
		Nonce: cmp.Or(b.sent.Get(linkviews.NonceField), rand.Text()), Zone: b.zone.String(), LifetimeDays: v.Plan.Tier.LifetimeDays,
		Host: h.Config.Public().Host, Domains: h.Hosts.Of(v.WorkspaceID), Schemes: h.Config.AllowSchemes,
		UTM: utmFields, SavedTemplate: b.savedTemplate, Routing: withEmptyRows(b.routing), Devices: visitor.Devices(), Systems: visitor.Systems(),
		ImageBytes: picture.Photo.Bytes, ImageTooLarge: picture.Photo.TooLarge().Message, Back: backFrom(b.sent.Get("back"), b.home()),
	}
	templates, err := h.Links.Templates(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	for _, template := range templates {
		view.Templates = append(view.Templates, template.Name)
	}
	tags, err := h.Links.Tags(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view.HasTags = len(tags) > 0
	view.Tags, view.Suggestions = typedTags(b.form.Value(links.FieldTags), tags)
	if view.Outcome, err = h.outcomeOf(c, b); err != nil {
		return err
	}
	view.Outcome.End = b.end(v)
	if view.Made, err = h.madeLink(c, v); err != nil {
		return err
	}
	return page.Render(c, refused.Status(), linkviews.BuilderPage(view))
}

// home is where the builder leads back to, unless its form names another page.
func (b *builder) home() string {
	if b.link.ID == 0 {
		return paths.Links
	}
	return paths.Link(b.link.ID)
}

// end is the link's last day: the one that was typed, the one that it has, or the last that the tier allows.
func (b *builder) end(v layout.Viewer) string {
	end := b.link.End()
	if b.link.ID == 0 || b.form.Change(links.FieldExpiry) != nil {
		end = v.Plan.Tier.LifetimeEnd(v.Now)
		typed, err := time.ParseInLocation(time.DateOnly, b.form.Value(links.FieldExpiry), b.zone)
		if err == nil && (end == nil || typed.Before(*end)) {
			end = &typed
		}
	}
	if end == nil {
		return ""
	}
	return end.In(b.zone).Format(dates.LongDate)
}

func withEmptyRows(rows linkviews.Routing) linkviews.Routing {
	if len(rows.Rules) < routing.MaxRules {
		rows.Rules = append(slices.Clone(rows.Rules), linkviews.RuleForm{})
	}
	if len(rows.Split) < routing.MaxShares {
		rows.Split = append(slices.Clone(rows.Split), linkviews.ShareForm{})
	}
	return rows
}

// typedTags reads the tags field, and suggests those of the workspace that its last entry could become.
func typedTags(typed string, known []links.Tag) (tags []linkviews.TagView, suggestions []linkviews.TagSuggestion) {
	entries := strings.Split(typed, ",")
	var names []string
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry != "" && len(names) < links.MaxTags {
			names = append(names, entry)
		}
	}
	begun, kept := links.Searchable(strings.TrimSpace(entries[len(entries)-1])), names
	if begun != "" {
		kept = names[:len(names)-1]
	}
	var starting, holding []linkviews.TagSuggestion
	for _, tag := range known {
		name := links.Searchable(tag.Name)
		same := func(typed string) bool { return slugs.Fold(typed) == slugs.Fold(tag.Name) }
		if !strings.Contains(name, begun) || slices.ContainsFunc(names, same) {
			continue
		}
		suggestion := linkviews.TagSuggestion{Tag: tagView(tag), Field: strings.Join(append(slices.Clone(kept), tag.Name, ""), ", ")}
		if strings.HasPrefix(name, begun) {
			starting = append(starting, suggestion)
		} else {
			holding = append(holding, suggestion)
		}
	}
	suggestions = slices.Concat(starting, holding)
	return colored(names, known), suggestions[:min(len(suggestions), suggestedTags)]
}

// outcomeOf works out what saving would give, short of the checks that ask other services.
func (h *Handler) outcomeOf(c echo.Context, b *builder) (outcome linkviews.OutcomeView, err error) {
	form, host := b.form, b.form.Value(links.FieldDomain)
	if host != b.link.Host && !slices.Contains(h.Hosts.Of(page.Actor(c).WorkspaceID), host) {
		host = ""
	}
	if address, err := h.Links.ParseDestination(b.destination()); err == nil {
		outcome.Destination, outcome.Campaign = address.Text, campaignOf(utm.Read(address.Text))
		tagged := b.taggedRouting()
		outcome.Routes = routesOf(models.Control{Rules: rulesOf(tagged.Rules), Split: splitOf(tagged.Split)}, address.Text)
	} else if outcome.Campaign = campaignOf(utm.Read(utm.Set("?", formUTM(form)))); strings.TrimSpace(b.destination()) != "" {
		outcome.Doubt = err.Error()
	}
	outcome.Card = CardView(models.Preview{
		Title: form.Value(links.FieldPreviewTitle), Description: form.Value(links.FieldPreviewDescription),
		Image: form.Value(links.FieldPreviewImage),
	}, paths.Image)
	outcome.Card.Host = cmp.Or(host, h.Hosts.Address.Host)
	name, err := h.nameOf(c, b)
	if refusal, refused := fault.As(err); refused {
		outcome.NameRefusal = refusal.Message
	} else if err != nil {
		return outcome, err
	}
	shortURL := h.Hosts.ShortURL(host, name)
	outcome.Host, outcome.Name = ui.BareURL(h.Hosts.ShortURL(host, "")), name
	style, err := h.shownStyle(c)
	if err != nil || name == "" {
		return outcome, err
	}
	// A name that is too long for a code has none here either.
	if svg, err := qr.Draw(redirect.ScanURL(shortURL), qr.SVG, style); err == nil {
		outcome.QR = string(svg)
	}
	return outcome, nil
}

// nameOf is the name that the link would have. It is empty if a code is still to be made.
func (h *Handler) nameOf(c echo.Context, b *builder) (string, error) {
	alias := strings.TrimSpace(b.form.Value(links.FieldAlias))
	if alias == "" && b.link.Aliased {
		return "", nil
	}
	if _, err := h.tryAlias(c, b.link, b.form.Change(links.FieldDomain), alias); err != nil {
		return "", err
	}
	if alias == "" {
		return b.link.Code, nil
	}
	return slugs.ParseAlias(alias)
}

func formUTM(form *forms.Form) utm.Values {
	values := utm.Values{}
	for _, name := range utm.Names {
		values[name] = form.Value(name)
	}
	return values
}

// campaignOf is the one value by which people know a set of them.
func campaignOf(values utm.Values) string {
	return cmp.Or(values[utm.Campaign], values[utm.Source], values[utm.Medium], values[utm.Content], values[utm.Term])
}

// madeLink is the link that the address says was just made, if it is still there. The back button can lead here after it is deleted.
func (h *Handler) madeLink(c echo.Context, v layout.Viewer) (*linkviews.LinkView, error) {
	id := page.ParseID(c.QueryParam("made"))
	if id == 0 {
		return nil, nil
	}
	made, err := h.Links.Get(c.Request().Context(), v.Actor, id)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return new(linkView(v, made)), nil
}
