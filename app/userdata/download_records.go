package userdata

import (
	"time"

	"terse/app/links/linkquery"
)

const accountQuery = `SELECT u.id, u.email, u.name, t.name AS tier, u.link_limit, u.admin, u.time_zone, u.created_at
	FROM users u JOIN tiers t ON t.id = u.tier_id WHERE u.id = ?`

var sections = []section{
	listed[identity]("identities", "SELECT * FROM identities WHERE user_id = @user ORDER BY created_at"),
	listed[passkey]("passkeys", "SELECT * FROM passkeys WHERE user_id = @user ORDER BY id"),
	listed[session]("sessions", "SELECT * FROM sessions WHERE user_id = @user ORDER BY id"),
	listed[activity]("activity", "SELECT * FROM active_users WHERE user_id = @user"),
	listed[apiKey]("api_keys", "SELECT * FROM api_keys WHERE user_id = @user ORDER BY id"),
	listed[notice]("notices", "SELECT * FROM notices WHERE user_id = @user ORDER BY id"),
	listed[digest]("digests", "SELECT * FROM digests WHERE user_id = @user ORDER BY id"),
	listed[workspace]("workspaces", `SELECT w.id, w.name, w.created_at, coalesce(m.role, 'owner') AS role
		FROM workspaces w LEFT JOIN members m ON m.workspace_id = w.id AND m.user_id = @user
		WHERE w.id IN `+owned+` OR w.id IN (SELECT workspace_id FROM members WHERE user_id = @user) ORDER BY w.id`),
	listed[member]("members", `SELECT m.workspace_id, u.email, m.role, m.created_at FROM members m JOIN users u ON u.id = m.user_id
		WHERE m.workspace_id IN `+owned+` ORDER BY m.workspace_id, m.user_id`),
	listed[invitation]("invitations", "SELECT * FROM invitations WHERE workspace_id IN "+owned+" ORDER BY id"),
	listed[domain]("domains", "SELECT *, host_id IS NOT NULL AS verified FROM domains WHERE workspace_id IN "+owned+" ORDER BY id"),
	listed[webhook]("webhooks", "SELECT * FROM webhooks WHERE workspace_id IN "+owned+" ORDER BY id"),
	listed[sharedReport]("shared_reports", "SELECT * FROM report_shares WHERE workspace_id IN "+owned+" ORDER BY id"),
	listed[tagColor]("tag_colors", "SELECT * FROM tag_colors WHERE workspace_id IN "+owned+" ORDER BY workspace_id, folded"),
	listed[utmTemplate]("utm_templates", "SELECT * FROM utm_templates WHERE workspace_id IN "+owned+" ORDER BY id"),
	listed[qrStyle]("qr_styles", "SELECT * FROM qr_styles WHERE workspace_id IN "+owned+" ORDER BY workspace_id"),
	{"preview_images", ownImages},
	{"conversions", ownConversions},
	listed[subscription]("subscriptions", "SELECT * FROM customers WHERE user_id = @user"),
	listed[upgradeRequest]("upgrade_requests", `SELECT t.name AS tier, r.note, r.created_at
		FROM upgrade_requests r JOIN tiers t ON t.id = r.tier_id WHERE r.user_id = @user`),
	listed[pageCheck]("destination_checks",
		"SELECT * FROM watched_pages WHERE checked_at IS NOT NULL AND workspace_id IN "+owned+" ORDER BY link_id"),
	listed[fileImport]("imports",
		"SELECT * FROM imports WHERE status <> 'reading' AND (user_id = @user OR workspace_id IN "+owned+") ORDER BY id"),
	listed[appeal]("appeals", `SELECT a.* FROM appeals a JOIN `+linkquery.Table+` ON l.id = a.link_id
		WHERE a.user_id = @user OR l.workspace_id IN `+owned+" ORDER BY a.id"),
}

