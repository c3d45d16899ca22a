package site

import (
	"strings"

	"terse/app/access"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

// What an installation can be for. Its purpose is empty until an admin has said.
const (
	ForOrganisation = "organisation"
	ForThePublic    = "public"
)

// Private reports whether the site is for one organisation, and so sells nothing.
func (s *Site) Private() bool { return s.Purpose == ForOrganisation }

// Found sets the purpose in the transaction that makes the first admin.
func (s *Service) Found(tx *models.Tx, purpose string) error {
	values, err := lock(tx)
	if err != nil {
		return err
	}
	return s.save(tx, access.Operator, values, Changes{Purpose: &purpose}, nil)
}

// setPurpose does nothing for the purpose that the site has, so that it undoes no later choice.
func (s *Service) setPurpose(tx *models.Tx, values *Site, typed *string) (err error) {
	if typed == nil {
		return nil
	}
	purpose := strings.Replace(strings.ToLower(strings.TrimSpace(*typed)), "organization", ForOrganisation, 1)
	var tier models.Tier
	switch {
	case purpose == values.Purpose:
		return nil
	case purpose == ForOrganisation:
		values.SignUp = SignUpInvite
		tier, err = s.plans.StopSelling(tx, values.DefaultTierID)
	case purpose == ForThePublic && values.Private():
		values.SignUp = SignUpOpen
		tier, err = plans.StartSelling(tx)
	case purpose == ForThePublic: // That is how a new site starts.
		tier = models.Tier{ID: values.DefaultTierID, Name: values.DefaultTier}
	default:
		err = fault.New(fault.Invalid, "The purpose is %s or %s, and not %.40q.", ForOrganisation, ForThePublic, *typed)
	}
	values.Purpose, values.DefaultTierID, values.DefaultTier = purpose, tier.ID, tier.Name
	return fault.Blame(FieldPurpose, err)
}
