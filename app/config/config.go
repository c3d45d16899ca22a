// Package config declares every setting once. The same struct gives the flags, the environment
// variables, the help text and docs/configuration.md.
package config

import (
	"net/netip"
	"net/url"
	"time"
)

// Config holds the settings of one node. Call Resolve before using it.
type Config struct {
	Listen      string `group:"Serving" env:"TERSE_LISTEN" placeholder:"HOST:PORT" help:"Address to listen on. Defaults to 127.0.0.1:8080, or to :$PORT if PORT is set."`
	BaseURL     string `group:"Serving" env:"TERSE_BASE_URL" placeholder:"URL" help:"Public address, which begins every short link. Defaults to http://localhost and the port."`
	DataDir     string `group:"Serving" env:"TERSE_DATA_DIR" default:"./data" help:"Folder for the SQLite file and the click journal."`
	DatabaseURL string `group:"Serving" env:"DATABASE_URL" placeholder:"URL" help:"PostgreSQL to use instead of SQLite, as postgres://user:password@host/name."`

	DatabaseConnections int            `group:"Serving" env:"TERSE_DATABASE_CONNECTIONS" default:"16" help:"Most connections that one node opens to PostgreSQL."`
	TrustedProxies      []netip.Prefix `group:"Serving" env:"TERSE_TRUSTED_PROXIES" placeholder:"CIDR" help:"Networks whose X-Forwarded-For is believed, separated by commas."`
	CacheMegabytes      int            `group:"Serving" env:"TERSE_CACHE_MEGABYTES" default:"64" help:"Memory for cached redirects."`
	RedirectListen      string         `group:"Serving" env:"TERSE_REDIRECT_LISTEN" placeholder:"HOST:PORT" help:"A second address, which serves only visits, and serves them faster. A node with the redirect role needs none."`
	RedirectConnections int            `group:"Serving" env:"TERSE_REDIRECT_CONNECTIONS" default:"50000" help:"Most connections to that address, and to the plain HTTP address of a node with the redirect role. Further ones get 503."`
	JournalMegabytes    int            `group:"Serving" env:"TERSE_JOURNAL_MEGABYTES" default:"1024" help:"Disk for clicks that wait for the database. Past it, redirects go on uncounted."`

	Role               Role          `group:"Cluster" env:"TERSE_ROLE" default:"all" help:"What this node serves: all, redirect (visits), app (the dashboard and the API) or worker (scheduled jobs)."`
	DatabaseReplicaURL string        `group:"Cluster" env:"TERSE_DATABASE_REPLICA_URL" placeholder:"URL" help:"A PostgreSQL standby, for reports, and for visits while the primary is away."`
	RedisURL           string        `group:"Cluster" env:"REDIS_URL" placeholder:"URL" help:"Redis or Valkey, for a shared cache and shared rate limits. Add ?master_name= for Sentinel, or ?addr= or ?cluster=true for Cluster."`
	RedisSkipVerify    bool          `group:"Cluster" env:"TERSE_REDIS_SKIP_VERIFY" default:"false" help:"Accept any certificate from a rediss:// server. Heroku's is self-signed."`
	ShutdownDelay      time.Duration `group:"Cluster" env:"TERSE_SHUTDOWN_DELAY" default:"0s" help:"How long a stopping node goes on serving while /readyz fails, so that a balancer can notice."`

	DNSServer     string `group:"Domains and TLS" env:"TERSE_DNS_SERVER" placeholder:"IP:PORT" help:"DNS server to ask for the TXT records of custom domains. Defaults to the system's."`
	DomainTarget  string `group:"Domains and TLS" env:"TERSE_DOMAIN_TARGET" placeholder:"HOST" help:"Host or IP address that custom domains are told to point at. Defaults to the host of the public address."`
	TLSListen     string `group:"Domains and TLS" env:"TERSE_TLS_LISTEN" placeholder:"HOST:PORT" help:"Address that turns on HTTPS, such as :443, with certificates for Terse's own host and verified domains. Setting it accepts the certificate authority's terms."`
	ACMEDirectory string `group:"Domains and TLS" env:"TERSE_ACME_DIRECTORY" default:"https://acme-v02.api.letsencrypt.org/directory" help:"The certificate authority's ACME directory."`
	ACMEEmail     string `group:"Domains and TLS" env:"TERSE_ACME_EMAIL" placeholder:"EMAIL" help:"Contact address for the account with that authority."`
	ACMERoots     string `group:"Domains and TLS" env:"TERSE_ACME_ROOTS" placeholder:"FILE" help:"PEM certificates that vouch for a private ACME directory."`

	MetricsListen string `group:"Operations" env:"TERSE_METRICS_LISTEN" placeholder:"HOST:PORT" help:"Address on which to serve Prometheus /metrics."`
	LogJSON       bool   `group:"Operations" env:"TERSE_LOG_JSON" default:"false" help:"Write the log as JSON, and not as key=value text."`
	BackupDir     string `group:"Operations" env:"TERSE_BACKUP_DIR" placeholder:"FOLDER" help:"Folder in which to save a backup every hour."`
	BackupsKept   int    `group:"Operations" env:"TERSE_BACKUPS_KEPT" default:"48" help:"How many hourly backups to keep."`

	EdgeLifetime    time.Duration `group:"CDN" env:"TERSE_EDGE_LIFETIME" default:"0s" help:"How long a CDN may keep a redirect, such as 5m. Visits that it answers are not counted."`
	CloudflareZone  string        `group:"CDN" env:"TERSE_CLOUDFLARE_ZONE" placeholder:"ID" help:"Zone in which to purge links that change."`
	CloudflareToken string        `group:"CDN" env:"TERSE_CLOUDFLARE_TOKEN" placeholder:"TOKEN" help:"API token that may purge that zone's cache."`
	CloudflareURL   string        `group:"CDN" env:"TERSE_CLOUDFLARE_URL" default:"https://api.cloudflare.com" help:"Scheme and host of Cloudflare's API, for a proxy."`

	Google      OAuthApp `group:"Signing in" embed:"" prefix:"google-" envprefix:"TERSE_GOOGLE_" set:"provider=Google"`
	Facebook    OAuthApp `group:"Signing in" embed:"" prefix:"facebook-" envprefix:"TERSE_FACEBOOK_" set:"provider=Facebook"`
	OIDC        OIDC     `group:"Signing in" embed:"" prefix:"oidc-" envprefix:"TERSE_OIDC_"`
	AdminEmails []string `group:"Signing in" env:"TERSE_ADMIN_EMAILS" placeholder:"EMAIL" help:"Addresses that become admins on signing in with that address vouched for, separated by commas."`

	CodeLength        int      `group:"Links" env:"TERSE_CODE_LENGTH" default:"6" help:"Length of generated base62 codes, from 1 to 10. It grows by one when a length is used up."`
	DateOrder         string   `group:"Links" env:"TERSE_DATE_ORDER" placeholder:"dmy|mdy" help:"How to read a date such as 1/10/2028: dmy or mdy. Unset, such a date is refused."`
	AllowSchemes      []string `group:"Links" env:"TERSE_ALLOW_SCHEMES" placeholder:"SCHEME" help:"Further schemes for destinations, such as mailto,tel,myapp. javascript, data, file, blob and vbscript are refused."`
	AllowPrivateHosts bool     `group:"Links" env:"TERSE_ALLOW_PRIVATE_HOSTS" default:"false" help:"Accept private and loopback hosts as destinations and webhook addresses."`

	FetchPages bool `group:"Links" env:"TERSE_FETCH_PAGES" default:"false" help:"Read destinations in the background, to fill in empty titles and to tell owners of dead links."`

	Anonymous bool `group:"Links" env:"TERSE_ANONYMOUS" default:"false" help:"Let people shorten URLs without an account, on the anonymous tier."`

	SMTPURL  string `group:"E-mail" name:"smtp-url" env:"TERSE_SMTP_URL" placeholder:"URL" help:"Server that turns on e-mail, as smtp://user:password@host:587 for STARTTLS, or smtps:// for TLS."`
	MailFrom string `group:"E-mail" env:"TERSE_MAIL_FROM" placeholder:"EMAIL" help:"Address that e-mail is sent from."`

	StripeKey           string `group:"Billing" env:"TERSE_STRIPE_KEY" placeholder:"KEY" help:"Secret or restricted API key that turns on selling tiers through Stripe."`
	StripeWebhookSecret string `group:"Billing" env:"TERSE_STRIPE_WEBHOOK_SECRET" placeholder:"SECRET" help:"Signing secret of the Stripe endpoint that points at /v1/stripe/events."`
	StripeURL           string `group:"Billing" env:"TERSE_STRIPE_URL" default:"https://api.stripe.com" help:"Scheme and host of Stripe's API, for a proxy."`
	GraceDays           int    `group:"Billing" env:"TERSE_GRACE_DAYS" default:"7" help:"Days for which a subscriber keeps their tier after a payment fails."`

	CountryFile   string `group:"Statistics" env:"TERSE_COUNTRY_FILE" placeholder:"FILE" help:"An mmdb file of countries to use instead of the embedded one. It is read at start-up."`
	CountryHeader string `group:"Statistics" env:"TERSE_COUNTRY_HEADER" placeholder:"NAME" help:"Header in which a trusted proxy gives the visitor's country, such as CF-IPCountry."`
	CityFile      string `group:"Statistics" env:"TERSE_CITY_FILE" placeholder:"FILE" help:"An mmdb file of cities, which turns on regions and cities. It is read at start-up."`
	RegionHeader  string `group:"Statistics" env:"TERSE_REGION_HEADER" placeholder:"NAME" help:"Header in which a trusted proxy names the visitor's region, such as CF-Region."`
	CityHeader    string `group:"Statistics" env:"TERSE_CITY_HEADER" placeholder:"NAME" help:"Header in which a trusted proxy names the visitor's city, such as CF-IPCity."`

	RateLimits bool   `group:"Safety" env:"TERSE_RATE_LIMITS" default:"true" negatable:"" help:"Limit callers by user and by address. Turn it off only for load tests."`
	WebRiskKey string `group:"Safety" env:"TERSE_WEB_RISK_KEY" placeholder:"KEY" help:"API key that turns on Google Web Risk."`
	WebRiskURL string `group:"Safety" env:"TERSE_WEB_RISK_URL" default:"https://webrisk.googleapis.com" help:"Scheme and host of Web Risk, for a proxy."`

	URLhausKey      string   `group:"Safety" name:"urlhaus-key" env:"TERSE_URLHAUS_KEY" placeholder:"KEY" help:"Auth-Key that turns on URLhaus."`
	URLhausURL      string   `group:"Safety" name:"urlhaus-url" env:"TERSE_URLHAUS_URL" default:"https://urlhaus-api.abuse.ch" help:"Scheme and host of URLhaus, for a proxy."`
	DNSFilter       bool     `group:"Safety" env:"TERSE_DNS_FILTER" default:"false" help:"Check each destination's host with Cloudflare's malware filter, which needs no key."`
	DNSFilterURL    string   `group:"Safety" env:"TERSE_DNS_FILTER_URL" default:"https://security.cloudflare-dns.com" help:"Scheme and host of that filter, for a proxy."`
	BlocklistFeeds  []string `group:"Safety" env:"TERSE_BLOCKLIST_FEEDS" placeholder:"URL" help:"Lists of hosts or URLs to refuse, separated by commas. Each is downloaded hourly."`
	RecheckBudget   int      `group:"Safety" env:"TERSE_RECHECK_BUDGET" default:"2400" help:"Calls a day, over all services and nodes, for checking saved links again. 0 turns that off."`
	AllowShorteners bool     `group:"Safety" env:"TERSE_ALLOW_SHORTENERS" default:"false" help:"Accept links of other shorteners as destinations."`

	Port string `hidden:"" env:"PORT"`
	Dyno string `hidden:"" env:"DYNO"`
}

