package server

import (
	"time"

	"golang.org/x/time/rate"

	"terse/app/clicks"
	"terse/app/redirect"
	"terse/auth"
	"terse/internal/proxies"
	"terse/web"
	"terse/web/admin"
	"terse/web/analytics"
	"terse/web/api"
	"terse/web/compat/shlink"
	"terse/web/compat/yourls"
	"terse/web/digests"
	"terse/web/domains"
	"terse/web/imports"
	"terse/web/layout"
	"terse/web/links"
	"terse/web/mcp"
	"terse/web/notices"
	"terse/web/public"
	"terse/web/settings"
	"terse/web/signin"
	"terse/web/team"
	"terse/web/upgrade"
	"terse/web/visit"
	"terse/web/webhooks"
)

func (s *Server) handlers(journal *clicks.Journal) web.Site {
	providers := auth.NewProviders(s.Config)
	pages := &layout.Pages{
		Accounts: s.Accounts, Site: s.Site, Providers: providers, Hosts: s.Hosts, Workspaces: s.Workspaces, Plans: s.Plans, Notices: s.Notices,
		Config: s.Config, Now: s.DB.Now,
	}
	redirects := redirect.New(s.DB, s.Feed, s.Resolver, s.Hosts, s.Blocks, s.Limits, s.visitors, s.clickIDs, s.Config, s.Log)
	signIn := &signin.Handler{
		Sessions: s.Sessions, LoginLinks: s.LoginLinks, Providers: providers, ReturnPaths: auth.NewReturnPaths(s.DB),
		MailedLinks: s.MailedLinks, Passkeys: s.Passkeys, Workspaces: s.Workspaces, Site: s.Site,
		Accounts: s.Accounts, Limits: s.Limits, Pages: pages, Config: s.Config, Log: s.Log,
	}
	reports := &analytics.Handler{Analytics: s.Analytics, Pages: pages, Config: s.Config, Now: s.DB.Now, Log: s.Log}
	trusted := &proxies.Trusted{Networks: s.Config.TrustedProxies, Log: s.Log}
	return web.Site{
		Config: s.Config, Log: s.Log, Ready: s.ready, Metrics: s.Metrics, Limits: s.Limits, Hosts: s.Hosts, Brand: s.brand, Proxies: trusted,
		Visits: &visit.Handler{
			Redirects: redirects, Journal: journal, Moderation: s.Moderation, Links: s.Links, Limits: s.Limits, Hosts: s.Hosts,
			Now: s.DB.Now, Log: s.Log, Outages: rate.Sometimes{Interval: 10 * time.Second},
			Places: visit.PlaceHeaders{
				Country: s.Config.CountryHeader, Region: s.Config.RegionHeader, City: s.Config.CityHeader, Proxies: trusted,
			},
		},
		API: &api.Handler{
			Accounts: s.Accounts, Admin: s.Admin, Analytics: s.Analytics, Anonymous: s.Anonymous, Billing: s.Billing, Domains: s.Domains,
			Gate: s.Gate, Idempotency: s.Idempotency, ImportExport: s.ImportExport, Keys: s.Keys, LinkCheck: s.LinkCheck, Links: s.Links,
			Moderation: s.Moderation, Notices: s.Notices, Plans: s.Plans, Redirects: redirects, Webhooks: s.Webhooks, Workspaces: s.Workspaces,
			Conversions: s.Conversions, Digests: s.Digests, LoginLinks: s.LoginLinks, Site: s.Site, QRCodes: s.QRCodes,
			BaseURL: s.Config.BaseURL, Now: s.DB.Now, Log: s.Log,
		},
		MCP: &mcp.Handler{Keys: s.Keys},
		Shlink: &shlink.Handler{
			Analytics: s.Analytics, Domains: s.Domains, Hosts: s.Hosts, Keys: s.Keys, Links: s.Links,
			BaseURL: s.Config.BaseURL, DatabaseLost: s.DB.PrimaryLost, Log: s.Log,
		},
		YOURLS:  &yourls.Handler{Hosts: s.Hosts, Keys: s.Keys, Links: s.Links, Log: s.Log},
		SignIn:  signIn,
		Imports: &imports.Handler{ImportExport: s.ImportExport, Pulls: s.Pulls, Plans: s.Plans, Pages: pages, Log: s.Log},
		Team:    &team.Handler{Workspaces: s.Workspaces, Pages: pages, Switch: signIn.Switch},
		Public: &public.Handler{
			Plans: s.Plans, Billing: s.Billing, Anonymous: s.Anonymous, Providers: providers, Site: s.Site,
			Pages: pages, Config: s.Config, Now: s.DB.Now,
		},
		Links: &links.Handler{
			Links: s.Links, Analytics: s.Analytics, LinkCheck: s.LinkCheck, Hosts: s.Hosts, Workspaces: s.Workspaces, Moderation: s.Moderation,
			QRCodes: s.QRCodes, ImportExport: s.ImportExport, Reports: reports, Pages: pages, Config: s.Config, Now: s.DB.Now, Log: s.Log,
		},
		Analytics: reports,
		Digests:   &digests.Handler{Digests: s.Digests, Workspaces: s.Workspaces, Pages: pages},
		Domains:   &domains.Handler{Domains: s.Domains, Pages: pages},
		Webhooks:  &webhooks.Handler{Webhooks: s.Webhooks, Pages: pages},
		Notices:   &notices.Handler{Notices: s.Notices, Pages: pages},
		Upgrade:   &upgrade.Handler{Billing: s.Billing, Plans: s.Plans, Pages: pages},
		Settings: &settings.Handler{
			Accounts: s.Accounts, Keys: s.Keys, Sessions: s.Sessions, Providers: providers, UserData: s.UserData,
			Passkeys: s.Passkeys, MailedLinks: s.MailedLinks, Site: s.Site,
			Pages: pages, Config: s.Config, Now: s.DB.Now, Log: s.Log, SessionToken: signIn.SessionToken,
		},
		Admin: &admin.Handler{
			Accounts: s.Accounts, Admin: s.Admin, Anonymous: s.Anonymous, Billing: s.Billing, Blocks: s.Blocks, Gate: s.Gate,
			Moderation: s.Moderation, Plans: s.Plans, Notices: s.Notices, Setup: s.Setup, Site: s.Site, Links: s.Links, Pages: pages,
			Workspaces: s.Workspaces, LoginLinks: s.LoginLinks, Passkeys: s.Passkeys, Sessions: s.Sessions, SessionToken: signIn.SessionToken,
		},
	}
}
