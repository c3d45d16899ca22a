package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/accounts"
	"terse/internal/paging"
	"terse/web/page"
)

var adminUsersTag = []string{"Admin: users"}

// User is an account as admins see it.
type User struct {
	ID               int64      `json:"id"`
	Email            string     `json:"email"`
	EmailVerified    bool       `json:"email_verified" doc:"Whether an admin or a provider vouched for the address. If not, it could be anyone's."`
	Name             string     `json:"name"`
	Tier             string     `json:"tier"`
	Quota            *int       `json:"quota" doc:"The user's own limit of live links, or null if the tier's applies."`
	URLCount         int        `json:"url_count"`
	URLLimit         int        `json:"url_limit"`
	Admin            bool       `json:"admin"`
	SuspendedAt      *time.Time `json:"suspended_at"`
	SuspensionReason string     `json:"suspension_reason,omitempty"`
	CreatedAt        time.Time  `json:"created_at"`
}

// UserName is the part of a request that says which user is meant.
type UserName struct {
	User string `path:"user" doc:"The user's id or verified e-mail address."`
}

// UserChanges is what to set on an account.
type UserChanges struct {
	Tier  *string        `json:"tier,omitempty"`
	Quota optional[*int] `json:"quota,omitzero" required:"false" doc:"The user's own limit of live links. Null returns them to the tier's."`
	Admin *bool          `json:"admin,omitempty"`
}

// NewUser is an account to make.
type NewUser struct {
	Email string  `json:"email" doc:"The admin vouches for it. No message is sent."`
	Tier  *string `json:"tier,omitempty" doc:"The site's default tier if it is absent."`
	Admin *bool   `json:"admin,omitempty"`
}

// LoginLink signs a user in.
type LoginLink struct {
	URL string `json:"url" doc:"It works once, for 15 minutes, and is not shown again."`
}

// Suspension says why a user is suspended.
type Suspension struct {
	Reason string `json:"reason" doc:"The user is told it."`
}

// UserQuery narrows the list of users.
type UserQuery struct {
	Search string `query:"q" doc:"Part of an address or a name, or a whole id."`
	Tier   string `query:"tier"`
	Status string `query:"status" enum:"active,suspended,admin"`
	PageWindow
}

type oneUser struct{ Body User }

func (h *Handler) mountAdminUsers() {
	const users, user = adminPath + "/users", adminPath + "/users/{user}"
	operation(h, huma.Operation{
		OperationID: "listUsers", Method: http.MethodGet, Path: users, Summary: "List users, newest first", Tags: adminUsersTag,
	}, func(c call, in *UserQuery) (*struct{ Body PageOf[User] }, error) {
		found, err := h.Accounts.Search(c, c.actor, accounts.Query{
			Search: in.Search, Tier: in.Tier, Status: in.Status, Window: paging.Window(in.PageWindow),
		})
		return pageBody(found, userOf), err
	})
	operation(h, huma.Operation{
		OperationID: "addUser", Method: http.MethodPost, Path: users, Summary: "Add a user", Tags: adminUsersTag,
		DefaultStatus: http.StatusCreated, Description: "The rules on sign-up do not apply. An address that has an account is a 409.",
	}, h.addUser)
	operation(h, huma.Operation{
		OperationID: "issueLoginLink", Method: http.MethodPost, Path: user + "/login-link", Summary: "Make a sign-in link", Tags: adminUsersTag,
	}, h.issueLoginLink)
	operation(h, huma.Operation{
		OperationID: "getUser", Method: http.MethodGet, Path: user, Summary: "Get a user", Tags: adminUsersTag,
	}, func(c call, in *UserName) (*oneUser, error) {
		found, err := h.Accounts.Profile(c, c.actor, page.Param(c.echo, in.User))
		return &oneUser{userOf(found)}, err
	})
	operation(h, huma.Operation{
		OperationID: "updateUser", Method: http.MethodPatch, Path: user,
		Summary: "Change a user's tier, quota or admin rights", Tags: adminUsersTag,
		Description: "An absent field keeps its value. Removing the last admin is a 409.",
	}, h.updateUser)
	operation(h, huma.Operation{
		OperationID: "suspendUser", Method: http.MethodPost, Path: user + "/suspend", Summary: "Suspend a user", Tags: adminUsersTag,
		Description: "Their links, login sessions and keys stop at once. Suspending the last admin is a 409.",
	}, func(c call, in *struct {
		UserName
		Body Suspension
	},
	) (*oneUser, error) {
		return h.changeUser(c, in.User, accounts.Changes{Suspended: new(true), Reason: in.Body.Reason})
	})
	operation(h, huma.Operation{
		OperationID: "restoreUser", Method: http.MethodPost, Path: user + "/restore", Summary: "End a suspension", Tags: adminUsersTag,
	}, func(c call, in *UserName) (*oneUser, error) {
		return h.changeUser(c, in.User, accounts.Changes{Suspended: new(false)})
	})
}

func (h *Handler) addUser(c call, in *struct{ Body NewUser }) (*oneUser, error) {
	user, err := h.Accounts.Add(c, c.actor, in.Body.Email, accounts.Changes{Tier: in.Body.Tier, Admin: in.Body.Admin})
	if err != nil {
		return nil, err
	}
	added, err := h.Accounts.Profile(c, c.actor, page.FormatID(user.ID))
	return &oneUser{userOf(added)}, err
}

func (h *Handler) issueLoginLink(c call, in *UserName) (*struct{ Body LoginLink }, error) {
	user, err := h.Accounts.Find(c, page.Param(c.echo, in.User))
	if err != nil {
		return nil, err
	}
	url, err := h.LoginLinks.Issue(c, c.actor, user.ID)
	return &struct{ Body LoginLink }{LoginLink{URL: url}}, err
}

func (h *Handler) updateUser(c call, in *struct {
	UserName
	Body UserChanges
},
) (*oneUser, error) {
	changes := accounts.Changes{Tier: in.Body.Tier, Admin: in.Body.Admin}
	if in.Body.Quota.Value != nil {
		changes.Quota = &accounts.Quota{Links: *in.Body.Quota.Value}
	}
	return h.changeUser(c, in.User, changes)
}

func (h *Handler) changeUser(c call, emailOrID string, changes accounts.Changes) (*oneUser, error) {
	user, err := h.Accounts.Set(c, c.actor, page.Param(c.echo, emailOrID), changes)
	if err != nil {
		return nil, err
	}
	changed, err := h.Accounts.Profile(c, c.actor, page.FormatID(user.ID))
	return &oneUser{userOf(changed)}, err
}

func userOf(user accounts.Profile) User {
	return User{
		ID: user.ID, Email: user.Email, EmailVerified: user.EmailKey != nil, Name: user.Name, Tier: user.Tier, Quota: user.LinkLimit,
		URLCount: user.URLCount, URLLimit: user.Limit(), Admin: user.Admin,
		SuspendedAt: user.SuspendedAt, SuspensionReason: user.SuspensionReason, CreatedAt: user.CreatedAt.UTC(),
	}
}
