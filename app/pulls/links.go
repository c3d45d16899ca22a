package pulls

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/shlink"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// bringLinks takes one page: it makes the links that are new, and then changes those that have changed in Shlink.
func (r *run) bringLinks(ctx context.Context) error {
	page, err := r.list(ctx, r.pull.PagesDone)
	if err != nil {
		return err
	}
	there, err := r.settingsThere(ctx, page.links)
	if err != nil {
		return err
	}
	if err := r.makeNew(ctx, page.links, there); err != nil {
		return err
	}
	outcome, err := r.followChanges(ctx, page.links, there)
	if err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx *models.Tx) error {
		if _, err := plans.Lock(tx, r.pull.WorkspaceID); err != nil { // Links and the pull's row are locked after this everywhere else.
			return err
		}
		for _, row := range outcome.followed {
			if err := tx.Model(row).Update("digests", row.Digests).Error; err != nil {
				return err
			}
		}
		for _, link := range page.links {
			if err := r.spendLimit(tx, link); err != nil {
				return err
			}
		}
		if err := r.differ(tx, outcome.refused, false); err != nil {
			return err
		}
		return r.advance(tx, 1, int64(len(page.links)), page, map[string]any{"updated": plus("updated", outcome.updated)})
	})
}

// spendLimit counts Shlink's new visits against a link's limit. They include bots, as they do there.
func (r *run) spendLimit(tx *models.Tx, link *listed) error {
	total := link.VisitsSummary.Total
	if link.known == nil || link.Meta.MaxVisits == nil || total <= link.known.UsedThere {
		return nil
	}
	if spent, err := r.links.SpendClicks(tx, link.known.LinkID, total-link.known.UsedThere); !spent {
		return err
	}
	return tx.Model(link.known).Update("used_there", total).Error
}

func (r *run) makeNew(ctx context.Context, page []*listed, there []*settings) error {
	var requests []links.ImportRequest
	var asked []int
	refused := map[string]string{}
	for i, link := range page {
		switch s := there[i]; {
		case link.known != nil:
		case s == nil:
			refused[link.address] = notImported + link.unread
		case s.host != "" && (r.claimed[s.host] == nil || !r.claimed[s.host].Verified()):
			refused[link.address] = notImported + "Add and verify " + s.host + " under Domains, and run the import again."
		default:
			requests, asked = append(requests, s.request(link)), append(asked, i)
		}
	}
	if len(requests)+len(refused) == 0 {
		return nil
	}
	return r.links.Import(ctx, r.actor, requests, func(tx *models.Tx, results []links.ImportResult) error {
		created := 0
		for n, result := range results {
			link := page[asked[n]]
			row := &models.PulledLink{LinkID: result.LinkID, WorkspaceID: r.pull.WorkspaceID, Address: link.address, Host: link.host}
			if result.Refusal == nil && result.PresentAs == "" {
				row.Digests, row.UsedThere, created = there[asked[n]].digests(), requests[n].UsedClicks, created+1
			} else if result.Refusal == nil {
				// What a link that was here first has used is taken to be what a file said of Shlink's.
				used := linkquery.ByID(tx.DB, result.LinkID).Select("l.used_clicks").Scan(&row.UsedThere)
				result.Refusal = cmp.Or(used.Error, untie(tx, result.LinkID, link))
			}
			if _, isFault := fault.As(result.Refusal); isFault {
				refused[link.address] = notImported + result.Refusal.Error()
			} else if err := cmp.Or(result.Refusal, tie(tx, row)); err != nil {
				return err
			}
		}
		if err := cmp.Or(r.recognise(tx.DB, page), r.differ(tx, refused, false)); err != nil {
			return err
		}
		return r.count(tx, map[string]any{"created": plus("created", created)})
	})
}

func tie(tx *models.Tx, row *models.PulledLink) error {
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(row).Error
}

