package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const recoveryTarget = 30 * time.Second

func report(ctx context.Context, w *workload, outcomes []outcome) (missed error) {
	row := func(met bool, cells ...string) {
		verdict := "yes"
		if !met {
			verdict, missed = "**no**", errors.New("a target was missed")
		}
		fmt.Printf("| %s | %s |\n", strings.Join(cells, " | "), verdict)
	}
	var unhealed error
	fmt.Print("| Fault | Failed visits | Clicks counted | Longest without a create | Met |\n| --- | ---: | ---: | ---: | --- |\n")
	for _, seen := range outcomes {
		extra := seen.clicks - (seen.visits - seen.failed)
		row(seen.visits > 0 && seen.failed == 0 && extra >= 0 && extra <= seen.fault.extraClicks &&
			seen.withoutCreates <= recoveryTarget && seen.unhealed == nil,
			seen.fault.title, share(seen.failed, seen.visits), humanize.Comma(seen.clicks), fmt.Sprintf("%.1f s", seen.withoutCreates.Seconds()))
		if seen.unhealed != nil {
			unhealed = fmt.Errorf("the lost member did not rejoin: %w", seen.unhealed)
		}
	}

	fmt.Print("\n| Over the whole drill | Seen | Met |\n| --- | --- | --- |\n")
	// A row with nothing checked has shown nothing.
	none := func(name string, failed, checked int64, what string) {
		row(failed == 0 && checked > 0, name, share(failed, checked)+" "+what)
	}
	lost, made := w.lostLinks(ctx)
	none("Acknowledged links or edits lost", lost, made, "links")
	none("Codes given twice", w.reused.Load(), made, "links")
	none("Quota exceeded", w.overQuota.Load(), w.quotaRefusals.Load(), "times at the limit")
	none("A new link that is 404 on a node", w.newMissing.Load(), w.newChecked.Load(), "answers")
	none("An edit or block unseen on a node after 1 s", w.changesUnseen.Load(), w.changesChecked.Load(), "answers")
	checks, err := w.terse(ctx, "doctor")
	row(err == nil, "`terse doctor` afterwards", fmt.Sprintf("%d checks hold", strings.Count(checks, "ok ")))
	return errors.Join(missed, unhealed, err)
}

func share(part, whole int64) string { return humanize.Comma(part) + " of " + humanize.Comma(whole) }

// lostLinks asks the API as well, since a visit could be answered from a cache that has outlived the row.
// It allows for an edit or a block that was committed but whose answer was lost.
func (w *workload) lostLinks(ctx context.Context) (lost, made int64) {
	for code, destination := range w.acknowledged.Range {
		want := fmt.Sprint(destination)
		stored := w.call(ctx, http.MethodGet, fmt.Sprint("/v1/urls/", code), w.makerKey, nil)
		visit := w.call(ctx, http.MethodHead, fmt.Sprint("/", code), "", nil)
		kept := stored.status == http.StatusOK && strings.HasPrefix(stored.body.LongURL, want)
		redirects := visit.status == http.StatusFound && strings.HasPrefix(visit.location, want)
		blocked := want == "" && visit.status == http.StatusForbidden
		if made++; !kept || (!redirects && !blocked) {
			lost++
		}
	}
	return lost, made
}

// countedClicks waits for the figure to reach what was served, and then to stand still.
func (w *workload) countedClicks(ctx context.Context, served int64) (counted int64) {
	_ = await(ctx, func() error {
		before := counted
		time.Sleep(time.Second)
		stats := w.call(ctx, http.MethodGet, "/v1/stats", w.visitedKey, nil)
		if counted = stats.body.Clicks; stats.status != http.StatusOK || counted < served || counted != before {
			return errors.New("not yet")
		}
		return nil
	})
	return counted
}
