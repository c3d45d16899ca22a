package links

import (
	"context"
	"slices"

	"terse/app/access"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// Expected is what is likely to become of an ImportRequest.
type Expected struct {
	ImportResult
	// ShortURL is set for a new link. It ends at the slash if the code would be generated.
	ShortURL string
	// GetsEnd says that a link which had no end is given one by the tier.
	GetsEnd bool
}

// Forecast says what Import would do now on a tier, and changes nothing. It weighs neither the quota nor safety.
func (s *Service) Forecast(ctx context.Context, actor access.Actor, tier models.Tier, requests []ImportRequest) ([]Expected, error) {
	drafts, refusals, err := s.newImportDrafts(ctx, actor, requests)
	if err != nil {
		return nil, err
	}
	readable := withoutNil(drafts)
	var keys []slugs.Key
	for _, d := range readable {
		keys = append(keys, d.keys()...)
	}
	claims, err := slugs.ReadKeys(s.db.Read(ctx), keys...)
	if err != nil {
		return nil, err
	}
	names, err := newNaming(s.db.Read(ctx), claims, actor.WorkspaceID)
	if err != nil {
		return nil, err
	}
	repeats, err := s.liveRepeats(ctx, actor.WorkspaceID, readable)
	if err != nil {
		return nil, err
	}
	for _, d := range readable {
		d.refusal = s.rehearse(d, tier, names, repeats)
		if _, refused := fault.As(d.refusal); d.refusal != nil && !refused {
			return nil, d.refusal
		}
	}
	expected := make([]Expected, len(drafts))
	for i, result := range resultsOf(drafts, refusals) {
		if expected[i].ImportResult = result; drafts[i] != nil && drafts[i].admitted() {
			expected[i].ShortURL = s.hosts.ShortURL(drafts[i].host, "") + drafts[i].link.Code
			expected[i].GetsEnd = result.TakesSlot && drafts[i].expiry.At.IsZero() && drafts[i].link.ExpiresAt != nil
		}
	}
	return expected, nil
}

func (s *Service) liveRepeats(ctx context.Context, workspaceID int64, drafts []*draft) (map[string]*models.Link, error) {
	live := map[string]*models.Link{}
	for keys := range slices.Chunk(dedupeKeys(drafts), MaxBatch) {
		earlier, err := models.Repeats(s.db.Read(ctx), workspaceID, keys)
		if err != nil {
			return nil, err
		}
		for _, link := range earlier {
			if !link.Expired(s.db.Now()) {
				live[string(link.DedupeKey)] = link
			}
		}
	}
	return live, nil
}

// rehearse takes the steps of admitImported that need no transaction.
func (s *Service) rehearse(d *draft, tier models.Tier, names *naming, repeats map[string]*models.Link) error {
	if err := d.checkTierHasDomains(tier); err != nil {
		return err
	}
	free, err := names.choose(d)
	if err != nil || d.repeatOf != nil {
		return err
	}
	if d.repeatOf = d.repeatAmong(repeats); d.repeatOf != nil {
		return nil
	}
	if err := d.fitTo(tier, s.db.Now()); err != nil {
		return err
	}
	if d.imported.named() {
		names.claims.Add(&d.link, 0)
		names.give(d, free)
	}
	d.settleEnd(tier)
	return nil
}
