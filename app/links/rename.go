package links

import (
	"context"

	"terse/app/access"
	"terse/app/invalidation"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// renaming is the name that a patch gives a link, and the domain that it is on. The link's earlier names stay where they are.
type renaming struct {
	slugs.Name
	// generated says that the name is still to be taken from the counter.
	generated bool
	domainID  int64
	host      string
	// keepsName and keepsDomain say which half the patch left alone.
	keepsName, keepsDomain bool
}

var errRenamedMeanwhile = fault.New(fault.Conflict, "This link was renamed or moved just now. Check it, and save again.")

// parseNaming returns nil for a patch that leaves the link's address as it is.
func (s *Service) parseNaming(ctx context.Context, actor access.Actor, link *Link, patch Patch) (_ *renaming, err error) {
	r := &renaming{Name: slugs.Name{Text: link.Code, Kind: link.SlugKind()}, domainID: link.DomainID, host: link.Host}
	if patch.Domain != nil {
		if r.host, err = s.parseDomain(*patch.Domain); err != nil {
			return nil, err
		}
	}
	if r.keepsDomain = r.host == link.Host; !r.keepsDomain {
		if r.domainID, err = heldDomain(s.db.Read(ctx), actor.WorkspaceID, r.host); err != nil {
			return nil, err
		}
	}
	switch alias := patch.Alias; {
	case alias == nil || *alias == link.Code || (*alias == "" && !link.Aliased):
		if r.keepsName = true; r.keepsDomain {
			return nil, nil
		}
	case *alias == "":
		r.Name, r.generated = slugs.Name{Kind: models.SlugCode}, true
		return r, nil
	default:
		r.Name = slugs.Name{Text: *alias, Kind: models.SlugAlias}
	}
	if r.Text, err = s.parseAlias(actor, r.domainID, r.Text); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *renaming) giveTo(link *models.Link) {
	link.DomainID, link.Code, link.Aliased = r.domainID, r.Text, r.Kind == models.SlugAlias
}

func (s *Service) rename(tx *models.Tx, link *models.Link, plan *plans.Plan, r *renaming) error {
	if (r.keepsName && link.Code != r.Text) || (r.keepsDomain && link.DomainID != r.domainID) {
		return errRenamedMeanwhile
	}
	if !r.keepsDomain {
		// The domain may have been removed since the patch was read.
		if _, err := heldDomain(tx.DB, link.WorkspaceID, r.host); err != nil {
			return err
		}
		if err := checkTierHasDomains(plan.Tier, r.host, plans.MoreAdvice(plan.Role, s.site.Current().Private())); err != nil {
			return err
		}
	}
	r.giveTo(link)
	s.feed.Publish(tx, invalidation.Slugs(slugs.KeyOf(link.DomainID, link.Code))...)
	return blameAlias(slugs.Rename(tx, link, r.generated))
}
