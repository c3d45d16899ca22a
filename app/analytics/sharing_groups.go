package analytics

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

const mostGroupShares = 500

var errNoSuchShare = fault.New(fault.NotFound, "There is no such shared report.")

// Shareable is the facets whose groups can be shared.
var Shareable = []Facet{Tag, UTMCampaign}

// ShareGroup opens the report of a tag or a campaign to anyone with the token, for as long as the actor is in the workspace.
// A group that is already shared keeps its token. Kind is the name of the facet's filter.
func (s *Service) ShareGroup(
	ctx context.Context, actor access.Actor, kind, name string,
) (share models.ReportShare, created bool, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return share, false, err
	}
	group, err := s.findGroup(ctx, actor.WorkspaceID, kind, strings.TrimSpace(name))
	if err != nil {
		return share, false, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := holdMembership(tx, actor); err != nil {
			return err
		}
		same := func() *gorm.DB {
			return tx.Where("workspace_id = ? AND kind = ? AND folded = ?", actor.WorkspaceID, kind, group.folded())
		}
		if err := same().Where(paused("report_shares")).Delete(&models.ReportShare{}).Error; err != nil {
			return err
		}
		if err := same().Find(&share).Error; err != nil || share.ID != 0 {
			return err
		}
		var count int64
		if err := tx.Model(&models.ReportShare{}).Where("workspace_id = ?", actor.WorkspaceID).Count(&count).Error; err != nil {
			return err
		}
		if count >= mostGroupShares {
			return fault.New(fault.Invalid, "A workspace shares %d reports at most. Stop sharing one first.", mostGroupShares).On("name")
		}
		share, created = models.ReportShare{
			WorkspaceID: actor.WorkspaceID, Kind: kind, Name: group.Name, Folded: group.folded(), Token: rand.Text(), CreatedBy: actor.UserID,
		}, true
		return tx.Create(&share).Error
	})
	return share, created, err
}

// findGroup refuses a group with no link, which is most likely a slip of the keyboard.
func (s *Service) findGroup(ctx context.Context, workspaceID int64, kind, name string) (Group, error) {
	facet, _ := FacetNamed(kind)
	group := Group{Facet: facet, Name: name}
	if !slices.Contains(Shareable, facet) {
		return group, fault.New(fault.Invalid, "The kind must be tag or utm_campaign, not %.40q.", kind).On("kind")
	}
	if name == "" || group.folded() == None {
		return group, fault.New(fault.Invalid, "Give the name of the %s to share.", facet.Noun()).On("name")
	}
	if err := paging.CheckText("name", name); err != nil {
		return group, err
	}
	links, err := catalogue{s.db.Read(ctx), workspaceID, s.ownHost}.members(0, []Group{group})
	if err == nil && len(links) == 0 {
		err = fault.New(fault.Invalid, "No link has the %s “%s”.", facet.Noun(), name).On("name")
	}
	return group, err
}

// GroupShares lists a workspace's shared reports, newest first.
func (s *Service) GroupShares(ctx context.Context, workspaceID int64) (shares []models.ReportShare, err error) {
	err = s.db.Read(ctx).Where("workspace_id = ? AND NOT "+paused("report_shares"), workspaceID).Order("id DESC").Find(&shares).Error
	return shares, err
}

// GroupShare returns one of them.
func (s *Service) GroupShare(ctx context.Context, workspaceID, id int64) (share models.ReportShare, err error) {
	err = s.db.Read(ctx).Where("workspace_id = ? AND id = ?", workspaceID, id).Take(&share).Error
	if models.Missing(err) {
		err = errNoSuchShare
	}
	return share, err
}

// UnshareGroup ends a token for good.
func (s *Service) UnshareGroup(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		deleted := tx.Where("workspace_id = ? AND id = ?", actor.WorkspaceID, id).Delete(&models.ReportShare{})
		if deleted.Error == nil && deleted.RowsAffected == 0 {
			return errNoSuchShare
		}
		return deleted.Error
	})
}

// sharedGroup is closed while the workspace's owner is suspended, as all of its links then are.
func (s *Service) sharedGroup(ctx context.Context, token string) (Scope, error) {
	var share models.ReportShare
	err := s.db.Read(ctx).Where("token = ? AND NOT "+paused("report_shares"), token).
		Where(`NOT EXISTS (SELECT 1 FROM workspaces w JOIN users u ON u.id = w.owner_id
			WHERE w.id = report_shares.workspace_id AND u.suspended_at IS NOT NULL)`).Take(&share).Error
	facet, known := FacetNamed(share.Kind)
	if models.Missing(err) || (err == nil && !known) {
		err = errNotShared
	}
	return Scope{WorkspaceID: share.WorkspaceID, Group: Group{Facet: facet, Name: share.Name, shared: true}}, err
}
