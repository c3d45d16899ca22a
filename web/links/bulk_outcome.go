package links

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"terse/app/links"
	"terse/internal/dates"
	"terse/views/ui"
)

// namedInToast is few, since a toast travels in a cookie.
const namedInToast = 2

// outcomeToast words an outcome. The verb says what was done to the links that changed.
func outcomeToast(outcome links.Outcome, verb string) (ui.Tone, string) {
	return toastOf(outcome, verb, outcome.Changed(), "")
}

// renewalToast calls a link renewed only if that leaves it working.
func renewalToast(outcome links.Outcome, zone *time.Location) (ui.Tone, string) {
	var renewed int
	var until string
	stopped := map[links.Status]int{}
	for _, link := range outcome.Done {
		if until = ", with no end date"; link.ExpiresAt != nil {
			until = " until " + link.ExpiresAt.In(zone).Format(dates.LongDate)
		}
		if link.Status.Stopped() {
			stopped[link.Status]++
		} else {
			renewed++
		}
	}
	var problems []string
	for _, c := range []struct {
		status links.Status
		state  string
	}{
		{links.UsedUp, "used up: raise or remove the click limit"},
		{links.Blocked, "blocked"},
		{links.DomainLost, "on a domain that has passed to another workspace"},
	} {
		if n := stopped[c.status]; n > 0 {
			problems = append(problems, english.Plural(n, "link is", "links are")+" still "+c.state+".")
		}
	}
	return toastOf(outcome, "Renewed", renewed, until, problems...)
}

func toastOf(outcome links.Outcome, verb string, changed int, detail string, problems ...string) (ui.Tone, string) {
	problems = append(problems, refusalsOf(outcome)...)
	var sentences []string
	switch count := ui.Count(int64(changed), "link"); {
	case changed == 0:
	case len(problems) > 0:
		sentences = append(sentences, fmt.Sprintf("%s only %s of %d.", verb, count, len(outcome.Done)+len(outcome.Refused)))
	default:
		sentences = append(sentences, verb+" "+count+detail+".")
	}
	sentences = append(sentences, problems...)
	if n := len(outcome.Unchanged); n > 0 {
		sentences = append(sentences, ui.Count(int64(n), "link")+" needed no change.")
	}
	if n := len(outcome.Gone); n > 0 {
		sentences = append(sentences, english.Plural(n, "link was", "links were")+" already deleted.")
	}
	if len(problems) > 0 {
		return ui.Danger, strings.Join(sentences, " ")
	}
	return ui.Success, strings.Join(sentences, " ")
}

// refusalsOf gives each kind of reason once and, if some links were done, names those that were not.
func refusalsOf(outcome links.Outcome) (sentences []string) {
	var names []string
	for i, refusal := range outcome.Refused {
		if !slices.ContainsFunc(outcome.Refused[:i], func(earlier links.Refusal) bool { return earlier.Cause.Kind == refusal.Cause.Kind }) {
			sentences = append(sentences, refusal.Cause.Message)
		}
		if i < namedInToast {
			names = append(names, "/"+refusal.Link.Code)
		}
	}
	if len(names) == 0 || len(outcome.Done) == 0 {
		return sentences
	}
	if unnamed := len(outcome.Refused) - len(names); unnamed > 0 {
		names = append(names, fmt.Sprintf("%d more", unnamed))
	}
	return append(sentences, "Left as before: "+english.WordSeries(names, "and")+".")
}

func refusedLinks(outcome links.Outcome) []*links.Link {
	left := make([]*links.Link, len(outcome.Refused))
	for i, refusal := range outcome.Refused {
		left[i] = refusal.Link
	}
	return left
}
