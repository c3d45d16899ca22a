// Package setup is the checklist of what a new installation still lacks, with a test of each step.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"terse/app/access"
	"terse/app/backup"
	"terse/app/config"
	"terse/app/doctor"
	"terse/app/notices"
	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// Service knows the steps.
type Service struct {
	config  *config.Config
	site    *site.Service
	backups *backup.Service
	// outbox is nil if there is no SMTP server.
	outbox             *notices.Outbox
	providers, sources []doctor.Check
}

// New returns the service. The checks try the sign-in providers and the reputation sources.
func New(
	cfg *config.Config, site *site.Service, backups *backup.Service, outbox *notices.Outbox, providers, sources []doctor.Check,
) *Service {
	return &Service{config: cfg, site: site, backups: backups, outbox: outbox, providers: providers, sources: sources}
}

// Step is one thing to set up.
type Step struct {
	ID, Title string
	// Done means that it is configured. Whether it works is for its test to say.
	Done bool
	// State says what it does, or what to do.
	State string

	test func(ctx context.Context, actor access.Actor) (string, error)
}

// Steps lists them all.
func (s *Service) Steps(ctx context.Context, actor access.Actor) ([]Step, error) {
	if _, err := actor.AsAdmin(ctx); err != nil {
		return nil, err
	}
	return []Step{s.mail(), s.signIn(), s.reputation(), s.backup()}, nil
}

// Test really uses what a step set up, from this node. It returns what happened, or a fault that says what went wrong.
func (s *Service) Test(ctx context.Context, actor access.Actor, id string) (string, error) {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return "", err
	}
	steps, err := s.Steps(ctx, actor)
	at := slices.IndexFunc(steps, func(step Step) bool { return step.ID == id })
	if err != nil || at < 0 {
		return "", cmp.Or[error](err, fault.New(fault.NotFound, "There is no such step."))
	}
	if !steps[at].Done {
		return "", fault.New(fault.Conflict, "There is nothing to test yet.")
	}
	outcome, err := steps[at].test(ctx, actor)
	if err != nil {
		return "", fault.New(fault.Unavailable, "The test failed: %.400s", text.Flatten(err.Error()))
	}
	return outcome, nil
}

func step(id, title string, done bool, doneState, advice string, test func(context.Context, access.Actor) (string, error)) Step {
	if done {
		advice = doneState
	}
	return Step{ID: id, Title: title, Done: done, State: advice, test: test}
}

func (s *Service) mail() Step {
	return step("mail", "Mail", s.outbox != nil, "Invitations and notices are mailed. The test sends you a message.",
		"Set TERSE_SMTP_URL and TERSE_MAIL_FROM, and restart. Until then, invitations are links to copy.", s.sendTestMail)
}

func (s *Service) sendTestMail(ctx context.Context, actor access.Actor) (string, error) {
	if actor.Email == "" {
		return "", errors.New("your account has no address to send to")
	}
	name := s.site.Current().Name
	err := s.outbox.Send(ctx, notices.TestMail, notices.Email{
		To: actor.Email, Subject: "A test from " + name, Body: "You asked " + name + " for a test message, and its mail works.\n",
	})
	return "The SMTP server took a message for " + actor.Email + ". Check that it arrives.", err
}

func (s *Service) signIn() Step {
	var ways []string
	if s.site.MailsLinks() {
		ways = append(ways, "by e-mail")
	}
	if len(s.providers) > 0 {
		ways = append(ways, "through "+english.PluralWord(len(s.providers), "a provider", "providers"))
	}
	advice := "Turn on sign-in by e-mail under Site, or set up Google, Facebook or OpenID Connect as docs/sign-in.md says. " +
		"Until then, people need "
	if s.site.TakesPasskeys() {
		advice += "a passkey or "
	}
	return step("sign-in", "Sign-in", len(ways) > 0, "People sign in "+strings.Join(ways, " and ")+".", advice+"a link from an admin.",
		func(ctx context.Context, actor access.Actor) (string, error) {
			outcome, err := runAll(ctx, s.providers)
			if err != nil || !s.site.MailsLinks() {
				return outcome, err
			}
			mailed, err := s.sendTestMail(ctx, actor)
			return strings.TrimSpace(outcome + " " + mailed), err
		})
}

func (s *Service) reputation() Step {
	return step("reputation", "Reputation source", len(s.sources) > 0, "Destinations are checked against outside lists.",
		"Set TERSE_DNS_FILTER=true, which needs no key, or another source from docs/safety.md, and restart.",
		func(ctx context.Context, _ access.Actor) (string, error) { return runAll(ctx, s.sources) })
}

func (s *Service) backup() Step {
	folder := s.config.BackupDir
	return step("backups", "Backups", folder != "", "One is saved to "+folder+" each hour. The test writes one there, and deletes it.",
		"Set TERSE_BACKUP_DIR to a folder on another disk, and restart, unless something else backs up the database.",
		func(ctx context.Context, _ access.Actor) (string, error) {
			size, err := s.backups.Rehearse(models.WithCallTimeout(ctx, models.BulkTimeout), folder)
			return "A backup of " + humanize.IBytes(uint64(size)) + " could be written to " + folder + ".", err
		})
}

func runAll(ctx context.Context, checks []doctor.Check) (string, error) {
	var passed []string
	for _, check := range checks {
		if err := check.Run(ctx); err != nil {
			return "", fmt.Errorf("it is not so that %s: %w", check.Name, err)
		}
		passed = append(passed, check.Name)
	}
	if len(passed) == 0 {
		return "", nil
	}
	return "Passed: " + strings.Join(passed, "; ") + ".", nil
}
