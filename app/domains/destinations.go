package domains

import (
	"context"
	"maps"
	"strings"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/internal/fault"
	"terse/models"
)

// Patch lists the settings to change. A nil one keeps its value, and an empty one clears it.
type Patch struct {
	Root, NotFound               *string
	AppleAssociation, AssetLinks *string
	// Check, if set, may refuse the patch. It sees the domain under its lock.
	Check func(current *models.Domain) error
}

// Update sets where a domain's root and its unknown names lead, and its files for apps.
func (s *Service) Update(ctx context.Context, actor access.Actor, id int64, patch Patch) (*models.Domain, error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return nil, err
	}
	if err := s.limits.Create(ctx, actor, 1); err != nil {
		return nil, err
	}
	domain, err := s.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	columns := map[string]any{}
	for _, field := range []struct {
		name, prefix, saved string
		typed               *string
	}{
		{FieldRoot, "root_", domain.Root.URL, patch.Root},
		{FieldNotFound, "not_found_", domain.NotFound.URL, patch.NotFound},
	} {
		if field.typed == nil || *field.typed == field.saved {
			continue
		}
		checked, err := s.checkDestination(ctx, domain, *field.typed)
		if err != nil {
			return nil, fault.Blame(field.name, err)
		}
		maps.Copy(columns, columnsOf(field.prefix, checked))
	}
	if patch.AppleAssociation != nil {
		if columns["apple_association"], err = parseAppleAssociation(*patch.AppleAssociation); err != nil {
			return nil, fault.Blame(FieldAppleAssociation, err)
		}
	}
	if patch.AssetLinks != nil {
		if columns["asset_links"], err = parseAssetLinks(*patch.AssetLinks); err != nil {
			return nil, fault.Blame(FieldAssetLinks, err)
		}
	}
	if len(columns) == 0 {
		return domain, nil
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if patch.Check != nil {
			var current models.Domain
			if err := tx.Locking().Where("id = ?", id).Take(&current).Error; models.Missing(err) {
				return errNotFound
			} else if err != nil {
				return err
			}
			if err := patch.Check(&current); err != nil {
				return err
			}
		}
		s.hosts.publish(ctx, tx)
		return tx.Model(&models.Domain{}).Where("id = ?", id).Updates(columns).Error
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, actor, id)
}

func columnsOf(prefix string, to models.DomainDestination) map[string]any {
	return map[string]any{prefix + "url": to.URL, prefix + "site": to.Site, prefix + "key": to.Key}
}

func (s *Service) checkDestination(ctx context.Context, domain *models.Domain, typed string) (none models.DomainDestination, err error) {
	if strings.TrimSpace(typed) == "" {
		return none, nil
	}
	url, err := destination.Parse(typed)
	if err != nil {
		return none, err
	}
	// The gate does not know the host until it is verified.
	if url.Host == domain.Host {
		return none, fault.New(fault.UnsafeDestination, "This would send visitors back to %s. Choose a page on another site.", domain.Host)
	}
	target := blocks.TargetOf(url)
	return models.DomainDestination{URL: url.Text, Site: target.Site, Key: target.Key}, s.gate.Check(ctx, url)
}
