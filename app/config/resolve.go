package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"terse/app/destination"

	"github.com/alecthomas/kong"
	"golang.org/x/net/http/httpguts"
)

// Parse reads settings from flags and the environment, as the command line does.
func Parse(flags ...string) (*Config, error) {
	var config Config
	parser, err := kong.New(&config)
	if err != nil {
		return nil, err
	}
	if _, err := parser.Parse(flags); err != nil {
		return nil, err
	}
	return &config, config.Resolve()
}

// Resolve fills in the defaults that depend on other settings, and names the first bad value.
func (c *Config) Resolve() error {
	if c.Dyno != "" && (c.DatabaseURL == "" || c.BaseURL == "") {
		return errors.New("on Heroku, whose disk is wiped daily, DATABASE_URL and TERSE_BASE_URL must both be set")
	}
	if c.Dyno != "" && !strings.Contains(c.DatabaseURL, "sslmode=") {
		separator := map[bool]string{false: "?", true: "&"}[strings.Contains(c.DatabaseURL, "?")]
		c.DatabaseURL += separator + "sslmode=require"
	}
	// Heroku's add-on owns REDIS_URL, so its operator cannot add this. The client refuses it without TLS.
	if address, err := url.Parse(c.RedisURL); c.RedisSkipVerify && err == nil && address.Scheme == "rediss" {
		query := address.Query()
		query.Set("skip_verify", "true")
		address.RawQuery = query.Encode()
		c.RedisURL = address.String()
	}
	c.Role = cmp.Or(c.Role, RoleAll)
	listenSetting := "TERSE_LISTEN"
	if c.Listen == "" && c.Port != "" {
		c.Listen, listenSetting = ":"+c.Port, "PORT"
	}
	c.Listen = cmp.Or(c.Listen, "127.0.0.1:8080")
	port, err := portOf(listenSetting, c.Listen, "127.0.0.1:8080")
	if err != nil {
		return err
	}
	c.BaseURL = cmp.Or(c.BaseURL, "http://localhost:"+port)
	c.DateOrder = strings.ToLower(c.DateOrder)

	return cmp.Or(
		c.checkRedirectListener(),
		origin("TERSE_BASE_URL", &c.BaseURL),
		origin("TERSE_WEB_RISK_URL", &c.WebRiskURL),
		origin("TERSE_URLHAUS_URL", &c.URLhausURL),
		origin("TERSE_DNS_FILTER_URL", &c.DNSFilterURL),
		between("TERSE_RECHECK_BUDGET", c.RecheckBudget, 0, 1_000_000),
		origin("TERSE_GOOGLE_URL", &c.Google.URL),
		origin("TERSE_FACEBOOK_URL", &c.Facebook.URL),
		origin("TERSE_CLOUDFLARE_URL", &c.CloudflareURL),
		together("TERSE_CLOUDFLARE_ZONE", c.CloudflareZone, "TERSE_CLOUDFLARE_TOKEN", c.CloudflareToken),
		between("TERSE_BACKUPS_KEPT", c.BackupsKept, 1, 100_000),
		between("TERSE_EDGE_LIFETIME", c.EdgeLifetime, 0, 24*time.Hour),
		between("TERSE_SHUTDOWN_DELAY", c.ShutdownDelay, 0, 5*time.Minute),
		postgresURL("DATABASE_URL", c.DatabaseURL),
		postgresURL("TERSE_DATABASE_REPLICA_URL", c.DatabaseReplicaURL),
		needs("TERSE_DATABASE_REPLICA_URL", c.DatabaseReplicaURL, "DATABASE_URL", c.DatabaseURL),
		oneOf("TERSE_ROLE or --role", string(c.Role), "all", "redirect", "app", "worker"),
		between("TERSE_CODE_LENGTH", c.CodeLength, 1, 10),
		between("TERSE_DATABASE_CONNECTIONS", c.DatabaseConnections, 6, 1000),
		between("TERSE_CACHE_MEGABYTES", c.CacheMegabytes, 1, 1<<20),
		between("TERSE_JOURNAL_MEGABYTES", c.JournalMegabytes, 1, 1<<20),
		oneOf("TERSE_DATE_ORDER", c.DateOrder, "dmy", "mdy"),
		together("TERSE_GOOGLE_CLIENT_ID", c.Google.ClientID, "TERSE_GOOGLE_CLIENT_SECRET", c.Google.ClientSecret),
		together("TERSE_FACEBOOK_CLIENT_ID", c.Facebook.ClientID, "TERSE_FACEBOOK_CLIENT_SECRET", c.Facebook.ClientSecret),
		together("TERSE_OIDC_ISSUER", c.OIDC.Issuer, "TERSE_OIDC_CLIENT_ID", c.OIDC.ClientID),
		together("TERSE_STRIPE_KEY", c.StripeKey, "TERSE_STRIPE_WEBHOOK_SECRET", c.StripeWebhookSecret),
		origin("TERSE_STRIPE_URL", &c.StripeURL),
		between("TERSE_GRACE_DAYS", c.GraceDays, 0, 90),
		together("TERSE_SMTP_URL", c.SMTPURL, "TERSE_MAIL_FROM", c.MailFrom),
		webAddress("TERSE_OIDC_ISSUER", c.OIDC.Issuer),
		emailAddresses("TERSE_ADMIN_EMAILS", c.AdminEmails),
		c.proxyHeader("TERSE_COUNTRY_HEADER", c.CountryHeader, "CF-IPCountry"),
		c.proxyHeader("TERSE_REGION_HEADER", c.RegionHeader, "CF-Region"),
		c.proxyHeader("TERSE_CITY_HEADER", c.CityHeader, "CF-IPCity"),
		c.resolveSchemes(),
		c.checkDomains(),
		c.resolveDomainTarget(),
	)
}

