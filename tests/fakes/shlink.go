package fakes

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The fake Shlink's API key and default domain.
const (
	ShlinkKey    = "8e1f0c52-shlink-key"
	ShlinkDomain = "s.example.net"
)

// ShlinkLink is a link in the fake. An empty Domain is the default one.
type ShlinkLink struct {
	Code, Domain, LongURL, Title string
	BasePath                     string
	Tags                         []string
	Created                      time.Time
	ValidSince, ValidUntil       time.Time
	MaxVisits                    int
	KeepsQuery                   bool
	Rules                        []ShlinkRule
	// Visits are in the order of their arrival.
	Visits []ShlinkVisit
}

// ShlinkRule has one condition.
type ShlinkRule struct{ Type, Value, LongURL string }

// ShlinkVisit is a visit in the fake. One with no Country has not been located.
type ShlinkVisit struct {
	At                                        time.Time
	Referer, UserAgent, Country, Region, City string
	Bot                                       bool
}

// Shlink is the reading half of Shlink's REST API.
type Shlink struct {
	// URL is set by StartShlink.
	URL string

	mutex sync.Mutex
	// links are in order of code and domain.
	links    []*ShlinkLink
	before   func(http.ResponseWriter, *http.Request) (answered bool)
	requests []string
}

// StartShlink serves some links on loopback.
func StartShlink(t testing.TB, links ...*ShlinkLink) *Shlink {
	t.Helper()
	shlink := &Shlink{}
	shlink.Add(links...)
	server := httptest.NewServer(shlink)
	t.Cleanup(server.Close)
	shlink.URL = server.URL
	return shlink
}

func compareShlinkLinks(a, b *ShlinkLink) int {
	return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Domain, b.Domain))
}

// Change runs work that changes its links, while it answers nothing.
func (s *Shlink) Change(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work()
}

// Add adds links.
func (s *Shlink) Add(links ...*ShlinkLink) {
	s.Change(func() {
		s.links = append(s.links, links...)
		slices.SortFunc(s.links, compareShlinkLinks)
	})
}

// Delete takes a link away.
func (s *Shlink) Delete(link *ShlinkLink) {
	s.Change(func() { s.links = slices.DeleteFunc(s.links, func(other *ShlinkLink) bool { return other == link }) })
}

// Before lets a function see each request first, and answer in the fake's stead.
func (s *Shlink) Before(intercept func(http.ResponseWriter, *http.Request) (answered bool)) {
	s.Change(func() { s.before = intercept })
}

// TakeRequests returns the paths and queries that were asked for since the last call.
func (s *Shlink) TakeRequests() (requests []string) {
	s.Change(func() { requests, s.requests = s.requests, nil })
	return requests
}

type shlinkObject = map[string]any

func (s *Shlink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var before func(http.ResponseWriter, *http.Request) bool
	s.Change(func() { before, s.requests = s.before, append(s.requests, r.URL.RequestURI()) })
	if before != nil && before(w, r) {
		return
	}
	var answer shlinkObject
	s.Change(func() { answer = s.answer(r) })
	w.Header().Set("Content-Type", "application/json")
	if status, refused := answer["status"].(int); refused {
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(status)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func shlinkProblem(status int, word string) shlinkObject {
	return shlinkObject{"status": status, "type": "https://shlink.io/api/error/" + word, "title": word, "detail": word}
}

func (s *Shlink) answer(r *http.Request) shlinkObject {
	path, known := strings.CutPrefix(r.URL.Path, "/rest/v3")
	switch {
	case !known:
		return shlinkProblem(http.StatusNotFound, "not-found")
	case r.Header.Get("X-Api-Key") != ShlinkKey:
		return shlinkProblem(http.StatusUnauthorized, "invalid-api-key")
	case path == "/short-urls":
		return shlinkObject{"shortUrls": shlinkPage(r, s.links, 10, (*ShlinkLink).describe)}
	case path == "/visits":
		return shlinkObject{"visits": shlinkObject{
			"nonOrphanVisits": shlinkSummary(s.links...), "orphanVisits": shlinkObject{"total": 4, "nonBots": 3, "bots": 1},
		}}
	case path == "/domains":
		none := shlinkObject{"baseUrlRedirect": nil, "regular404Redirect": nil, "invalidShortUrlRedirect": nil}
		usual := shlinkObject{"baseUrlRedirect": "https://example.com/home", "regular404Redirect": nil, "invalidShortUrlRedirect": nil}
		return shlinkObject{"domains": shlinkObject{
			"data": []shlinkObject{{"domain": ShlinkDomain, "isDefault": true, "redirects": none}}, "defaultRedirects": usual,
		}}
	}
	slash := strings.LastIndex(path, "/")
	code := strings.TrimPrefix(path[:slash], "/short-urls/")
	at, found := slices.BinarySearchFunc(s.links, &ShlinkLink{Code: code, Domain: r.URL.Query().Get("domain")}, compareShlinkLinks)
	if !found {
		missing := shlinkProblem(http.StatusNotFound, "short-url-not-found")
		missing["shortCode"] = code
		return missing
	} else if path[slash:] == "/visits" {
		return shlinkObject{"visits": s.links[at].visitsPage(r)}
	}
	rules := []shlinkObject{}
	for i, rule := range s.links[at].Rules {
		rules = append(rules, shlinkObject{
			"longUrl": rule.LongURL, "priority": i + 1, "conditions": []shlinkObject{{"type": rule.Type, "matchKey": nil, "matchValue": rule.Value}},
		})
	}
	return shlinkObject{"defaultLongUrl": s.links[at].LongURL, "redirectRules": rules}
}

func shlinkPage[T any](r *http.Request, items []T, usualSize int, describe func(T) shlinkObject) shlinkObject {
	page, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("itemsPerPage"), strconv.Itoa(usualSize)))
	data := []shlinkObject{}
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		data = append(data, describe(item))
	}
	return shlinkObject{"data": data, "pagination": shlinkObject{
		"currentPage": page, "pagesCount": max((len(items)+size-1)/size, 1), "itemsPerPage": size, "itemsInCurrentPage": len(data),
		"totalItems": len(items),
	}}
}

