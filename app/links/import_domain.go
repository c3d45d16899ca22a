package links

import (
	"context"
	"slices"

	"terse/internal/fault"
	"terse/models"
)

// place is the domain that a request goes to.
type place struct {
	host string
	id   int64
	// Of its other hosts, the workspace has those that were passedOver, and not the foreign ones.
	passedOver, foreign []string
}

// places holds a workspace's domains by their hosts, verified or not.
type places map[string]models.Domain

func (s *Service) placesOf(ctx context.Context, workspaceID int64) (places, error) {
	var claimed []models.Domain
	err := s.db.Read(ctx).Where("workspace_id = ?", workspaceID).Find(&claimed).Error
	known := places{}
	for _, domain := range claimed {
		known[domain.Host] = domain
	}
	return known, err
}

// placeOf refuses a link whose domain is still to come: its name would otherwise be spent on another.
func (s *Service) placeOf(request ImportRequest, known places) (found place, err error) {
	hosts := request.Hosts
	if request.Domain != "" {
		hosts = []string{request.Domain}
	}
	for _, typed := range hosts {
		host, err := s.parseDomain(typed)
		switch domain, claimed := known[host]; {
		case err != nil && request.Domain != "":
			return place{}, err
		case err != nil:
			found.foreign = append(found.foreign, typed)
		case host == "" || host == found.host:
		case !claimed && request.Domain == "":
			found.foreign = append(found.foreign, host)
		case !claimed:
			return place{}, fault.New(fault.Invalid, "%s is not one of this workspace’s domains. Add and verify it under Domains, and send "+
				"the file again. To use the default domain instead, leave the domain out.", host).On(FieldDomain)
		case found.host != "":
			if !slices.Contains(found.passedOver, host) {
				found.passedOver = append(found.passedOver, host)
			}
		case !domain.Verified():
			return place{}, fault.New(fault.Invalid,
				"%s is not verified yet. Verify it under Domains, and send the file again.", host).On(FieldDomain)
		default:
			found.host, found.id = host, *domain.HostID
		}
	}
	return found, nil
}
