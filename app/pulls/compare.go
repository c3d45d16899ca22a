package pulls

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"terse/app/links"
	"terse/internal/text"
	"terse/models"
)

// compare holds one page of the source, as it is now, against what is here. After the last it adds what no link stands for.
func (r *run) compare(ctx context.Context) error {
	page, err := r.list(ctx, r.pull.PagesDone)
	if err != nil {
		return err
	}
	// A link that the list repeats, as it does when another is added before it, counts once.
	fresh := slices.DeleteFunc(slices.Clone(page.links), func(link *listed) bool {
		return link.known != nil && link.known.PullID == r.pull.ID
	})
	found, err := r.comparePage(ctx, fresh)
	if err != nil {
		return err
	}
	changes := map[string]any{"links_here": plus("links_here", found.links), "visits_here": plus("visits_here", found.visits)}
	var whole wholeSource
	if page.last {
		if whole, err = r.examineSource(ctx); err != nil {
			return err
		}
		changes["source_visits"] = whole.visits
	}
	return r.db.Write(ctx, func(tx *models.Tx) error {
		err := tx.Model(&models.PulledLink{}).Where(models.Among(tx.DB, "link_id", idsOf(page.links))).
			Update("pull_id", r.pull.ID).Error
		if err := cmp.Or(err, r.differ(tx, found.missing, false), r.differ(tx, found.unlike, true)); err != nil {
			return err
		}
		if page.last {
			if changes["notes"], err = r.conclude(tx, page.total, whole); err != nil {
				return err
			}
		}
		return r.advance(tx, 1, int64(len(page.links)), page, changes)
	})
}

// conclude lists the links that Shlink has not shown, and returns the notes as they are stored.
func (r *run) conclude(tx *models.Tx, total int64, whole wholeSource) (string, error) {
	notes := whole.notes
	var accounted int64
	err := tx.Raw(`SELECT (SELECT count(*) FROM pulled_links WHERE workspace_id = @workspace AND pull_id = @pull) +
		(SELECT count(*) FROM pull_differences d WHERE d.pull_id = @pull
			AND NOT EXISTS (SELECT 1 FROM pulled_links p WHERE p.address = d.address AND p.workspace_id = @workspace))`,
		sql.Named("workspace", r.pull.WorkspaceID), sql.Named("pull", r.pull.ID)).Scan(&accounted).Error
	if err != nil {
		return "", err
	}
	unlisted := "Shlink no longer lists it, and it is still here."
	if accounted < total {
		unlisted = "Shlink did not list it this time, so it was not compared."
		notes = append(notes, "Shlink’s list shifted while it was read, and left out "+text.Count(total-accounted, "link")+
			". Run the import again.")
	}
	err = tx.Exec(`INSERT INTO pull_differences (pull_id, address, reason) SELECT ?, address, ? FROM pulled_links
		WHERE workspace_id = ? AND pull_id < ? AND host IN ? ON CONFLICT DO NOTHING`,
		r.pull.ID, unlisted, r.pull.WorkspaceID, r.pull.ID, whole.hosts).Error
	encoded, _ := json.Marshal(notes) // Strings always encode.
	return string(encoded), err
}

// comparison is that of one page. Links and visits count those of the source's that are here.
type comparison struct {
	links, visits   int64
	missing, unlike map[string]string
}

func (r *run) comparePage(ctx context.Context, page []*listed) (found comparison, err error) {
	there, err := r.settingsThere(ctx, page)
	if err != nil {
		return found, err
	}
	here, err := r.linksHere(ctx, page)
	if err != nil {
		return found, err
	}
	brought, err := r.broughtFor(ctx, page)
	if err != nil {
		return found, err
	}
	counted, err := r.analytics.LinkVisits(ctx, idsOf(page))
	if err != nil {
		return found, err
	}
	found.missing, found.unlike = map[string]string{}, map[string]string{}
	for i, listed := range page {
		var link *links.Link
		if listed.known != nil {
			link = here[listed.known.LinkID]
		}
		if link == nil {
			found.missing[listed.address] = r.whyMissing(listed)
			continue
		}
		// The statistics must bear the marks out. They also hold the visits that were made here, which are not Shlink's.
		visits := min(brought[link.ID].Visits, counted[link.ID].Total())
		found.links, found.visits = found.links+1, found.visits+visits
		reasons := []string{listed.unread}
		if there[i] != nil {
			reasons = there[i].unlike(settingsHere(link))
		}
		if visits != listed.VisitsSummary.Total {
			reasons = append(reasons, twoSides("Visits", humanize.Comma(listed.VisitsSummary.Total), humanize.Comma(visits)))
		}
		if link.Status == links.Blocked {
			reasons = append(reasons, "It is blocked here.")
		} else if r.pastKeeping(listed) {
			reasons = append(reasons, expiredLongAgo)
		}
		if len(reasons) > 0 {
			found.unlike[listed.address] = strings.Join(reasons, " ")
		}
	}
	return found, nil
}

const expiredLongAgo = "It expired more than 30 days ago, so only its name is kept here, and not its visits."

func (r *run) pastKeeping(link *listed) bool {
	return link.Meta.ValidUntil != nil && link.Meta.ValidUntil.Add(links.KeptAfterExpiry).Before(r.db.Now())
}

func (r *run) whyMissing(link *listed) string {
	if r.pastKeeping(link) {
		return expiredLongAgo
	}
	return "It is not here. It may have been made or deleted during the import, so run that again."
}

func twoSides(label, theirs, ours string) string {
	return label + ": " + theirs + " in Shlink, " + ours + " here."
}

func (s *settings) unlike(here *settings) (reasons []string) {
	show := func(value string) string {
		if value == "" {
			return "none"
		}
		return fmt.Sprintf("“%.400s”", value)
	}
	if s.unusable != nil {
		reasons = append(reasons, s.unusable.Error())
	}
	for _, field := range fields {
		if theirs, ours := field.spell(s), field.spell(here); theirs != ours && (s.unusable == nil || theirs != "") {
			reasons = append(reasons, twoSides(field.label, show(theirs), show(ours)))
		}
	}
	return reasons
}
