package auth

import (
	"context"
	"net/netip"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/notices"
	"terse/app/ratelimit"
	"terse/app/site"
	"terse/app/workspaces"
	"terse/internal/fault"
	"terse/models"
)

// ErrAnotherAccount refuses a link that confirms an address, in the session of an account that did not ask for it.
var ErrAnotherAccount = fault.New(fault.Forbidden,
	"This link confirms an address only for the account that asked for it, and you are signed in to another.")

var errNoMailedLinks = fault.New(fault.NotFound, "Signing in by e-mail is not turned on here.")

// MailedLinks are one-time links by which someone shows that an address is theirs, to sign in or to confirm it.
type MailedLinks struct {
	db         *models.DB
	accounts   *accounts.Service
	workspaces *workspaces.Service
	site       *site.Service
	limits     *ratelimit.Service
	// outbox is nil if there is no SMTP server.
	outbox  *notices.Outbox
	baseURL string
}

// NewMailedLinks returns the service.
func NewMailedLinks(
	db *models.DB, accounts *accounts.Service, workspaces *workspaces.Service, site *site.Service, limits *ratelimit.Service,
	outbox *notices.Outbox, baseURL string,
) *MailedLinks {
	return &MailedLinks{db: db, accounts: accounts, workspaces: workspaces, site: site, limits: limits, outbox: outbox, baseURL: baseURL}
}

// Mails reports whether there is a server to send through.
func (m *MailedLinks) Mails() bool { return m.outbox != nil }

// Request queues a link that signs in and then leads to next. It looks up no account and waits for no mail server,
// so neither its answer nor its time says who has an account.
func (m *MailedLinks) Request(ctx context.Context, caller netip.Addr, email, next string) error {
	if !m.site.MailsLinks() {
		return errNoMailedLinks
	}
	email, err := accounts.ParseEmail(email)
	if err != nil {
		return err
	}
	return m.queue(ctx, caller, models.MailedLink{Email: email, Next: next})
}

// RequestConfirmation queues a link to the address that the caller's account only shows, and returns that address.
func (m *MailedLinks) RequestConfirmation(ctx context.Context, actor access.Actor) (string, error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return "", err
	}
	ways, err := m.accounts.WaysIn(ctx, actor, nil)
	switch {
	case err != nil:
		return "", err
	case ways.Vouched || actor.Email == "":
		return "", fault.New(fault.Conflict, "Your account has no address that waits to be confirmed.")
	case !m.Mails():
		return "", fault.New(fault.Conflict, "This server sends no e-mail, so it cannot confirm an address.")
	}
	return actor.Email, m.queue(ctx, actor.Address, models.MailedLink{Email: actor.Email, UserID: &actor.UserID})
}

func (m *MailedLinks) queue(ctx context.Context, caller netip.Addr, link models.MailedLink) error {
	if err := m.limits.MailLink(ctx, caller, string(kindOf(link)), link.Email); err != nil {
		return err
	}
	now := m.db.Now()
	link.DueAt, link.ExpiresAt = &now, now.Add(LoginLinkLifetime)
	return m.db.Write(ctx, func(tx *models.Tx) error { return tx.Create(&link).Error })
}

func kindOf(link models.MailedLink) notices.MailKind {
	if link.UserID != nil {
		return notices.ConfirmationMail
	}
	return notices.SignInMail
}

// Inspect leaves the link unspent, because mail scanners open links. Its fault is ErrDeadLoginLink for any other token.
func (m *MailedLinks) Inspect(ctx context.Context, token string) (models.MailedLink, error) {
	return m.find(m.db.Read(ctx), token)
}

// Spend uses up a link that signs in.
func (m *MailedLinks) Spend(ctx context.Context, token string) (link models.MailedLink, err error) {
	err = m.db.Write(ctx, func(tx *models.Tx) error {
		if link, err = m.find(tx.DB, token); err != nil {
			return err
		}
		return spend(tx.Where("user_id IS NULL"), &link)
	})
	return link, err
}

// Confirm uses up a link that confirms an address. It takes the account's own session too, or whoever typed a stranger's
// address could have the stranger confirm it with one click.
func (m *MailedLinks) Confirm(ctx context.Context, actor access.Actor, token string) (link models.MailedLink, err error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return link, err
	}
	err = m.db.Write(ctx, func(tx *models.Tx) error {
		if link, err = m.find(tx.DB, token); err != nil {
			return err
		}
		if link.UserID == nil || *link.UserID != actor.UserID {
			return ErrAnotherAccount
		}
		// The user's row comes first, as it does when the account is deleted.
		if err := accounts.Vouch(tx, actor.UserID, link.Email); err != nil {
			return err
		}
		return spend(tx.DB, &link)
	})
	return link, err
}

func (m *MailedLinks) find(db *gorm.DB, token string) (link models.MailedLink, err error) {
	err = db.Where("token_hash = ? AND expires_at > ?", models.HashToken(token), m.db.Now()).Take(&link).Error
	// Turning e-mail sign-in off ends the links that are on their way.
	if models.Missing(err) || (err == nil && link.UserID == nil && !m.site.MailsLinks()) {
		return link, ErrDeadLoginLink
	}
	return link, err
}

// spend lets only one of those who found a link at once delete its row.
func spend(db *gorm.DB, link any) error {
	spent := db.Delete(link)
	if spent.Error == nil && spent.RowsAffected == 0 {
		return ErrDeadLoginLink
	}
	return spent.Error
}