// Role is the part of the work that a node does.
type Role string

// The roles.
const (
	RoleAll      Role = "all"
	RoleRedirect Role = "redirect"
	RoleApp      Role = "app"
	RoleWorker   Role = "worker"
)

// Includes reports whether a node with this role does another's work.
func (r Role) Includes(other Role) bool { return r == RoleAll || r == other }

// OAuthApp is Terse's registration with a provider whose endpoints are well known.
type OAuthApp struct {
	ClientID     string `env:"CLIENT_ID" placeholder:"ID" help:"Client id that turns on signing in with ${provider}."`
	ClientSecret string `env:"CLIENT_SECRET" placeholder:"SECRET" help:"Client secret from ${provider}."`
	URL          string `env:"URL" placeholder:"URL" help:"Scheme and host to use in place of ${provider}'s own, for a proxy."`
}

// OIDC is Terse's registration with any other OpenID Connect provider.
type OIDC struct {
	Issuer       string `env:"ISSUER" placeholder:"URL" help:"Issuer that turns on signing in with any other OpenID Connect provider."`
	ClientID     string `env:"CLIENT_ID" placeholder:"ID" help:"Client id from that provider."`
	ClientSecret string `env:"CLIENT_SECRET" placeholder:"SECRET" help:"Client secret from that provider."`
	Name         string `env:"NAME" default:"single sign-on" help:"Name of that provider on the sign-in button."`
	TrustEmail   bool   `env:"TRUST_EMAIL" default:"false" help:"Take every address from that provider as vouched for, whatever its email_verified. Only for one where people cannot choose their own address."`
}

// Public is BaseURL, parsed.
func (c *Config) Public() *url.URL {
	public, _ := url.Parse(c.BaseURL) // Resolve has checked it.
	return public
}

// Secure reports whether browsers reach Terse over HTTPS.
func (c *Config) Secure() bool { return c.Public().Scheme == "https" }

// HasProvider reports whether people can sign in through any provider.
func (c *Config) HasProvider() bool {
	return c.Google.ClientID != "" || c.Facebook.ClientID != "" || c.OIDC.ClientID != ""
}
