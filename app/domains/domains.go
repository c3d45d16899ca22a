// Package domains lets a workspace put its links on hosts of its own, and gets their TLS certificates.
package domains

import (
	"context"
	"crypto/rand"
	"net"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/config"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/app/reputation"
	"terse/internal/fault"
	"terse/models"
)

// The API's names for the inputs.
const (
	FieldHost     = "host"
	FieldRoot     = "root_url"
	FieldNotFound = "not_found_url"

	FieldAppleAssociation = "apple_app_site_association"
	FieldAssetLinks       = "assetlinks"
)

var errNotFound = fault.New(fault.NotFound, "There is no such domain.")

// Service manages the claims of workspaces.
type Service struct {
	db     *models.DB
	hosts  *Directory
	gate   *reputation.Gate
	limits *ratelimit.Service
	dns    *net.Resolver
	// target is what a domain's owner points it at, or empty for Terse's own host.
	target string
}

// New returns the service.
func New(db *models.DB, hosts *Directory, gate *reputation.Gate, limits *ratelimit.Service, config *config.Config) *Service {
	return &Service{db: db, hosts: hosts, gate: gate, limits: limits, dns: newResolver(config.DNSServer), target: config.DomainTarget}
}

// Add claims a host. Any number of workspaces may claim the same one, since only DNS says whose it is.
func (s *Service) Add(ctx context.Context, actor access.Actor, typed string) (*models.Domain, error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return nil, err
	}
	host, err := ParseHost(typed)
	if err != nil {
		return nil, fault.Blame(FieldHost, err)
	}
	if s.hosts.Own(host) {
		return nil, fault.New(fault.Invalid, "%s is this service’s own domain. Enter one of yours.", host).On(FieldHost)
	}
	domain := &models.Domain{
		WorkspaceID: actor.WorkspaceID, Host: host, Token: "terse-verify=" + strings.ToLower(rand.Text()), CheckAt: s.db.Now().Add(CheckEvery),
	}
	return domain, s.db.Write(ctx, func(tx *models.Tx) error {
		plan, err := plans.Lock(tx, actor.WorkspaceID)
		if err != nil {
			return err
		}
		var claimed []string
		if err := tx.Model(&models.Domain{}).Where("workspace_id = ?", actor.WorkspaceID).Pluck("host", &claimed).Error; err != nil {
			return err
		}
		switch tier := plan.Tier; {
		case slices.Contains(claimed, host):
			return fault.New(fault.Conflict, "This workspace already has %s.", host).On(FieldHost)
		case tier.MaxDomains == 0:
			return plans.NotInTier(tx.DB, tier, "custom domains")
		case len(claimed) >= tier.MaxDomains:
			return plans.OverLimit(tx.DB, tier, "The %s tier allows %s in a workspace. Remove one",
				tier.Name, english.Plural(tier.MaxDomains, "custom domain", ""))
		}
		return tx.Create(domain).Error
	})
}

// List returns the workspace's domains in alphabetical order.
func (s *Service) List(ctx context.Context, actor access.Actor) (found []*models.Domain, err error) {
	err = s.db.Read(ctx).Where("workspace_id = ?", actor.WorkspaceID).Order("host").Find(&found).Error
	return found, err
}

// Get returns one of the workspace's domains.
func (s *Service) Get(ctx context.Context, actor access.Actor, id int64) (*models.Domain, error) {
	return take(s.db.Read(ctx), actor.WorkspaceID, id)
}

// Managed is Get for an actor who means to change the domain.
func (s *Service) Managed(ctx context.Context, actor access.Actor, id int64) (*models.Domain, error) {
	if err := actor.Require(access.ManageWorkspace); err != nil {
		return nil, err
	}
	return s.Get(ctx, actor, id)
}

func take(db *gorm.DB, workspaceID, id int64) (*models.Domain, error) {
	var domain models.Domain
	err := db.Where("id = ? AND workspace_id = ?", id, workspaceID).Take(&domain).Error
	if models.Missing(err) {
		return nil, errNotFound
	}
	return &domain, err
}

// Remove ends a claim that has no links. The names that were used on the host stay with the workspace. It refuses to stop
// the old addresses of links that have moved away, unless it is forced to.
func (s *Service) Remove(ctx context.Context, actor access.Actor, id int64, force bool) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		// A new link takes the same lock, so none can slip in after the count.
		if _, err := plans.Lock(tx, actor.WorkspaceID); err != nil {
			return err
		}
		domain, err := take(tx.Locking(), actor.WorkspaceID, id)
		if err != nil {
			return err
		}
		var links int64
		err = linkquery.InWorkspace(tx.DB, actor.WorkspaceID).
			Where("domain_id = (SELECT id FROM hosts WHERE name = ?)", domain.Host).Count(&links).Error
		if err != nil {
			return err
		}
		if links > 0 {
			return fault.New(fault.Conflict, "%s still has %s. Move or delete its links first, expired and archived ones too.",
				domain.Host, english.Plural(int(links), "link", ""))
		}
		if domain.Verified() && !force {
			err = tx.Model(&models.Slug{}).Where("domain_id = ? AND workspace_id = ? AND link_id IS NOT NULL", *domain.HostID, actor.WorkspaceID).
				Count(&links).Error
		}
		if err != nil {
			return err
		}
		if links > 0 {
			return fault.New(fault.Conflict, "%s still answers for links that have moved, at %s. To stop those too, add ?force=true.",
				domain.Host, english.Plural(int(links), "old address", "old addresses"))
		}
		return s.end(ctx, tx, domain)
	})
}

// Held returns the domain id of a host on which a workspace may make links.
func Held(db *gorm.DB, workspaceID int64, host string) (int64, error) {
	var domain models.Domain
	switch err := db.Where("workspace_id = ? AND host = ?", workspaceID, host).Take(&domain).Error; {
	case models.Missing(err):
		return 0, fault.New(fault.Invalid, "%s is not one of this workspace’s domains. Add it under Domains first.", host)
	case err != nil:
		return 0, err
	case !domain.Verified():
		return 0, fault.New(fault.Invalid, "%s is not verified yet. Set its TXT record first.", host)
	}
	return *domain.HostID, nil
}
