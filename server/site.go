package server

import (
	"terse/app/clicks"
	"terse/auth"
	"terse/web"
	"terse/web/admin"
	"terse/web/api"
	"terse/web/dashboard"
	"terse/web/framed"
	"terse/web/signin"
	"terse/web/visit"
)

func (s *Server) site(journal *clicks.Journal) web.Site {
	providers := auth.NewProviders(s.Config)
	pages := &framed.Pages{Plans: s.Plans, Config: s.Config, Now: s.DB.Now}
	return web.Site{
		Config: s.Config, Log: s.Log, Ready: s.ready,
		Visits: &visit.Handler{
			Resolver: s.Resolver, Journal: journal, Limits: s.Limits, Now: s.DB.Now, Log: s.Log,
			Country: visit.CountryHeader{Name: s.Config.CountryHeader, Proxies: s.Config.TrustedProxies},
		},
		API: &api.Handler{
			Accounts: s.Accounts, Keys: s.Keys, Links: s.Links, Plans: s.Plans, Analytics: s.Analytics, Limits: s.Limits, Resolver: s.Resolver,
			BaseURL: s.Config.BaseURL, Now: s.DB.Now, Log: s.Log,
		},
		SignIn: &signin.Handler{
			Sessions: s.Sessions, LoginLinks: s.LoginLinks, Providers: providers, Accounts: s.Accounts, Config: s.Config, Log: s.Log,
		},
		Dashboard: &dashboard.Handler{
			Accounts: s.Accounts, Analytics: s.Analytics, Keys: s.Keys, Limits: s.Limits, Links: s.Links, Plans: s.Plans,
			Pages: pages, Providers: providers, Config: s.Config, Now: s.DB.Now,
		},
		Admin: &admin.Handler{
			Pages: pages, Accounts: s.Accounts, Plans: s.Plans,
		},
	}
}
