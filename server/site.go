package server

import (
	"terse/app/clicks"
	"terse/auth"
	"terse/web"
	"terse/web/api"
	"terse/web/dashboard"
	"terse/web/signin"
	"terse/web/visit"
)

func (s *Server) site(journal *clicks.Journal) web.Site {
	providers := auth.NewProviders(s.Config)
	return web.Site{
		Config: s.Config, Log: s.Log, Ready: s.ready,
		Visits: &visit.Handler{
			Resolver: s.Resolver, Journal: journal, Limits: s.Limits, Now: s.DB.Now, Log: s.Log,
			Country: visit.CountryHeader{Name: s.Config.CountryHeader, Proxies: s.Config.TrustedProxies},
		},
		API: &api.Handler{
			Keys: s.Keys, Links: s.Links, Plans: s.Plans, Analytics: s.Analytics, Limits: s.Limits, Resolver: s.Resolver,
			BaseURL: s.Config.BaseURL, Now: s.DB.Now, Log: s.Log,
		},
		SignIn: &signin.Handler{
			Sessions: s.Sessions, LoginLinks: s.LoginLinks, Providers: providers, Accounts: s.Accounts, Config: s.Config, Log: s.Log,
		},
		Dashboard: &dashboard.Handler{
			Accounts: s.Accounts, Analytics: s.Analytics, Keys: s.Keys, Limits: s.Limits, Links: s.Links, Plans: s.Plans,
			Providers: providers, Config: s.Config, Now: s.DB.Now,
		},
	}
}
