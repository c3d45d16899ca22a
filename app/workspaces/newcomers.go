package workspaces

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"terse/app/accounts"
	"terse/app/admin/audit"
	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const maxPersonName = 80

// Arrival is someone whose account an invitation has made.
type Arrival struct {
	accounts.SignInResult
	Offer Offer
}

// SignUp spends an invitation on a new account, with no provider. Only the link that was mailed vouches for an address:
// one that was copied has been in its inviter's hands, who could otherwise take any stranger's address ahead of them.
func (s *Service) SignUp(ctx context.Context, token, name, email string) (arrival Arrival, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		offer, err := s.offer(tx.DB, 0, token)
		if err != nil {
			return err
		}
		if rules, err := site.Read(tx.DB); err != nil {
			return err
		} else if !rules.InvitationSignUp {
			return fault.New(fault.Forbidden, "An invitation makes no account here by itself. Sign in, and then accept it.")
		}
		identity := accounts.Identity{Email: offer.Email, Vouched: offer.Vouches}
		if identity.Name, err = text.Line("name", "A name", name, maxPersonName); err != nil {
			return err
		}
		if !offer.Vouches && (email != "" || offer.Email == "") {
			if identity.Email, err = accounts.ParseEmail(email); err != nil {
				return err
			}
		}
		if arrival, err = s.arrive(tx, identity, offer); err != nil || arrival.Created {
			return err
		}
		// Another request may have made that account just now, with this same invitation.
		if _, err := s.offer(tx.DB, 0, token); err != nil {
			return err
		}
		return errHasAccount(offer.Email)
	})
	if models.Duplicate(err) {
		return arrival, errSpent // The form was sent twice at once, and the other request won.
	}
	return arrival, err
}

// errHasAccount keeps an invitation, which lasts a week and may be forwarded, from being a way into an account.
func errHasAccount(email string) error {
	return fault.New(fault.Conflict, "%s has an account here already. Sign in to it, and then accept the invitation.", email)
}

// Admit spends an invitation on someone whom the rules on sign-up have turned away: the one with this token,
// or else one to their vouched address. With neither, it returns the refusal.
func (s *Service) Admit(ctx context.Context, identity accounts.Identity, token string, refusal error) (arrival Arrival, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		offer, err := s.awaiting(tx.DB, identity.VouchedEmail(), token)
		if errors.Is(err, errSpent) && token == "" {
			return refusal
		} else if err != nil {
			return err
		}
		arrival, err = s.arrive(tx, identity, offer)
		return err
	})
	return arrival, err
}

// Awaits reports whether Admit would find an invitation for the holder of an address.
func (s *Service) Awaits(ctx context.Context, email, token string) (bool, error) {
	_, err := s.awaiting(s.db.Read(ctx), email, token)
	if fault.Is(err, fault.Gone) {
		return false, nil
	}
	return err == nil, err
}

func (s *Service) awaiting(db *gorm.DB, vouchedEmail, token string) (Offer, error) {
	offer, err := s.offer(db, 0, token)
	if !errors.Is(err, errSpent) || vouchedEmail == "" {
		return offer, err
	}
	// One that cannot be accepted must not hide an older one that can.
	offer, err = s.offerWhere(db, 0, gorm.Expr(`lower(email) = lower(?) AND EXISTS (
		SELECT 1 FROM workspaces w JOIN users u ON u.id = w.owner_id JOIN tiers t ON t.id = u.tier_id
		WHERE w.id = invitations.workspace_id AND u.suspended_at IS NULL
		AND t.max_members > 1 + (SELECT count(*) FROM members m WHERE m.workspace_id = w.id))`, vouchedEmail))
	if err == nil && text.EmailKey(offer.Email) != text.EmailKey(vouchedEmail) { // PostgreSQL lowers more than ASCII.
		return Offer{}, errSpent
	}
	return offer, err
}

// arrive makes the account before it locks the workspace, since that may take the admins' lock.
func (s *Service) arrive(tx *models.Tx, identity accounts.Identity, offer Offer) (arrival Arrival, err error) {
	if arrival.SignInResult, err = s.accounts.SignInInvited(tx, identity); err != nil || !arrival.Created {
		return arrival, err
	}
	if _, err := lock(tx, offer.WorkspaceID); err != nil {
		return arrival, err
	}
	// Whoever held the lock before may have spent it.
	if arrival.Offer, err = s.offerWhere(tx.DB, 0, gorm.Expr("id = ?", offer.ID)); err != nil {
		return arrival, err
	}
	if err := join(tx, arrival.Offer, arrival.ID); err != nil {
		return arrival, err
	}
	// Any owner can let someone in this way, so admins can see who did.
	inviter := audit.Author{UserID: &offer.Owner.UserID, Name: offer.Owner.Label()}
	if err := audit.RecordBy(tx, inviter, "add user by invitation", accounts.Label(arrival.User), ""); err != nil {
		return arrival, err
	}
	return arrival, accounts.RememberWorkspace(tx, arrival.ID, offer.WorkspaceID)
}