// untie frees a link that came under the same name on another host, as when Shlink's default domain has changed. It refuses one that
// came from another code, since an alias is found in any case and Shlink's codes are not.
func untie(tx *models.Tx, linkID int64, link *listed) error {
	var earlier models.PulledLink
	if err := tx.Where("link_id = ?", linkID).Find(&earlier).Error; err != nil || earlier.LinkID == 0 || earlier.Address == link.address {
		return err
	}
	if _, name, _ := strings.Cut(earlier.Address, "/"); name != link.name {
		return fault.New(fault.AliasTaken, "Its name leads to the link that came from %s.", earlier.Address)
	}
	return tx.Delete(&earlier).Error
}

const notImported = "It was not imported. "

func (s *settings) request(link *listed) links.ImportRequest {
	request := links.ImportRequest{
		Input: links.Input{
			LongURL: s.longURL, Title: text.Fit(s.title, links.MaxTitle), Tags: fittedTags(s.tags), Domain: s.host,
			Controls: links.Controls{StartsAt: new(spellTime(s.start)), MaxClicks: &s.maxVisits, ForwardQuery: &s.forwardQuery, Rules: &s.rules},
		},
		Names: []slugs.Name{{Text: link.name, Kind: models.SlugCode}}, CreatedAt: link.DateCreated.Time, KeepExpired: true,
		UsedClicks: min(link.VisitsSummary.Total, s.maxVisits),
	}
	if s.end != nil {
		request.ExpiresAt = s.end.Time
	}
	if s.unusable != nil { // Without its rule, the link might send people where they were not meant to go.
		request.RefuseNew = fault.New(fault.Invalid, "%s Change that in Shlink, or make the link here by hand with the same domain, "+
			"name and destination, and run the import again.", s.unusable)
	}
	return request
}

// changeOutcome is what became of the changes to a page's links.
type changeOutcome struct {
	// followed have new digests.
	followed []*models.PulledLink
	updated  int
	refused  map[string]string
}

func (r *run) followChanges(ctx context.Context, page []*listed, there []*settings) (outcome changeOutcome, err error) {
	var changed []*listed
	settingsOf := map[*listed]*settings{}
	for i, link := range page {
		if link.known != nil && there[i] != nil && !bytes.Equal(link.known.Digests, there[i].digests()) {
			changed, settingsOf[link] = append(changed, link), there[i]
		}
	}
	here, err := r.linksHere(ctx, changed)
	if err != nil {
		return outcome, err
	}
	outcome.refused = map[string]string{}
	for _, link := range changed {
		current := here[link.known.LinkID]
		if current == nil {
			continue
		}
		patch, needed := settingsOf[link].patch(link.known.Digests, settingsHere(current), r.db.Now())
		if needed {
			_, err = r.links.Update(ctx, r.actor, current.ID, patch)
		}
		if refusal, refused := fault.As(err); refused { // Its digests stay, so that the next pull tries again.
			outcome.refused[link.address], err = "Its change in Shlink could not be made here. "+refusal.Message, nil
			continue
		} else if err != nil {
			return outcome, err
		} else if needed {
			outcome.updated++
		}
		link.known.Digests = settingsOf[link].digests()
		outcome.followed = append(outcome.followed, link.known)
	}
	return outcome, nil
}

// patch has the fields that have changed in Shlink since it had these digests, so an edit that was made here stays unless Shlink's
// is of the same field. With no digests, the link was here first, and only its empty fields are filled in.
func (s *settings) patch(digests []byte, here *settings, now time.Time) (patch links.Patch, needed bool) {
	wanted, current := *s, s.digests()
	if soon := now.Add(2 * time.Second); s.end != nil && s.end.Before(soon) { // An edit takes no end in the past.
		wanted.end = &shlink.Time{Time: soon}
	}
	if s.unusable != nil { // The comparison lists this.
		wanted.rules, wanted.maxVisits = here.rules, here.maxVisits
	}
	for i, field := range fields {
		changed := field.spell(here) == ""
		if from, to := i*digestBytes, (i+1)*digestBytes; to <= len(digests) {
			changed = !bytes.Equal(digests[from:to], current[from:to])
		}
		if changed && field.spell(&wanted) != field.spell(here) && field.spell(s) != field.spell(here) {
			field.put(&wanted, &patch)
			needed = true
		}
	}
	return patch, needed
}
