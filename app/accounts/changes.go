package accounts

import (
	"strconv"
	"strings"

	"terse/app/admin/audit"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

// Changes lists what to set on an account. A nil field keeps its value.
type Changes struct {
	Tier      *string
	Quota     *Quota
	Admin     *bool
	Suspended *bool
	// Reason goes with a suspension.
	Reason string
	// RemovePasskeys is the way back in for someone who has lost theirs.
	RemovePasskeys bool
	// CheckPlan, if set, may refuse the changes. It sees the user's tier and own quota under their lock.
	CheckPlan func(tier string, quota Quota) error
}

// Quota is a user's own limit of live links. With nil Links, the tier's applies.
type Quota struct{ Links *int }

// ParseQuota reads a number. Nothing, or the word "tier", returns the user to the tier's limit.
func ParseQuota(typed string) (*Quota, error) {
	if typed = strings.TrimSpace(typed); typed == "" || strings.EqualFold(typed, "tier") {
		return &Quota{}, nil
	}
	links, err := plans.LinksLimit.Parse(typed)
	return &Quota{Links: &links}, fault.Blame("quota", err)
}

func (q Quota) String() string {
	if q.Links == nil {
		return "the tier's"
	}
	return strconv.Itoa(*q.Links)
}

// change keeps to the order of locks: admins, the tier, the user.
func (s *Service) change(tx *models.Tx, user *models.User, changes Changes) (err error) {
	if changes.Reason != "" && (changes.Suspended == nil || !*changes.Suspended) {
		return fault.New(fault.Invalid, "A reason goes only with a suspension.").On("reason")
	}
	if changes.Admin != nil || changes.Suspended != nil {
		err = tx.Lock(models.LockAdmins, "")
	}
	if err == nil && changes.CheckPlan != nil {
		err = checkPlan(tx, user, changes)
	}
	if err == nil && changes.Tier != nil {
		err = s.setTier(tx, user, *changes.Tier)
	}
	if err == nil && changes.Quota != nil {
		err = setQuota(tx, user, *changes.Quota)
	}
	if err == nil && changes.Admin != nil {
		err = setAdmin(tx, user.ID, *changes.Admin)
	}
	if err == nil && changes.RemovePasskeys {
		err = removePasskeys(tx, user)
	}
	if err == nil && changes.Suspended != nil {
		if *changes.Suspended {
			err = s.Suspend(tx, user.ID, changes.Reason)
		} else {
			err = s.Restore(tx, user.ID)
		}
	}
	if err != nil {
		return err
	}
	*user = models.User{ID: user.ID}
	return tx.Take(user).Error
}

func checkPlan(tx *models.Tx, user *models.User, changes Changes) error {
	if changes.Tier != nil { // Its lock comes before the user's.
		if _, err := plans.FindTier(tx.Locking(), *changes.Tier); err != nil {
			return err
		}
	}
	*user = models.User{ID: user.ID}
	if err := tx.Locking().Take(user).Error; err != nil {
		return err
	}
	var tier models.Tier
	if err := tx.Where("id = ?", user.TierID).Take(&tier).Error; err != nil {
		return err
	}
	return changes.CheckPlan(tier.Name, Quota{Links: user.LinkLimit})
}

func (s *Service) setTier(tx *models.Tx, user *models.User, name string) error {
	from, to, err := s.plans.Grant(tx, user.ID, name)
	if err != nil || from.ID == to.ID {
		return err
	}
	return audit.Record(tx, "change tier", Label(user), from.Name+" → "+to.Name)
}

func setQuota(tx *models.Tx, user *models.User, quota Quota) error {
	if quota.Links != nil {
		if err := plans.LinksLimit.Check(*quota.Links); err != nil {
			return fault.Blame("quota", err)
		}
	}
	before, after := Quota{Links: user.LinkLimit}.String(), quota.String()
	if err := tx.Model(&models.User{}).Where("id = ?", user.ID).Update("link_limit", quota.Links).Error; err != nil || before == after {
		return err
	}
	return audit.Record(tx, "change quota", Label(user), before+" → "+after)
}
