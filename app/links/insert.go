package links

import (
	"cmp"
	"context"
	"time"

	"terse/app/admin/dailycounts"
	"terse/app/clicks"
	"terse/app/invalidation"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/internal/panics"
	"terse/models"
)

// insertion saves drafts in one transaction, with the same few statements for one link or for hundreds.
type insertion struct {
	tx     *models.Tx
	now    time.Time
	plan   *plans.Plan
	claims *slugs.Claims
	// repeats holds the workspace's live links by their dedupe key.
	repeats map[string]*models.Link
	// held is the hosts that the workspace was found to hold.
	held map[string]bool
}

// insertQueue says whose creates share a transaction. On PostgreSQL only one workspace's do: they
// would wait for its owner's row anyway. On SQLite everyone's wait for the one writer, and each workspace's fail alone.
func (s *Service) insertQueue(workspaceID int64) int64 {
	if s.db.Postgres() {
		return workspaceID
	}
	return 0
}

func (s *Service) insertBatch(_ int64, drafts []*draft) error {
	byWorkspace := map[int64][]*draft{}
	for _, d := range drafts {
		byWorkspace[d.link.WorkspaceID] = append(byWorkspace[d.link.WorkspaceID], d)
	}
	return s.db.Write(context.Background(), func(tx *models.Tx) error {
		for workspaceID, drafts := range byWorkspace {
			insert := func() error {
				in, err := admitAll(tx, workspaceID, drafts, s.db.Now())
				if err != nil {
					return err
				}
				return s.save(in, workspaceID, drafts)
			}
			if len(byWorkspace) == 1 {
				return insert()
			}
			failure, err := tx.Savepoint(func() error { return panics.Catch(insert) })
			if err != nil {
				return err
			}
			for _, d := range drafts {
				d.failure = failure
			}
		}
		return nil
	})
}

// admitAll gives each draft its outcome. It fails only if the database does.
func admitAll(tx *models.Tx, workspaceID int64, drafts []*draft, now time.Time) (*insertion, error) {
	in, err := beginInsertion(tx, workspaceID, drafts, now)
	if err != nil {
		return nil, err
	}
	for _, d := range drafts {
		d.refusal = in.admit(d)
		if _, refused := fault.As(d.refusal); d.refusal != nil && !refused {
			return nil, d.refusal
		}
	}
	return in, nil
}

// save stores the drafts that were admitted.
func (s *Service) save(in *insertion, workspaceID int64, drafts []*draft) error {
	tx := in.tx
	var links []*models.Link
	var admitted []*draft
	for _, d := range drafts {
		if d.admitted() {
			links, admitted = append(links, &d.link), append(admitted, d)
		}
	}
	if err := tx.Insert(links); err != nil {
		return err
	}
	dailycounts.Add(tx, dailycounts.Links, clicks.DayOf(in.now), workspaceID, len(links))
	replaced, err := in.claims.Save()
	if err != nil {
		return err
	}
	s.feed.Publish(tx, invalidation.Slugs(replaced...)...)
	if err := in.plan.Save(tx); err != nil {
		return err
	}
	var tags []models.LinkTag
	var alternates []models.AlternateDestination
	var ids []int64
	for _, d := range admitted {
		rows, err := alternateRows(&d.link)
		if err != nil {
			return err
		}
		tags, alternates, ids = append(tags, tagRows(&d.link, d.tags)...), append(alternates, rows...), append(ids, d.link.ID)
	}
	if len(alternates) > 0 {
		if err := tx.Insert(alternates); err != nil {
			return err
		}
	}
	if err := tx.Insert(tags); err != nil || len(ids) == 0 {
		return err
	}
	return in.plan.QueueEvent(tx, events.LinkCreated, []int64{workspaceID}, ids)
}

func beginInsertion(tx *models.Tx, workspaceID int64, drafts []*draft, now time.Time) (in *insertion, err error) {
	in = &insertion{tx: tx, now: now, held: map[string]bool{}}
	if in.plan, err = plans.Lock(tx, workspaceID); err != nil {
		return nil, err
	}
	var keys []slugs.Key
	for _, d := range drafts {
		keys = append(keys, d.keys()...)
	}
	if in.claims, err = slugs.LockKeys(tx, keys...); err != nil {
		return nil, err
	}
	return in, in.findRepeats(workspaceID, dedupeKeys(drafts))
}

