package shlink

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/app/shlink"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/text"
	"terse/web/page"
)

const (
	shortenPath = "/short-urls/shorten"
	visitsPart  = "/visits"
	rulesPart   = "/redirect-rules"
)

// parts are a link's routes for one method, by what follows the link's code.
type parts map[string]func(*call, *links.Link) error

// onLink does the routing itself, because a code may hold slashes, which Shlink's clients do not escape.
func (h *Handler) onLink(routes parts) func(*call) error {
	return func(c *call) error {
		code, handle := c.echo.Param("*"), routes[""]
		for _, part := range []string{visitsPart, rulesPart} {
			if before, found := strings.CutSuffix(code, part); found && routes[part] != nil {
				code, handle = before, routes[part]
				break
			}
		}
		if handle == nil {
			return errNoRoute
		}
		code, domain := page.Param(c.echo, code), c.echo.QueryParam("domain")
		link, err := h.Links.FindOn(c, c.actor, h.host(c, domain), code)
		if err == nil {
			err = handle(c, link)
		}
		if fault.Is(err, fault.NotFound) || (link == nil && fault.Is(err, fault.Invalid)) {
			missing := newProblem(http.StatusNotFound, "short-url-not-found", "Short URL not found", fmt.Sprintf("There is no link %.200q.", code))
			missing.ShortCode, missing.Domain = code, domain
			return missing
		}
		return err
	}
}

func summaryOf(visits analytics.Visits) shlink.VisitsSummary {
	return shlink.VisitsSummary{Total: visits.Total(), NonBots: visits.Clicks, Bots: visits.Bots}
}

func metaOf(link *links.Link) shlink.Meta {
	control := link.Controls()
	return shlink.Meta{
		ValidSince: shlink.TimeOf(control.Start()), ValidUntil: shlink.TimeOf(link.End()), MaxVisits: nullable.Of(control.MaxClicks),
	}
}

func (h *Handler) present(c *call, found ...*links.Link) ([]shlink.ShortURL, error) {
	ids := make([]int64, len(found))
	for i, link := range found {
		ids[i] = link.ID
	}
	visits, err := h.Analytics.LinkVisits(c, ids)
	given := make([]shlink.ShortURL, len(found))
	for i, link := range found {
		control := link.Controls()
		given[i] = shlink.ShortURL{
			ShortCode: link.Code, ShortURL: link.ShortURL, LongURL: link.Destination, DateCreated: shlink.Time{Time: link.CreatedAt},
			VisitsSummary: new(summaryOf(visits[link.ID])), Tags: append([]string{}, link.Tags...), Meta: metaOf(link),
			Title: nullable.Of(link.Title), ForwardQuery: control.ForwardQuery, HasRedirectRules: new(len(control.Rules) > 0),
			VisitsCount: visits[link.ID].Total(),
		}
		if link.Host != c.defaultHost {
			given[i].Domain = new(h.Hosts.Authority(link.Host))
		}
	}
	return given, err
}

func (h *Handler) getLink(c *call, link *links.Link) error {
	given, err := h.present(c, link)
	if err != nil {
		return err
	}
	return c.answer(given[0])
}

func (h *Handler) deleteLink(c *call, link *links.Link) error {
	if err := h.Links.Delete(c, c.actor, link.ID); err != nil {
		return err
	}
	return c.echo.NoContent(http.StatusNoContent)
}

// edition is what a link can be given when it is made, and later.
type edition struct {
	longURL, title         *string
	tags                   *[]string
	validSince, validUntil **shlink.Time
	maxVisits              *int64
	forwardQuery           *bool
}

func readEdition(in *inputs) edition {
	byDevice := decoded[map[string]string](in, "deviceLongUrls", "an object")
	for _, url := range nullable.Value(byDevice) {
		if url != "" {
			in.refuse("deviceLongUrls", "has given way to redirect rules. Set those instead.")
			break
		}
	}
	title := in.text("title")
	if title != nil { // Extensions send the page's own, however long it is.
		*title = text.Fit(*title, links.MaxTitle)
	}
	return edition{
		longURL: in.text("longUrl"), title: title, tags: in.texts("tags"), forwardQuery: in.flag("forwardQuery"),
		validSince: in.time("validSince"), validUntil: in.time("validUntil"), maxVisits: in.number("maxVisits", 1),
	}
}

