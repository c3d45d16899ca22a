package links

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terse/app/accounts"
	"terse/app/destination"
	"terse/app/fault"
	"terse/app/reputation"
	"terse/app/slugs"
	"terse/models"
)

// Arrived is what became of an Arrival. If nothing is set, it is a link just as it was asked for.
type Arrived struct {
	Refusal error
	// PresentAs is the name under which the workspace had the link already.
	PresentAs string
	// Changes are sentences on how the new link differs.
	Changes []string
}

// errUnready rolls an import's transaction back for work that cannot be done inside one.
var errUnready = errors.New("some drafts need a check or another code")

// Import makes up to MaxBatch links under the same rules as Create, at the pace of the reputation
// sources. It calls record, with a result for each arrival, in the transaction that saves them.
func (s *Service) Import(ctx context.Context, actor accounts.Actor, arrivals []Arrival, record func(*models.Tx, []Arrived) error) error {
	refusals, drafts, known := make([]error, len(arrivals)), make([]*draft, len(arrivals)), places{}
	var urls []destination.URL
	for i, arrival := range arrivals {
		d, err := s.newArrival(ctx, actor, arrival, known)
		if _, refused := fault.As(err); refused {
			refusals[i] = err
		} else if err != nil {
			return err
		} else {
			drafts[i], urls = d, append(urls, d.url)
		}
	}
	gate, err := s.Gate.ForBatch(ctx, urls)
	if err != nil {
		return err
	}
	for first := true; ; first = false {
		for i, d := range drafts {
			if d == nil {
				continue
			}
			err := s.prepare(ctx, gate, d, first)
			if _, refused := fault.As(err); refused {
				refusals[i], drafts[i] = err, nil
			} else if err != nil {
				return err
			}
		}
		live := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d == nil })
		err := s.DB.Write(ctx, func(tx *models.Tx) error {
			if err := s.insertArrivals(tx, actor.WorkspaceID, live); err != nil {
				return err
			}
			results, err := resultsOf(tx, drafts, refusals)
			if err != nil {
				return err
			}
			return record(tx, results)
		})
		if err == nil {
			s.announce(live)
		}
		if !errors.Is(err, errUnready) {
			return err
		}
	}
}

// prepare does what a draft needs outside the transaction. An outside source is asked only once a round has
// shown that the draft would be saved, or a file far past the quota, or run twice, would cost a call for each row.
func (s *Service) prepare(ctx context.Context, gate *reputation.Gate, d *draft, first bool) (err error) {
	if !d.past.named && (first || errors.Is(d.refusal, slugs.ErrCodeTaken)) {
		if d.link.Code, err = s.Codes.Next(ctx); err != nil {
			return err
		}
	}
	if d.past.checked || (len(s.Gate.Sources) > 0 && (first || !d.admitted())) {
		return nil
	}
	for range 1 + len(d.link.Controls().Detours()) {
		if err := s.Gate.Pace(ctx); err != nil {
			return err
		}
	}
	if err := s.check(ctx, gate, d); ctx.Err() != nil || err != nil {
		return cmp.Or(ctx.Err(), err) // A check that was cut off says nothing about the row.
	}
	d.past.checked = true
	return nil
}

func (s *Service) insertArrivals(tx *models.Tx, workspaceID int64, drafts []*draft) error {
	in, err := admitAll(tx, workspaceID, drafts, s.DB.Now())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(drafts, func(d *draft) bool {
		return errors.Is(d.refusal, slugs.ErrCodeTaken) || (d.admitted() && !d.past.checked)
	}) {
		return errUnready
	}
	if err := s.save(in, workspaceID, drafts); err != nil {
		return err
	}
	for _, d := range drafts {
		if d.admitted() && d.link.UsedClicks > 0 {
			if err := tx.Exec("UPDATE links SET used_clicks = ? WHERE id = ?", d.link.UsedClicks, d.link.ID).Error; err != nil {
				return err
			}
		}
	}
	return nil
}

// settle gives an admitted arrival those of its earlier names that are free, and notes how it was changed.
func (in *insertion) settle(d *draft) {
	link, past := &d.link, d.past
	past.changes = slices.Clone(past.fixed)
	for i, name := range past.earlier {
		if _, err := in.claims.CheckImported(link, name); err != nil {
			past.changes = append(past.changes, fmt.Sprintf("Its other name %q was left out, because it is taken.", name.Text))
		} else {
			in.claims.AddName(link, name, -1-i)
		}
	}
	if end := link.ExpiresAt; end != nil && end.Before(d.expiry.At) {
		past.changes = append(past.changes, fmt.Sprintf("Its expiry was shortened to %s, the most that the %s tier allows.", spell(*end, d.zone), in.plan.Tier.Name))
	}
}

// resultsOf tells a name that is taken from a row that was imported before, by where the name leads.
func resultsOf(tx *models.Tx, drafts []*draft, refusals []error) ([]Arrived, error) {
	var ids []int64
	for _, d := range drafts {
		if d != nil && d.past.rival != nil {
			ids = append(ids, *d.past.rival)
		}
	}
	var rivals []models.Link
	if len(ids) > 0 {
		if err := tx.Select("id", "code", "destination").Where("id IN ?", ids).Find(&rivals).Error; err != nil {
			return nil, err
		}
	}
	results := make([]Arrived, len(drafts))
	for i, d := range drafts {
		switch {
		case d == nil:
			results[i].Refusal = refusals[i]
		case d.repeatOf != nil:
			results[i].PresentAs = d.repeatOf.Code
		case d.refusal == nil:
			results[i].Changes = d.past.changes
		default:
			same := func(rival models.Link) bool {
				return d.past.rival != nil && rival.ID == *d.past.rival && rival.Destination == d.url.Text
			}
			if found := slices.IndexFunc(rivals, same); found >= 0 {
				results[i].PresentAs = rivals[found].Code
			} else {
				results[i].Refusal = d.refusal
			}
		}
	}
	return results, nil
}