type account struct {
	ID        int64     `json:"id"`
	Email     string    `json:"email"`
	Name      string    `json:"name"`
	Tier      string    `json:"tier"`
	LinkLimit *int      `json:"own_url_limit"`
	Admin     bool      `json:"admin"`
	TimeZone  string    `json:"time_zone"`
	CreatedAt time.Time `json:"created_at"`
}

type identity struct {
	Provider  string    `json:"provider"`
	Subject   string    `json:"subject"`
	CreatedAt time.Time `json:"created_at"`
}

type passkey struct {
	Name       string     `json:"name"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

type session struct {
	UserAgent string    `json:"user_agent"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

type activity struct {
	ActiveAt time.Time `json:"last_active_day"`
}

type apiKey struct {
	WorkspaceID int64      `json:"workspace_id"`
	Name        string     `json:"name"`
	ReadOnly    bool       `json:"read_only"`
	CreatedAt   time.Time  `json:"created_at"`
	LastUsedAt  *time.Time `json:"last_used_at"`
}

type notice struct {
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	CreatedAt time.Time  `json:"created_at"`
	ReadAt    *time.Time `json:"read_at"`
}

type digest struct {
	WorkspaceID int64     `json:"workspace_id"`
	Frequency   string    `json:"frequency"`
	BrowserZone string    `json:"browser_time_zone"`
	CreatedAt   time.Time `json:"created_at"`
}

type workspace struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Role      string    `json:"role"`
	CreatedAt time.Time `json:"created_at"`
}

type member struct {
	WorkspaceID int64     `json:"workspace_id"`
	Email       string    `json:"email"`
	Role        string    `json:"role"`
	CreatedAt   time.Time `json:"joined_at"`
}

type invitation struct {
	WorkspaceID int64     `json:"workspace_id"`
	Email       string    `json:"email"`
	Role        string    `json:"role"`
	ExpiresAt   time.Time `json:"expires_at"`
}

type domain struct {
	WorkspaceID      int64     `json:"workspace_id"`
	Host             string    `json:"host"`
	Verified         bool      `json:"verified"`
	RootURL          string    `json:"root_url"`
	NotFoundURL      string    `json:"not_found_url"`
	AppleAssociation string    `json:"apple_app_site_association,omitempty"`
	AssetLinks       string    `json:"assetlinks,omitempty"`
	CreatedAt        time.Time `json:"created_at"`
}

type webhook struct {
	WorkspaceID int64     `json:"workspace_id"`
	URL         string    `json:"url"`
	Events      string    `json:"events"`
	CreatedAt   time.Time `json:"created_at"`
}

type fileImport struct {
	WorkspaceID int64     `json:"workspace_id"`
	FileName    string    `json:"file_name"`
	Status      string    `json:"status"`
	Total       int       `json:"rows"`
	Created     int       `json:"created"`
	CreatedAt   time.Time `json:"created_at"`
}

type subscription struct {
	StripeID string     `json:"stripe_customer"`
	Status   string     `json:"status"`
	Price    string     `json:"price"`
	RenewsAt *time.Time `json:"renews_at"`
	EndsAt   *time.Time `json:"ends_at"`
}

type upgradeRequest struct {
	Tier      string    `json:"tier"`
	Note      string    `json:"note"`
	CreatedAt time.Time `json:"created_at"`
}

type pageCheck struct {
	LinkID       int64      `json:"link_id"`
	Destination  string     `json:"long_url"`
	Outcome      string     `json:"outcome"`
	Dead         bool       `json:"dead"`
	CheckedAt    time.Time  `json:"checked_at"`
	FailingSince *time.Time `json:"failing_since"`
}

type appeal struct {
	LinkID    int64      `json:"link_id"`
	Words     string     `json:"words"`
	Outcome   string     `json:"outcome"`
	Answer    string     `json:"answer"`
	CreatedAt time.Time  `json:"created_at"`
	DecidedAt *time.Time `json:"decided_at"`
}