// changed spells a time for the services, unless it is absent or what the link has. Clients send every field back, and an end
// that is sent again must neither be refused as past, nor become the owner's choice where it was the tier's.
func changed(sent **shlink.Time, present *shlink.Time) *string {
	switch {
	case sent == nil || present.Same(*sent):
		return nil
	case *sent == nil:
		return new("")
	}
	return new((*sent).String())
}

func (h *Handler) editLink(c *call, link *links.Link) error {
	in, err := bodyInputs(c.echo)
	if err != nil {
		return err
	}
	e, meta := readEdition(in), metaOf(link)
	if err := in.refusal(); err != nil {
		return err
	}
	link, err = h.Links.Update(c, c.actor, link.ID, links.Patch{
		LongURL: nullable.Of(nullable.Value(e.longURL)), Title: e.title, Tags: e.tags, Expiry: changed(e.validUntil, meta.ValidUntil),
		Controls: links.Controls{StartsAt: changed(e.validSince, meta.ValidSince), MaxClicks: e.maxVisits, ForwardQuery: e.forwardQuery},
	})
	if err != nil {
		return err
	}
	return h.getLink(c, link)
}

func (h *Handler) createLink(c *call) error {
	in, err := bodyInputs(c.echo)
	if err != nil {
		return err
	}
	link, err := h.create(c, in)
	if err != nil {
		return err
	}
	return h.getLink(c, link)
}

func (h *Handler) shorten(c *call) error {
	link, err := h.create(c, c.query)
	if err != nil {
		return err
	}
	if wantsText(c.echo) {
		return c.echo.String(http.StatusOK, link.ShortURL)
	}
	return h.getLink(c, link)
}

func wantsText(c echo.Context) bool {
	if format := c.QueryParam("format"); format != "" {
		return format == "txt"
	}
	return strings.HasPrefix(c.Request().Header.Get(echo.HeaderAccept), echo.MIMETextPlain)
}

func (h *Handler) create(c *call, in *inputs) (*links.Link, error) {
	e, domain := readEdition(in), nullable.Value(in.text("domain"))
	if e.longURL == nil {
		in.required("longUrl")
	}
	input := links.Input{
		LongURL: nullable.Value(e.longURL), Title: nullable.Value(e.title), Tags: nullable.Value(e.tags),
		Expiry: nullable.Value(changed(e.validUntil, nil)), Alias: strings.Trim(nullable.Value(in.text("customSlug")), " /"),
		Prefix:    strings.TrimLeft(nullable.Value(in.text("pathPrefix")), " /"),
		MinLength: int(nullable.Value(in.number("shortCodeLength", 1))), Domain: h.host(c, domain), Distinct: true,
		Controls: links.Controls{
			StartsAt: changed(e.validSince, nil), MaxClicks: e.maxVisits, ForwardQuery: cmp.Or(e.forwardQuery, new(true)),
		},
	}
	if nullable.Value(in.flag("findIfExists")) {
		input.Reuse = func(link *links.Link) bool { return e.describes(link, input) }
	}
	if err := in.refusal(); err != nil {
		return nil, err
	}
	link, _, err := h.Links.Create(c, c.actor, input)
	if fault.Is(err, fault.AliasTaken) {
		taken := newProblem(http.StatusBadRequest, "non-unique-slug", "Invalid custom slug", err.Error())
		taken.CustomSlug, taken.Domain = input.Prefix+input.Alias, domain
		return nil, taken
	}
	return link, err
}

// describes reports whether a link is all that a request for a new one asks for. One with a password never is.
func (e edition) describes(link *links.Link, input links.Input) bool {
	meta, code := metaOf(link), slugs.Fold(link.Code)
	asked := func(sent **shlink.Time, present *shlink.Time) bool {
		return nullable.Value(sent) == nil || present.Same(*sent)
	}
	folded := func(tags []string) []string {
		names := make([]string, len(tags))
		for i, tag := range tags {
			names[i] = slugs.Fold(strings.TrimSpace(tag))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	return (input.Alias == "" || code == slugs.Fold(input.Prefix+input.Alias)) && strings.HasPrefix(code, slugs.Fold(input.Prefix)) &&
		asked(e.validSince, meta.ValidSince) && asked(e.validUntil, meta.ValidUntil) &&
		(nullable.Value(e.maxVisits) == 0 || *e.maxVisits == nullable.Value(meta.MaxVisits)) &&
		(len(input.Tags) == 0 || slices.Equal(folded(input.Tags), folded(link.Tags))) && link.Controls().PasswordHash == ""
}
