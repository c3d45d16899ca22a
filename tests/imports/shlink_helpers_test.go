package imports

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// mover is someone who moves in from a Shlink.
type mover struct {
	t *testing.T
	*harness.User
	app     *harness.App
	session *harness.Session
	dns     *fakes.DNS
	shlink  *fakes.Shlink
}

func startMover(t *testing.T, links ...*fakes.ShlinkLink) mover {
	t.Helper()
	app, user, dns := support.StartWithDNS(t, support.AllowPrivate)
	return mover{t, user, app, app.SignIn(user), dns, fakes.StartShlink(t, links...)}
}

// pulled is how a pull ended. Figures are its new links, changed links and new visits.
type pulled struct {
	page             *goquery.Document
	figures, summary string
	notes            []string
	differences      map[string]string
}

func (m mover) pull() pulled {
	m.t.Helper()
	return m.await(support.StartPull(m.session, m.shlink))
}

func (m mover) await(path string) pulled {
	m.t.Helper()
	page := support.AwaitPull(m.t, m.session, path)
	result := pulled{
		page: page, figures: fmt.Sprint(support.Shown(page, ".stat-value")), summary: fmt.Sprint(support.Shown(page, "#summary")),
		differences: map[string]string{},
	}
	for _, record := range support.CSVRecords(m.t, m.session.Get(path+"/differences.csv").Expect(http.StatusOK))[1:] {
		if record[0] == "" {
			result.notes = append(result.notes, record[1])
		} else {
			result.differences[record[0]] = record[1]
		}
	}
	return result
}

func atShlink(code string) string { return fakes.ShlinkDomain + "/" + code }

func daysAgo(days int) time.Time {
	return time.Now().UTC().Truncate(support.OneDay).Add(12*time.Hour).AddDate(0, 0, -days)
}

// visitsFrom makes visits by a person, so many in each second.
func visitsFrom(start time.Time, count, perSecond int) []fakes.ShlinkVisit {
	visits := make([]fakes.ShlinkVisit, count)
	for i := range visits {
		visits[i] = fakes.ShlinkVisit{At: start.Add(time.Duration(i/perSecond) * time.Second), UserAgent: harness.BrowserAgent, Country: "DE"}
	}
	return visits
}

func manyShlinkLinks(count, visitsEach int) []*fakes.ShlinkLink {
	links := make([]*fakes.ShlinkLink, count)
	for i := range links {
		links[i] = &fakes.ShlinkLink{
			Code: fmt.Sprintf("c%04d", i), LongURL: support.NumberedPage(i), Visits: visitsFrom(daysAgo(1+i%20), visitsEach, 2),
		}
	}
	return links
}
