package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"terse/app/notices"
	"terse/internal/fault"
	"terse/internal/panics"
	"terse/models"
	"terse/paths"
)

const (
	// MailPollEvery is how long a link waits at most for a node to send it.
	MailPollEvery = 300 * time.Millisecond
	// retryAfter outlasts a try, so a message that one node has taken is left to it.
	retryAfter = time.Minute
	sentAtOnce = 8
)

// Deliver sends the links that wait. One that the server did not take is tried again each minute, until it would have expired.
func (m *MailedLinks) Deliver(ctx context.Context) error {
	now := m.db.Now()
	var due []models.MailedLink
	if err := m.db.Read(ctx).Where("due_at <= ? AND expires_at > ?", now, now).Order("due_at").Limit(sentAtOnce).Find(&due).Error; err != nil {
		return err
	}
	var sending errgroup.Group
	for _, link := range due {
		sending.Go(func() error { return panics.Catch(func() error { return m.deliver(ctx, link) }) })
	}
	return sending.Wait()
}

func (m *MailedLinks) deliver(ctx context.Context, link models.MailedLink) error {
	token, now, taken := rand.Text(), m.db.Now(), false
	letter, err := m.letter(ctx, link, m.baseURL+LoginLinkPath+token)
	if err != nil {
		return err
	}
	err = m.db.Write(ctx, func(tx *models.Tx) error {
		claim := tx.Model(&link).Where("due_at <= ?", now).
			Updates(map[string]any{"due_at": now.Add(retryAfter), "token_hash": models.HashToken(token)})
		taken = claim.RowsAffected == 1
		return claim.Error
	})
	if err != nil || !taken {
		return err
	}
	failure := m.outbox.Send(ctx, kindOf(link), letter)
	if failure != nil && !errors.Is(failure, notices.ErrRejected) {
		return failure
	}
	return errors.Join(failure, m.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		if failure != nil || letter.Button.URL == "" {
			return tx.Delete(&link).Error
		}
		return tx.Model(&link).Updates(map[string]any{"due_at": nil, "expires_at": now.Add(LoginLinkLifetime)}).Error
	}))
}

// letter has no Button for someone who may not have an account, and tells them whom to ask. It only chooses words:
// the rules on sign-up are applied again when the link is spent.
func (m *MailedLinks) letter(ctx context.Context, link models.MailedLink, url string) (notices.Email, error) {
	const joinedByCopy = "If you joined through a link that someone copied for you, sign in with your passkey instead, " +
		"and confirm your address in Settings."
	rules := m.site.Current()
	withLink := func(subject, label, lead string) notices.Email {
		return notices.Email{To: link.Email, Subject: subject, Button: notices.Button{Label: label, URL: url}, Body: fmt.Sprintf(
			"%s\n\n%s\n\nIt works once, for %.0f minutes. If you did not ask for this, ignore it.\n", lead, url, LoginLinkLifetime.Minutes())}
	}
	if link.UserID != nil {
		return withLink("Confirm your address on "+rules.Name, "Confirm my address",
			"Open this link in a browser where you are signed in to "+rules.Name+", to confirm that this address is yours."), nil
	}
	if _, err := m.accounts.Find(ctx, link.Email); !fault.Is(err, fault.NotFound) {
		return withLink("Sign in to "+rules.Name, "Sign in", "Open this link to sign in to "+rules.Name+", on any device."), err
	}
	invited, err := m.workspaces.Awaits(ctx, link.Email, paths.InvitationToken(link.Next))
	if invited || m.accounts.Welcomes(rules, link.Email) {
		return withLink("Sign in to "+rules.Name, "Make my account",
			"No account on "+rules.Name+" has this address yet, so this link makes one. "+joinedByCopy), err
	}
	return notices.Email{
		To: link.Email, Subject: "This address has no account on " + rules.Name,
		Body: fmt.Sprintf("Someone asked to sign in to %s with this address, and no account has it. %s\n\n%s "+
			"If you did not ask to sign in, ignore this.\n", rules.Name, rules.SignUpRule(), joinedByCopy),
	}, err
}
