package layout

import (
	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/models"
	"terse/views/ui"
)

// WayBack is what to offer someone who could not sign in again by themselves. It is empty for anyone who could.
func (p *Pages) WayBack(c echo.Context, actor access.Actor) (ui.WayBack, error) {
	// Where invitations make no accounts, everyone came in some way that they can take again.
	if actor.Looking || !p.Site.Current().InvitationSignUp || !p.Site.HasWayIn() {
		return ui.WayBack{}, nil
	}
	ways, err := p.Accounts.WaysIn(c.Request().Context(), actor, p.Providers.Keys())
	if err != nil || ways.Identities+ways.Passkeys > 0 || (ways.Vouched && p.Site.MailsLinks()) {
		return ui.WayBack{}, err
	}
	return ui.WayBack{Passkey: p.Site.TakesPasskeys(), Confirm: p.Site.MailsLinks() && actor.Email != ""}, nil
}

// guestsWayBack is WayBack in someone else's workspace, which is where an invitation leads.
func (p *Pages) guestsWayBack(c echo.Context, actor access.Actor) (ui.WayBack, error) {
	if actor.Role == models.RoleOwner {
		return ui.WayBack{}, nil
	}
	return p.WayBack(c, actor)
}
