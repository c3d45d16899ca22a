package pulls

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/destination"
	"terse/app/plans"
	"terse/app/shlink"
	"terse/internal/fault"
	"terse/internal/sealed"
	"terse/internal/text"
	"terse/models"
)

// The names of the inputs.
const (
	FieldSource = "source"
	FieldKey    = shlink.FieldKey
)

// The limits of one pull.
const (
	MaxLinks  = 1_000_000
	MaxVisits = 50_000_000
)

const (
	secretName = "pull keys"
	// greetingTime is how long someone waits to hear that the address and the key are right.
	greetingTime = 20 * time.Second
)

var (
	apiPath   = regexp.MustCompile(`/rest(/.*)?$`)
	printable = regexp.MustCompile(`^[!-~]{1,500}$`)
)

// Start tries the address and the key, and hands a pull to the workers. If one from that address is running, it is returned
// instead, and goes on with this key.
func (s *Service) Start(ctx context.Context, actor access.Actor, address, key string) (*Pull, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	source, err := s.parseSource(address)
	if err != nil {
		return nil, fault.Blame(FieldSource, err)
	}
	if key = strings.TrimSpace(key); !printable.MatchString(key) {
		return nil, fault.New(fault.Invalid, "Give an API key of the Shlink. “shlink api-key:generate” makes one.").On(FieldKey)
	}
	if err := s.limits.Import(ctx, actor); err != nil {
		return nil, err
	}
	// Once the domain leads here, Terse answers in Shlink's place, and would count its own visits again.
	var own int64
	if err := s.db.Read(ctx).Model(&models.APIKey{}).Where("token_hash = ?", models.HashToken(key)).Count(&own).Error; err != nil {
		return nil, err
	} else if own > 0 {
		return nil, fault.New(fault.Invalid, "This key was made here. Give one that the Shlink made.").On(FieldKey)
	}
	now := s.db.Now()
	pull := models.Pull{
		WorkspaceID: actor.WorkspaceID, UserID: &actor.UserID, Source: source, AllowPrivate: s.allowPrivate, Status: models.ImportRunning,
		Phase: models.PullLinks, Notes: []string{}, WaitsUntil: now, LeasedUntil: now,
	}
	if err := s.greet(ctx, &pull, key); err != nil {
		return nil, err
	}
	secret, err := s.db.Secret(ctx, secretName)
	if err != nil {
		return nil, err
	}
	if pull.SealedKey, err = sealed.Close(secret, []byte(key)); err != nil {
		return nil, err
	}
	if err := s.db.Write(ctx, func(tx *models.Tx) error { return save(tx, &pull) }); err != nil {
		return nil, err
	}
	return s.Get(ctx, actor, pull.ID)
}

// parseSource takes the address of the server, or of anything in its API.
func (s *Service) parseSource(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", fault.New(fault.Invalid, "Give the address of the Shlink, such as https://s.example.com.")
	}
	parsed, err := destination.Parse(typed)
	if err != nil {
		return "", err
	}
	if parsed.Private() && !s.allowPrivate {
		return "", fault.New(fault.Invalid, "This is a private address. An operator can import from it with TERSE_ALLOW_PRIVATE_HOSTS=true.")
	}
	address, err := url.Parse(destination.Location(parsed.Text))
	if err != nil {
		return "", fault.New(fault.Invalid, "This address cannot be read.")
	}
	path := strings.TrimRight(apiPath.ReplaceAllString(address.EscapedPath(), ""), "/")
	return strings.ToLower(address.Scheme+"://"+address.Host) + path, nil
}

// greet learns the source's totals.
func (s *Service) greet(ctx context.Context, pull *models.Pull, key string) error {
	client := shlink.NewClient(pull.Source, key, pull.AllowPrivate)
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, greetingTime)
	defer cancel()
	first, err := client.Links(ctx, 1, 1)
	if pull.SourceLinks = first.Pagination.TotalItems; err == nil {
		var overview shlink.VisitsOverview
		overview, err = client.Overview(ctx)
		pull.SourceVisits = overview.NonOrphanVisits.Total
	}
	refusal, refused := fault.As(err)
	switch {
	case refused && refusal.Field == "":
		return refusal.On(FieldSource)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Invalid, "Shlink did not list its links in time.").On(FieldSource)
	case err == nil && (pull.SourceLinks > MaxLinks || pull.SourceVisits > MaxVisits):
		return errTooLarge.On(FieldSource)
	}
	return err
}

var errTooLarge = fault.New(fault.TooLarge, "One import takes %s and %s at most. Use keys that are each held to one domain.",
	text.Count(MaxLinks, "link"), text.Count(MaxVisits, "visit"))

func save(tx *models.Tx, pull *models.Pull) error {
	if _, err := plans.Lock(tx, pull.WorkspaceID); err != nil {
		return err
	}
	var earlier []models.Pull
	if err := tx.Where("workspace_id = ?", pull.WorkspaceID).Order("id DESC").Find(&earlier).Error; err != nil {
		return err
	}
	if len(earlier) > 0 && earlier[0].Status == models.ImportRunning {
		if earlier[0].Source != pull.Source {
			return fault.New(fault.Conflict, "This workspace is importing from %s. Wait for that to end, or stop it.", earlier[0].Source).
				On(FieldSource)
		}
		pull.ID = earlier[0].ID
		return tx.Where(running).Select("sealed_key", "user_id", "allow_private").Updates(pull).Error
	}
	if len(earlier) >= keptPulls {
		if err := tx.Where("workspace_id = ? AND id <= ?", pull.WorkspaceID, earlier[keptPulls-1].ID).Delete(&models.Pull{}).Error; err != nil {
			return err
		}
	}
	return tx.Create(pull).Error
}
