package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"terse/app/destination"
	"terse/app/doctor"
	"terse/app/domains"
	"terse/auth"
)

const serviceTimeout = 5 * time.Second

// Checks lists what `terse doctor` looks at: the data folder, each configured service, and the records.
func (s *Server) Checks() []doctor.Check {
	certificates := doctor.Check{Name: "each stored certificate has its private key", Run: domains.NewCertificateStorage(s.DB).Check}
	return slices.Concat(
		doctor.Room(s.DB, s.Config.DataDir), s.placeChecks(), s.sourceChecks(), s.serviceChecks(), []doctor.Check{certificates},
		doctor.Invariants(s.DB))
}

// placeChecks opens the country and city files afresh, as the next start will.
func (s *Server) placeChecks() []doctor.Check {
	if s.Config.CountryFile == "" && s.Config.CityFile == "" {
		return nil
	}
	return []doctor.Check{{Name: "each file of countries or cities can be used", Run: func(context.Context) error {
		_, err := s.openClassifier()
		return err
	}}}
}

// sourceChecks covers the reputation sources.
func (s *Server) sourceChecks() (checks []doctor.Check) {
	for _, source := range s.sources {
		checks = append(checks, serviceCheck(source.Name()+" answers", func(ctx context.Context) error {
			example, err := destination.Parse("https://example.com/")
			if err == nil {
				_, err = source.Check(ctx, example)
			}
			return err
		}))
	}
	for _, feed := range s.Feeds.List {
		checks = append(checks, serviceCheck(feed.Name+" answers, and its last refresh did not fail", func(ctx context.Context) error {
			stored, err := s.Feeds.Stored(ctx, feed)
			if stored.Problem != "" {
				return errors.New(stored.Problem)
			}
			return errors.Join(err, feed.Probe(ctx))
		}))
	}
	return checks
}

func (s *Server) providerChecks() (checks []doctor.Check) {
	for _, provider := range auth.NewProviders(s.Config) {
		checks = append(checks, serviceCheck("the sign-in provider "+provider.Name+" answers", provider.Probe))
	}
	return checks
}

// serviceChecks covers the services other than reputation sources.
func (s *Server) serviceChecks() []doctor.Check {
	checks := s.providerChecks()
	if s.Redis != nil {
		checks = append(checks, serviceCheck("Redis answers", s.Redis.Ping))
	}
	if s.Config.DatabaseReplicaURL != "" {
		checks = append(checks, serviceCheck("the database's replica answers", s.DB.PingReplica))
	}
	if s.Mail != nil {
		checks = append(checks, serviceCheck("the SMTP server lets Terse in", s.Mail.Check))
	}
	if s.Billing.Selling() {
		checks = append(checks, serviceCheck("Stripe sells each tier's price", s.Billing.Check))
	}
	return checks
}

func serviceCheck(name string, run func(context.Context) error) doctor.Check {
	return doctor.Check{Name: name, Run: func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
		defer cancel()
		return run(ctx)
	}}
}
