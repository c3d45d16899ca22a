package links

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/reputation"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// ImportResult is what became of an ImportRequest.
type ImportResult struct {
	Refusal error
	// LinkID is that of the new link, or of the one that was present.
	LinkID int64
	// PresentAs is the name under which the workspace had the link already.
	PresentAs string
	// Changes are sentences on how the link differs from what was asked for.
	Changes []string
	// MovedFrom lists the link's hosts that the workspace does not have.
	MovedFrom []string
	// TakesSlot says that it is a new link, which counts against the quota.
	TakesSlot bool
}

// errUnready rolls an import's transaction back for work that cannot be done inside one.
var errUnready = errors.New("some drafts need a check or another code")

// Import makes up to MaxBatch links under the same rules as Create, at the pace of the reputation
// sources. It calls record, with a result for each request, in the transaction that saves them.
func (s *Service) Import(
	ctx context.Context, actor access.Actor, requests []ImportRequest, record func(*models.Tx, []ImportResult) error,
) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	drafts, refusals, err := s.newImportDrafts(ctx, actor, requests)
	if err != nil {
		return err
	}
	var urls []destination.URL
	for _, d := range withoutNil(drafts) {
		urls = append(urls, d.url)
	}
	gate, err := s.gate.ForBatch(ctx, urls)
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
		live := withoutNil(drafts)
		err := s.db.Write(ctx, func(tx *models.Tx) error {
			if err := s.insertImported(tx, actor.WorkspaceID, live); err != nil {
				return err
			}
			return record(tx, resultsOf(drafts, refusals))
		})
		if err == nil {
			s.announce(live)
			s.resolver.Announce(addedKeys(live)...)
		}
		if !errors.Is(err, errUnready) {
			return err
		}
	}
}

func withoutNil(drafts []*draft) []*draft {
	return slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d == nil })
}

// prepare does what a draft needs outside the transaction. An outside source is asked only once a round has
// shown that the draft would be saved, or a file far past the quota, or run twice, would cost a call for each row.
func (s *Service) prepare(ctx context.Context, gate *reputation.Gate, d *draft, first bool) (err error) {
	if !d.imported.named() && (first || errors.Is(d.refusal, slugs.ErrCodeTaken)) {
		if d.link.Code, err = s.nextCode(ctx); err != nil {
			return err
		}
	}
	if d.imported.checked || (s.gate.CallsOut() && (first || !d.admitted())) {
		return nil
	}
	for range 1 + len(d.link.Controls().Alternates()) {
		if err := s.gate.Pace(ctx); err != nil {
			return err
		}
	}
	if err := s.check(ctx, gate, d); ctx.Err() != nil || err != nil {
		return cmp.Or(ctx.Err(), err) // A check that was cut off says nothing about the row.
	}
	d.imported.checked = true
	return nil
}

func (s *Service) insertImported(tx *models.Tx, workspaceID int64, drafts []*draft) error {
	in, err := beginInsertion(tx, workspaceID, drafts, s.db.Now())
	if err != nil {
		return err
	}
	names, err := newNaming(tx.DB, in.claims, workspaceID)
	if err != nil {
		return err
	}
	for _, d := range drafts {
		d.refusal = in.admitImported(d, names)
		if _, refused := fault.As(d.refusal); d.refusal != nil && !refused {
			return d.refusal
		}
	}
	if slices.ContainsFunc(drafts, func(d *draft) bool {
		return errors.Is(d.refusal, slugs.ErrCodeTaken) || (d.admitted() && !d.imported.checked)
	}) {
		return errUnready
	}
	if err := s.save(in, workspaceID, drafts); err != nil {
		return err
	}
	var withEarlierNames []int64
	for _, d := range drafts {
		if d.admitted() {
			if err := saveUsedClicksAndBlock(tx, d); err != nil {
				return err
			}
		}
		if d.admitted() && len(d.imported.names) > 1 {
			withEarlierNames = append(withEarlierNames, d.link.ID)
		} else if len(d.imported.added) > 0 {
			withEarlierNames = append(withEarlierNames, d.repeatOf.ID)
		}
	}
	return relabel(tx, withEarlierNames...)
}

func (in *insertion) admitImported(d *draft, names *naming) error {
	if err := in.checkStillAllowed(d); err != nil {
		return err
	}
	free, err := names.choose(d)
	if err != nil || d.repeatOf != nil {
		return err
	}
	if err := in.admit(d); err != nil || d.repeatOf != nil {
		return err
	}
	names.give(d, free)
	d.settleEnd(in.plan.Tier)
	return nil
}

// blockSource marks a block that came with its link. Like any other, it holds until an admin lifts it.
const blockSource = "import"

// saveUsedClicksAndBlock stores what a link's own row does not take.
func saveUsedClicksAndBlock(tx *models.Tx, d *draft) error {
	if d.link.UsedClicks > 0 {
		if err := tx.Exec("UPDATE links SET used_clicks = ? WHERE id = ?", d.link.UsedClicks, d.link.ID).Error; err != nil {
			return err
		}
	}
	if !d.imported.blocked {
		return nil
	}
	block := blocks.OnLink(&d.link)
	block.Source, block.Reason = blockSource, "It was blocked on the service that it was imported from."
	return tx.Create(&block).Error
}

func resultsOf(drafts []*draft, refusals []error) []ImportResult {
	results := make([]ImportResult, len(drafts))
	for i, d := range drafts {
		switch {
		case d == nil:
			results[i].Refusal = refusals[i]
		case d.refusal != nil:
			results[i].Refusal = d.refusal
		case d.repeatOf != nil:
			results[i] = ImportResult{
				LinkID: d.repeatOf.ID, PresentAs: d.repeatOf.Code, Changes: d.imported.changes, MovedFrom: d.imported.place.foreign,
			}
		default:
			changes := slices.Concat(d.imported.fixed, d.imported.changes)
			results[i] = ImportResult{LinkID: d.link.ID, Changes: changes, MovedFrom: d.imported.place.foreign, TakesSlot: d.link.HoldsSlot}
		}
	}
	return results
}

// addedKeys are those of the names that were given to links which the workspace had already.
func addedKeys(drafts []*draft) (keys []slugs.Key) {
	for _, d := range drafts {
		for _, name := range d.imported.added {
			keys = append(keys, slugs.KeyOf(d.link.DomainID, name.Text))
		}
	}
	return keys
}