func (c *Config) resolveSchemes() (err error) {
	if c.AllowSchemes, err = destination.ParseSchemes(c.AllowSchemes); err != nil {
		return fmt.Errorf("TERSE_ALLOW_SCHEMES: %w", err)
	}
	return nil
}

func (c *Config) proxyHeader(setting, name, example string) error {
	switch {
	case name == "":
		return nil
	case !httpguts.ValidHeaderFieldName(name):
		return fmt.Errorf("%s must be the name of a header, such as %s, not %q", setting, example, name)
	case len(c.TrustedProxies) == 0:
		return fmt.Errorf("%s is believed only from TERSE_TRUSTED_PROXIES, which is not set", setting)
	default:
		return nil
	}
}

func webAddress(setting, value string) error {
	parsed, err := url.Parse(value)
	if value != "" && (err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https")) {
		return fmt.Errorf("%s must begin with http:// or https:// and a host, not %q", setting, value)
	}
	return nil
}

// origin accepts a scheme and host alone, and drops a trailing slash.
func origin(setting string, value *string) error {
	*value = strings.TrimSuffix(*value, "/")
	if err := webAddress(setting, *value); err != nil || *value == "" {
		return err
	}
	if _, host, _ := strings.Cut(*value, "://"); strings.ContainsAny(host, "/?#@") {
		return fmt.Errorf("%s must be a scheme and host with no path, not %q", setting, *value)
	}
	return nil
}

// postgresURL never quotes the value, which holds a password.
func postgresURL(setting, value string) error {
	if value != "" && !strings.HasPrefix(value, "postgres://") && !strings.HasPrefix(value, "postgresql://") {
		return fmt.Errorf("%s must begin with postgres://; leave it unset to use SQLite", setting)
	}
	return nil
}

func between[T int | time.Duration](setting string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %v to %v, not %v", setting, least, most, value)
	}
	return nil
}

func oneOf(setting, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s must be %s, not %q", setting, strings.Join(choices, " or "), value)
	}
	return nil
}

func needs(setting, value, otherSetting, otherValue string) error {
	if value != "" && otherValue == "" {
		return fmt.Errorf("%s needs %s", setting, otherSetting)
	}
	return nil
}

func together(setting, value, otherSetting, otherValue string) error {
	if (value == "") != (otherValue == "") {
		return fmt.Errorf("%s and %s must be set together", setting, otherSetting)
	}
	return nil
}

func emailAddresses(setting string, values []string) error {
	for i, value := range values {
		address, err := mail.ParseAddress(value)
		if err != nil {
			return fmt.Errorf("%s holds %q, which is not an e-mail address", setting, value)
		}
		values[i] = address.Address
	}
	return nil
}

func (c *Config) checkRedirectListener() error {
	if c.RedirectListen != "" {
		if _, err := portOf("TERSE_REDIRECT_LISTEN", c.RedirectListen, "127.0.0.1:8081"); err != nil {
			return err
		}
		if c.Role == RoleApp || c.Role == RoleWorker {
			return fmt.Errorf("TERSE_REDIRECT_LISTEN is set, but a node with the role %s serves no visits", c.Role)
		}
	}
	return between("TERSE_REDIRECT_CONNECTIONS", c.RedirectConnections, 1, 1_000_000)
}

func portOf(setting, address, example string) (string, error) {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%s must give a port, as in %s, not %q", setting, example, address)
	}
	return port, nil
}
