package paths

// The admin console's pages.
const (
	Admin             = "/admin"
	AdminUsers        = Admin + "/users"
	AdminWorkspaces   = Admin + "/workspaces"
	AdminTiers        = Admin + "/tiers"
	AdminNewTier      = AdminTiers + "/new"
	AdminUpgrades     = Admin + "/upgrades"
	AdminLinks        = Admin + "/links"
	AdminBlockLinks   = AdminLinks + "/block"
	AdminBlocks       = Admin + "/blocks"
	AdminBlocklist    = Admin + "/blocklist"
	AdminBlocklistAdd = AdminBlocklist + "/add"
	AdminRefused      = AdminBlocklist + "/refused"
	AdminAllowlist    = AdminBlocklist + "/allowed"
	AdminURLTest      = AdminBlocklist + "/test"
	AdminReports      = Admin + "/reports"
	AdminAnonymous    = Admin + "/anonymous"
	AdminAudit        = Admin + "/audit"
	AdminSite         = Admin + "/site"
	AdminPurpose      = AdminSite + "/purpose"
	AdminSetup        = Admin + "/setup"
	AdminUnsentMail   = Admin + "/unsent-mail"
)

// AdminUser is the console's page for a user.
func AdminUser(id int64) string { return numbered(AdminUsers, id) }

// AdminTier has the form for a tier that exists.
func AdminTier(id int64) string { return numbered(AdminTiers, id) }

// AdminLink is the console's page for a link.
func AdminLink(id int64) string { return numbered(AdminLinks, id) }

// AdminLook is the form that shows an admin a workspace.
func AdminLook(workspaceID int64) string { return numbered(AdminWorkspaces, workspaceID) + "/look" }
