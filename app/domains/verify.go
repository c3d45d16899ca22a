package domains

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"terse/app/access"
	"terse/app/invalidation"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/internal/panics"
	"terse/models"
	"terse/paths"
)

const (
	// CheckEvery is the shortest wait between scheduled looks for a claim's record. It grows with the claim's age.
	CheckEvery    = time.Minute
	longestWait   = 24 * time.Hour
	lookupTimeout = 5 * time.Second
	checksPerRun  = 100
	checksAtOnce  = 10
)

// newResolver asks one DNS server or, with no address, the system's.
func newResolver(address string) *net.Resolver {
	if address == "" {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
}

// Verify looks for a claim's TXT record now, and returns the domain as it then is.
func (s *Service) Verify(ctx context.Context, actor access.Actor, id int64) (*models.Domain, error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return nil, err
	}
	if err := s.limits.Create(ctx, actor, 1); err != nil {
		return nil, err
	}
	domain, err := s.Get(ctx, actor, id)
	if err != nil || domain.Verified() {
		return domain, err
	}
	if err := s.check(ctx, domain); err != nil {
		return nil, err
	}
	return s.Get(ctx, actor, id)
}

// VerifyDue looks for the records of the claims whose turn has come.
func (s *Service) VerifyDue(ctx context.Context) error {
	var due []*models.Domain
	now := s.db.Now()
	err := s.db.Read(ctx).Where("host_id IS NULL AND check_at <= ?", now).Order("check_at").Limit(checksPerRun).Find(&due).Error
	if err != nil {
		return err
	}
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for _, domain := range due {
		checks.Go(func() error {
			err := panics.Catch(func() error { return s.check(ctx, domain) })
			if _, refused := fault.As(err); refused {
				err = nil
			}
			next := now.Add(min(max(now.Sub(domain.CreatedAt)/10, CheckEvery), longestWait))
			return errors.Join(err, s.checkNextAt(ctx, domain, next))
		})
	}
	return checks.Wait()
}

func (s *Service) checkNextAt(ctx context.Context, domain *models.Domain, next time.Time) error {
	return s.db.Write(ctx, func(tx *models.Tx) error { return tx.Model(domain).Update("check_at", next).Error })
}

func (s *Service) check(ctx context.Context, domain *models.Domain) error {
	lookup, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// The final dot keeps the system's search domains out of it.
	proofs, err := s.dns.LookupTXT(lookup, proofLabel+domain.Host+".")
	if failure, ok := errors.AsType[*net.DNSError](err); err != nil && (!ok || !failure.IsNotFound) {
		return fault.New(fault.CheckUnavailable, "DNS gave no answer for %s just now. Try again in a moment.", proofLabel+domain.Host)
	}
	if !slices.Contains(proofs, domain.Token) {
		return nil
	}
	return s.db.Write(ctx, func(tx *models.Tx) error { return s.grant(ctx, tx, domain, proofs) })
}

// grant gives a host to a proven claim, and takes it from a holder whose own proof is gone.
func (s *Service) grant(ctx context.Context, tx *models.Tx, claim *models.Domain, proofs []string) error {
	var host models.Host
	// The update changes nothing, but locks the row against a rival claim.
	err := tx.Raw("INSERT INTO hosts (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING id, name",
		claim.Host).Scan(&host).Error
	if err != nil {
		return err
	}
	var holder models.Domain
	switch err := tx.Where("host_id = ?", host.ID).Find(&holder).Error; {
	case err != nil || holder.ID == claim.ID:
		return err
	case holder.ID == 0:
	case slices.Contains(proofs, holder.Token):
		return fault.New(fault.Conflict,
			"Another workspace has verified %s. To move it here, delete that workspace’s TXT record and check again.", claim.Host)
	default:
		err := s.assign(ctx, tx, &holder, nil, models.Notice{
			Title: claim.Host + " has passed to another workspace", Body: "Its TXT record is no longer yours, so your links on it have stopped.",
		})
		if err != nil {
			return err
		}
	}
	return s.assign(ctx, tx, claim, &host.ID, models.Notice{Title: claim.Host + " is verified", Body: "You can now make links on it."})
}

// assign sets a claim's host, which starts or stops its links there, and tells its owner.
func (s *Service) assign(ctx context.Context, tx *models.Tx, domain *models.Domain, hostID *int64, notice models.Notice) error {
	changed := tx.Model(&models.Domain{}).Where("id = ?", domain.ID).Update("host_id", hostID)
	if changed.Error != nil {
		return changed.Error
	}
	if changed.RowsAffected == 0 {
		return errNotFound
	}
	return s.announce(ctx, tx, domain, notice)
}

// announce tells the domain's owner, and every node, that it has changed.
func (s *Service) announce(ctx context.Context, tx *models.Tx, domain *models.Domain, notice models.Notice) error {
	if err := tx.Raw("SELECT owner_id FROM workspaces WHERE id = ?", domain.WorkspaceID).Scan(&notice.UserID).Error; err != nil {
		return err
	}
	s.hosts.publish(ctx, tx, invalidation.Owner(notice.UserID))
	notice.Path = paths.Domain(domain.ID)
	return notices.Send(tx, notice)
}
