package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"terse/app/demo"
	"terse/models"
)

const campaignClicks = 5_000_000

// year uses a zone that cuts UTC days.
func year() string {
	return "tz=Asia/Kolkata&from=" + time.Now().AddDate(0, 0, -364).Format(time.DateOnly)
}

// campaigns filters by the tag that every link has, and the country with the most clicks.
func (b *bench) campaigns() error {
	s, err := b.sample(popularLinks, campaignClicks)
	if err != nil {
		return err
	}
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	if err := terse.requireClicks("/v1/stats?tag=sample&"+year(), campaignClicks); err != nil {
		return err
	}
	stats, log := "/v1/stats?"+year(), "/clicks?"+year()
	err = b.timeSlowest(terse, "A workspace's year by tag and country, 5,000,000 clicks over 10,000 links", 500*time.Millisecond,
		map[string]string{"unfiltered": stats, "by tag": stats + "&tag=sample", "by tag and country": stats + "&tag=sample&country=US"})
	if err != nil {
		return err
	}
	err = b.timeSlowest(terse, "First page of the click log", 50*time.Millisecond, map[string]string{
		"the workspace's": "/v1" + log, "a link's": "/v1/urls/" + demo.Alias + log, "by tag and country": "/v1" + log + "&tag=sample&country=US",
	})
	if err != nil {
		return err
	}
	return b.storedBytes(s)
}

func (n *node) requireClicks(path string, want int) error {
	counted, err := n.clicks(path)
	if err == nil && counted != want {
		err = fmt.Errorf("the year has %d clicks, not %d; if the sample data is old, delete it", counted, want)
	}
	return err
}

func (b *bench) storedBytes(s sample) error {
	db, err := models.Open(b.ctx, models.Options{DataDir: s.dir, Now: time.Now})
	if err != nil {
		return err
	}
	var blocks float64
	err = db.Read(b.ctx).Raw("SELECT sum(length(content)) FROM click_blocks").Scan(&blocks).Error
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	file, err := os.Stat(filepath.Join(s.dir, models.SQLiteFile))
	if err != nil {
		return err
	}
	b.row("Stored bytes for a click, after merging", "20", blocks/campaignClicks <= 20,
		"%.1f in blocks; %.1f for the whole file, with the sums and the links", blocks/campaignClicks, float64(file.Size())/campaignClicks)
	return nil
}

// reportMemory starts a fresh node for each question, since a peak never falls.
func (b *bench) reportMemory() error {
	var worst [2]float64
	var which string
	for _, path := range []string{
		"/v1/stats?", "/v1/stats?tag=sample&device=Mobile&", "/v1/stats.csv?report=links&interval=hour&", "/v1/clicks?city=Nowhere&",
		"/v1/clicks.csv?",
	} {
		var peaks [2]float64
		for i, clicks := range []int{campaignClicks, 10 * campaignClicks} {
			s, err := b.sample(popularLinks, clicks)
			if err != nil {
				return err
			}
			if peaks[i], err = b.peakAfter(s, path+year()); err != nil {
				return err
			}
		}
		if fmt.Fprintf(os.Stderr, "%s %.0f MB\n", path, peaks); which == "" || peaks[1]/peaks[0] > worst[1]/worst[0] {
			worst, which = peaks, path[:len(path)-1]
		}
	}
	b.row("Memory at 50,000,000 clicks against 5,000,000, the worst report or export", "1.5 ×", worst[1] <= 1.5*worst[0],
		"%.0f MB: %.2f × (`%s`)", worst[1], worst[1]/worst[0], which)
	return nil
}

func (b *bench) peakAfter(s sample, path string) (float64, error) {
	terse, err := b.serveTerse(s)
	if err != nil {
		return 0, err
	}
	defer terse.stop()
	request, err := http.NewRequestWithContext(b.ctx, http.MethodGet, "http://"+terse.address+path, nil)
	if err != nil {
		return 0, err
	}
	request.Header = terse.bearer()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s answered %s", path, response.Status)
	}
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0, err
	}
	return terse.megabytes("VmHWM")
}
