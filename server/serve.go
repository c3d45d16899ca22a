package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"terse/app/backup"
	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/config"
	"terse/app/importexport"
	"terse/app/linkcheck"
	"terse/app/links"
	"terse/app/pulls"
	"terse/app/visitor"
	"terse/app/webhooks"
	"terse/auth"
	"terse/jobs"
	"terse/models"
)

// The two steps of a shutdown together fit the 30 seconds that Heroku and systemd's usual units allow.
const (
	drainTimeout = 15 * time.Second
	foldTimeout  = 10 * time.Second
)

// Serve runs the node until the context ends. It then finishes the requests in flight, stops the
// background work and folds the journal.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx = models.WithCallTimeout(ctx, models.JobTimeout) // Requests have contexts of their own.
	classifier, err := s.Audience()
	if err != nil {
		return err
	}
	journalRoot := clicks.JournalRoot(s.Config.DataDir)
	journal, err := clicks.OpenJournal(journalRoot, int64(s.Config.JournalMegabytes)<<20)
	if err != nil {
		return fmt.Errorf("cannot keep the click journal in TERSE_DATA_DIR: %w", err)
	}
	folder := folding.New(s.DB, classifier, s.Log)

	stopMetrics, err := s.serveMetrics(ctx, journal)
	if err != nil {
		return errors.Join(err, journal.Close(), journal.Discard())
	}

	backup.RemoveAbandoned(s.Config.DataDir)
	s.warm(ctx)
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	for _, watch := range s.watchers(background) {
		running.Go(watch)
	}
	running.Go(func() { jobs.FoldClicks(background, s.Log, folder, journal, journalRoot) })
	// Someone waits for each of these, so the nodes that take the requests send them.
	if s.Config.Role.Includes(config.RoleApp) && s.Mail != nil {
		running.Go(func() {
			jobs.Repeat(background, s.Log, "mail sign-in links", auth.MailPollEvery, s.MailedLinks.Deliver)
		})
	}
	if s.Config.Role.Includes(config.RoleWorker) {
		running.Go(func() { jobs.SendWebhooks(background, s.Log, webhooks.NewCourier(s.Webhooks, s.Log)) })
		if s.LinkCheck.Enabled() {
			running.Go(func() { jobs.CheckLinks(background, s.Log, linkcheck.NewPatrol(s.LinkCheck, s.Log)) })
		}
		running.Go(func() { jobs.Repeat(background, s.Log, "index links", links.IndexEvery, links.NewIndexer(s.DB).Work) })
		running.Go(func() { jobs.Repeat(background, s.Log, "import links", importexport.PollEvery, s.ImportExport.Work) })
		running.Go(func() { jobs.Repeat(background, s.Log, "import from Shlink", pulls.PollEvery, s.Pulls.Work) })
		running.Go(func() {
			jobs.Schedule(background, s.DB, s.Log, s.measured(slices.Concat(s.schedule(), s.operations()))...)
		})
	}

	err = s.serveHTTP(ctx, listener, s.handlers(journal))
	stopBackground()
	running.Wait()

	lastFold, cancel := context.WithTimeout(context.WithoutCancel(ctx), foldTimeout)
	defer cancel()
	if foldErr := errors.Join(journal.Close(), folder.Finish(lastFold, journal.Backlog)); foldErr != nil {
		s.Log.Warn("some clicks stay in the journal until the next start", "error", foldErr)
	}
	return errors.Join(err, stopMetrics())
}

// Audience returns the classifier of visits. It is opened on first use, since only serving needs the country and city files.
func (s *Server) Audience() (_ *visitor.Classifier, err error) {
	if s.visitors == nil {
		s.visitors, err = s.openClassifier()
	}
	return s.visitors, err
}

func (s *Server) openClassifier() (*visitor.Classifier, error) {
	classifier, err := visitor.Open(s.Config.CountryFile)
	if err != nil {
		return nil, fmt.Errorf("TERSE_COUNTRY_FILE: %w", err)
	}
	if classifier, err = classifier.WithCities(s.Config.CityFile, s.Config.DataDir); err != nil {
		return nil, fmt.Errorf("TERSE_CITY_FILE: %w", err)
	}
	return classifier, nil
}

// Handler is the site that Serve is serving on Terse's own host.
func (s *Server) Handler() http.Handler { return *s.handler.Load() }

// ready holds for a node that serves visits even while the database is away, since cached links still redirect.
func (s *Server) ready(context.Context) error {
	if s.stopping.Load() {
		return errors.New("shutting down")
	}
	if !s.Config.Role.Includes(config.RoleRedirect) && s.DB.PrimaryLost() {
		return errors.New("the database cannot be reached")
	}
	return nil
}