// shlinkZone is that of the server, in which it gives its times.
var shlinkZone = time.FixedZone("", 2*60*60)

func shlinkTime(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.In(shlinkZone).Format(time.RFC3339)
}

func nullIfZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func shlinkSummary(links ...*ShlinkLink) shlinkObject {
	var total, bots int
	for _, link := range links {
		for _, visit := range link.Visits {
			if total++; visit.Bot {
				bots++
			}
		}
	}
	return shlinkObject{"total": total, "nonBots": total - bots, "bots": bots}
}

func (l *ShlinkLink) describe() shlinkObject {
	return shlinkObject{
		"shortCode": l.Code, "shortUrl": "https://" + cmp.Or(l.Domain, ShlinkDomain) + l.BasePath + "/" + l.Code, "longUrl": l.LongURL,
		"dateCreated": shlinkTime(cmp.Or(l.Created, time.Unix(1_600_000_000, 0))), "visitsSummary": shlinkSummary(l),
		"tags": append([]string{}, l.Tags...), "domain": nullIfZero(l.Domain), "title": nullIfZero(l.Title),
		"meta": shlinkObject{
			"validSince": shlinkTime(l.ValidSince), "validUntil": shlinkTime(l.ValidUntil), "maxVisits": nullIfZero(l.MaxVisits),
		},
		"crawlable": false, "forwardQuery": !l.KeepsQuery, "hasRedirectRules": len(l.Rules) > 0,
	}
}

// visitsPage gives the latest to arrive first, as Shlink orders them by id.
func (l *ShlinkLink) visitsPage(r *http.Request) shlinkObject {
	from, _ := time.Parse(time.RFC3339, r.URL.Query().Get("startDate"))
	until, _ := time.Parse(time.RFC3339, r.URL.Query().Get("endDate"))
	var visits []*ShlinkVisit
	for i := range slices.Backward(l.Visits) {
		if second := l.Visits[i].At.Unix(); second >= from.Unix() && (until.IsZero() || second <= until.Unix()) {
			visits = append(visits, &l.Visits[i])
		}
	}
	return shlinkPage(r, visits, max(len(visits), 1), func(visit *ShlinkVisit) shlinkObject {
		described := shlinkObject{
			"referer": visit.Referer, "date": shlinkTime(visit.At), "userAgent": visit.UserAgent, "potentialBot": visit.Bot,
			"visitedUrl": nil, "visitLocation": nil,
		}
		if visit.Country != "" {
			described["visitLocation"] = shlinkObject{
				"countryCode": visit.Country, "countryName": visit.Country, "regionName": visit.Region, "cityName": visit.City,
				"latitude": 48.1, "longitude": 11.6, "timezone": "Europe/Berlin", "isEmpty": false,
			}
		}
		return described
	})
}