func dedupeKeys(drafts []*draft) (keys [][]byte) {
	for _, d := range drafts {
		for _, key := range [][]byte{d.link.DedupeKey, nullable.Value(d.imported).otherDedupeKey} {
			if key != nil {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// repeatAmong finds the link that a draft repeats, among live ones by their dedupe keys.
func (d *draft) repeatAmong(live map[string]*models.Link) *models.Link {
	return cmp.Or(live[string(d.link.DedupeKey)], live[string(nullable.Value(d.imported).otherDedupeKey)])
}

// findRepeats never looks beyond the workspace: that would mix tenants' statistics, and let one edit another's link.
func (in *insertion) findRepeats(workspaceID int64, keys [][]byte) error {
	in.repeats = map[string]*models.Link{}
	if len(keys) == 0 {
		return nil
	}
	earlier, err := models.Repeats(in.tx.DB, workspaceID, keys)
	for _, link := range earlier {
		if !link.Expired(in.now) {
			in.repeats[string(link.DedupeKey)] = link
		} else if err := in.plan.Release(in.tx, link.ID, in.now); err != nil {
			return err
		}
	}
	return err
}

// admit finds the link that a draft repeats, or else takes a name and a slot for it.
func (in *insertion) admit(d *draft) error {
	link := &d.link
	d.ownerID = in.plan.OwnerID
	if d.repeatOf = d.repeatAmong(in.repeats); d.repeatOf != nil {
		return nil
	}
	if d.refuseNew != nil {
		return d.refuseNew
	}
	if err := in.checkStillAllowed(d); err != nil {
		return err
	}
	if err := d.fitTo(in.plan.Tier, in.now); err != nil {
		return err
	}
	if err := in.checkName(d); err != nil {
		return err
	}
	if err := useImage(in.tx, link); err != nil {
		return err
	}
	if link.HoldsSlot { // An imported link may have expired already.
		in.plan.Role = d.role
		if err := in.plan.TakeSlot(in.tx, in.now); err != nil {
			return err
		}
	}
	link.Labels = labels(link, d.tags, nil)
	in.claims.Add(link, 0)
	if link.DedupeKey != nil {
		in.repeats[string(link.DedupeKey)] = link
	}
	return nil
}

// fitTo gives the draft's link its end on a tier.
func (d *draft) fitTo(tier models.Tier, now time.Time) error {
	requested, err := d.expiry.within(tier, d.role, now)
	if err != nil {
		return err
	}
	if setEnd(&d.link, tier, requested, now); !d.link.HoldsSlot {
		return nil
	}
	return checkStart(&d.link, d.zone)
}

func (in *insertion) checkName(d *draft) error {
	if nullable.Value(d.imported).named() { // It has been given one that is free.
		return nil
	}
	return blameAlias(in.claims.Check(&d.link))
}

// checkStillAllowed refuses a link that the workspace may no longer make, whatever room it has.
func (in *insertion) checkStillAllowed(d *draft) error {
	if in.plan.Suspended {
		return fault.New(fault.Forbidden, "This workspace's owner is suspended, so it takes no new links.")
	}
	// The domain may have been removed while the destination was checked.
	if !in.held[d.host] {
		if _, err := heldDomain(in.tx.DB, d.link.WorkspaceID, d.host); err != nil {
			return err
		}
		in.held[d.host] = true
	}
	return d.checkTierHasDomains(in.plan.Tier)
}

func (d *draft) checkTierHasDomains(tier models.Tier) error {
	return checkTierHasDomains(tier, d.host, plans.MoreAdvice(d.role, d.private))
}

func checkTierHasDomains(tier models.Tier, host, advice string) error {
	if host != "" && tier.MaxDomains == 0 {
		return fault.New(fault.QuotaExceeded, "The %s tier has no custom domains. To make new links on %s, %s.",
			tier.Name, host, advice).On(FieldDomain)
	}
	return nil
}
