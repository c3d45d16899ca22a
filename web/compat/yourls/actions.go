package yourls

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/web/compat"
	"terse/web/page"
)

const (
	notFound       = "Error: short URL not found"
	needsStructure = "Need either XML or JSON format for stats"
	maxListed      = 10_000
)

func (h *Handler) shorten(c echo.Context) (reply, error) {
	input := links.Input{
		LongURL: c.FormValue("url"), Alias: strings.TrimSpace(c.FormValue("keyword")), Domain: compat.DefaultHost(c, h.Hosts),
		// Bookmarklets and extensions send the page's own title, however long it is.
		Title: text.Fit(c.FormValue("title"), links.MaxTitle), TitleSuggested: true,
	}
	if input.Alias == "" {
		input.Reuse = func(link *links.Link) bool { return link.Status == links.Active && !link.Controls().Guarded() }
	}
	link, created, err := h.Links.Create(c.Request().Context(), page.Actor(c), input)
	if _, short := h.Links.ShortLinkIn(input.LongURL); short && fault.Is(err, fault.UnsafeDestination) {
		return fail(http.StatusBadRequest, "noloop", err.Error()), nil
	} else if err != nil {
		return reply{}, err
	}
	about := object{{"keyword", link.Code}, {"url", link.Destination}, {"title", link.Title}, {"date", timestamp(link)}, {"ip", ""}}
	answer := reply{status: http.StatusOK, members: object{
		{"status", "success"}, {"code", ""}, {"message", link.Destination + " added to database"}, {"errorCode", ""}, {"statusCode", "200"},
	}}
	if !created {
		answer, about = fail(http.StatusConflict, "url", link.Destination+" already exists in database"), append(about, clicksOf(link))
	}
	answer.simple = link.ShortURL
	answer.members = append(answer.members, member{"url", about}, member{"title", link.Title}, member{"shorturl", link.ShortURL})
	return answer, nil
}

func timestamp(link *links.Link) string { return link.CreatedAt.UTC().Format(time.DateTime) }

func clicksOf(link *links.Link) member { return member{"clicks", link.Clicks + link.ImportedClicks} }

// find returns nil for a link that is not the workspace's.
func (h *Handler) find(c echo.Context) (link *links.Link, keyword string, err error) {
	keyword = strings.TrimSpace(c.FormValue("shorturl"))
	host := compat.DefaultHost(c, h.Hosts)
	if named, short := h.Links.ShortLinkIn(keyword); short {
		host, keyword = named.Host, named.Name
	}
	if link, err = h.Links.FindOn(c.Request().Context(), page.Actor(c), host, keyword); fault.Is(err, fault.NotFound) {
		err = nil
	}
	return link, keyword, err
}

func (h *Handler) expand(c echo.Context) (reply, error) {
	link, keyword, err := h.find(c)
	if link == nil {
		answer := failure(http.StatusNotFound, notFound)
		answer.simple, answer.members = "not found", append(answer.members, member{"keyword", keyword})
		return answer, err
	}
	return success(link.Destination,
		member{"keyword", link.Code}, member{"shorturl", link.ShortURL}, member{"longurl", link.Destination}, member{"title", link.Title}), nil
}

func describe(link *links.Link) object {
	return object{
		{"shorturl", link.ShortURL}, {"url", link.Destination}, {"title", link.Title}, {"timestamp", timestamp(link)}, {"ip", ""}, clicksOf(link),
	}
}

func (h *Handler) linkStats(c echo.Context) (reply, error) {
	link, _, err := h.find(c)
	if link == nil {
		return reply{status: http.StatusNotFound, simple: needsStructure, members: object{{"statusCode", "404"}, {"message", notFound}}}, err
	}
	return success(needsStructure, member{"link", describe(link)}), nil
}

func (h *Handler) count(c echo.Context) (object, error) {
	links, clicks, err := h.Links.LifetimeTotals(c.Request().Context(), page.Actor(c))
	return object{{"total_links", links}, {"total_clicks", clicks}}, err
}

func (h *Handler) totals(c echo.Context) (reply, error) {
	totals, err := h.count(c)
	return success(needsStructure, member{"db-stats", totals}), err
}

var rankings = map[string]links.Ranking{
	"top": {By: links.LifetimeClicks, Descending: true}, "bottom": {By: links.LifetimeClicks},
	"last": {By: links.MadeAt, Descending: true}, "rand": {By: links.Chance}, "random": {By: links.Chance},
}

// stats, as in YOURLS, takes an unknown filter for top, and lists no link without a limit.
func (h *Handler) stats(c echo.Context) (reply, error) {
	ctx, actor, ranking := c.Request().Context(), page.Actor(c), cmp.Or(rankings[c.FormValue("filter")], rankings["top"])
	ranking.Limit, _ = strconv.Atoi(c.FormValue("limit"))
	ranking.Offset, _ = strconv.Atoi(c.FormValue("start"))
	totals, err := h.count(c)
	if err != nil || ranking.Limit <= 0 {
		return success(needsStructure, member{"stats", totals}), err
	}
	ranking.Limit = min(ranking.Limit, maxListed+1)
	ids, err := h.Links.Rank(ctx, actor, links.Query{}, ranking)
	if err != nil || len(ids) == 0 {
		return success(needsStructure, member{"stats", totals}), err
	} else if len(ids) > maxListed {
		return reply{}, fault.New(fault.Invalid, "One answer lists %s at most. Lower limit, and go on with start.", text.Count(maxListed, "link"))
	}
	found, err := h.Links.GetMany(ctx, actor, ids)
	listed := make(object, len(found))
	for i, link := range found {
		listed[i] = member{"link_" + strconv.Itoa(i+1), describe(link)}
	}
	return success(needsStructure, member{"links", listed}, member{"stats", totals}), err
}
