package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"terse/tests/fakes"
)

// pulled is one import from a Shlink.
type pulled struct {
	first, again, p99 time.Duration
	peak              float64
}

func (b *bench) pulls() error {
	small, err := b.pull(10_000)
	if err != nil {
		return err
	}
	large, err := b.pull(100_000)
	if err != nil {
		return err
	}
	ratio := large.first.Seconds() / small.first.Seconds()
	b.row("100,000 links and 1,000,000 visits from Shlink", "300 MB", large.peak <= 300,
		"peak memory %.0f MB, in %.0f s; again with nothing new, %.0f s; redirects meanwhile, p99 %s",
		large.peak, large.first.Seconds(), large.again.Seconds(), milliseconds(large.p99))
	b.row("The same against a tenth of it", "12 ×", ratio <= 12, "%.1f × the time (%.1f s)", ratio, small.first.Seconds())
	return nil
}

// shlinkWith has ten visits for each link, over two years. A tenth go to one link, and the rest are spread evenly.
func shlinkWith(count int) *fakes.Shlink {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Now()
	const history = 700 * 24 * time.Hour
	links := make([]*fakes.ShlinkLink, count)
	for i := range links {
		links[i] = &fakes.ShlinkLink{
			Code: fmt.Sprintf("i%08x", uint32(i)*2654435761), LongURL: fmt.Sprintf("https://shop%d.example.com/articles/%d", i%1000, i),
			Title: fmt.Sprint("Article ", i), Tags: []string{"news", fmt.Sprint("week ", i%52)}, Created: now.Add(-history),
		}
	}
	for i := range 10 * count {
		link := links[random.IntN(count)]
		if i%10 == 0 {
			link = links[count/2]
		}
		link.Visits = append(link.Visits, fakes.ShlinkVisit{
			At: now.Add(-history + history/time.Duration(10*count)*time.Duration(i)), Bot: i%7 == 0,
			UserAgent: fmt.Sprintf("Mozilla/5.0 (X11; Linux x86_64; rv:%d.0) Gecko/20100101 Firefox/%[1]d.0", 100+random.IntN(40)),
			Referer:   fmt.Sprintf("https://site%d.example.net/story", random.IntN(200)),
			Country:   []string{"DE", "FR", "US", "JP"}[random.IntN(4)], Region: "Region", City: fmt.Sprint("City ", random.IntN(500)),
		})
	}
	shlink := &fakes.Shlink{}
	shlink.Add(links...)
	return shlink
}

func (b *bench) pull(links int) (result pulled, err error) {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return result, err
	}
	terse, err := b.serveTerse(s, "TERSE_ALLOW_PRIVATE_HOSTS=true")
	if err != nil {
		return result, err
	}
	defer terse.stop()
	source := httptest.NewServer(shlinkWith(links))
	defer source.Close()
	session, err := terse.session()
	if err != nil {
		return result, err
	}

	_, result.p99, err = terse.visitDuring(s, func() (err error) {
		if result.first, err = terse.pullFrom(source.URL, session); err == nil {
			result.again, err = terse.pullFrom(source.URL, session)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	result.peak, err = terse.megabytes("VmHWM")
	return result, err
}

// pullFrom sends the dashboard's form, and waits for a comparison that finds no difference.
func (n *node) pullFrom(source string, session http.Header) (time.Duration, error) {
	header, form := session.Clone(), url.Values{"source": {source}, "key": {fakes.ShlinkKey}}
	header.Set("Sec-Fetch-Site", "same-origin")
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	start := time.Now()
	started, _, err := send(n.bench.ctx, http.MethodPost, "http://"+n.address+"/app/imports/shlink", header, strings.NewReader(form.Encode()))
	for page := []byte("data-waiting"); err == nil; page, err = n.fetch(started.Get("Location"), session) {
		if bytes.Contains(page, []byte("No link differs")) {
			return time.Since(start), nil
		} else if !bytes.Contains(page, []byte("data-waiting")) || time.Since(start) > 15*time.Minute {
			return 0, errors.New("the import from Shlink did not end with everything here")
		}
		time.Sleep(200 * time.Millisecond)
	}
	return 0, err
}
