package links

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/destination"
	"terse/app/reputation"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// Input is a link as someone asks for it. Only LongURL is required.
type Input struct {
	LongURL  string
	Alias    string
	Expiry   string
	Title    string
	Notes    string
	Tags     []string
	Archived bool
	Controls Controls
	Template TemplateUse
	// Domain is one of the workspace's verified hosts, or empty for Terse's own.
	Domain string
	// Zone is where a date in Expiry ends; nil means UTC.
	Zone *time.Location
	// RefuseNew, if set, is the answer unless the request is a repeat.
	RefuseNew error
	// TitleSuggested says that nobody typed the title, so it does not ask for a link of its own.
	TitleSuggested bool
	// Distinct asks for a link of its own, even if only a URL is given.
	Distinct bool
	// RetryKey, if set, is the same each time that one request is sent, and makes the later ones repeats.
	RetryKey string
	// Reuse, if set, makes the request a repeat of any working link that it accepts, to the same destination on the same domain.
	Reuse func(*Link) bool
	// Prefix goes before the alias or the generated code, and MinLength lengthens such a code.
	Prefix    string
	MinLength int
}

// cost is what the link takes from the rate limit: one for each destination that the gate will be asked about.
func (in *Input) cost() int { return 1 + len(in.Controls.alternates()) }

// draft is an Input that has been validated, and what became of it.
type draft struct {
	link      models.Link
	host      string
	url       destination.URL
	tags      []string
	expiry    expiryRequest
	zone      *time.Location
	refuseNew error
	// role is that of whoever asks, and private says that the site sells nothing. Both are for the advice in a refusal.
	role    models.Role
	private bool
	// imported is nil unless the link is imported.
	imported *importState

	ownerID int64
	// repeatOf is the live link that the same request made earlier.
	repeatOf *models.Link
	refusal  error
	// failure is set if the database failed the draft's workspace, and saved the rest of the batch.
	failure error
}

// admitted reports whether the draft's last round made it a new link.
func (d *draft) admitted() bool { return d.refusal == nil && d.repeatOf == nil }

// keys are those of all the names that the draft asks for.
func (d *draft) keys() []slugs.Key {
	keys := []slugs.Key{slugs.KeyOf(d.link.DomainID, d.link.Code)}
	for _, name := range nullable.Value(d.imported).names {
		keys = append(keys, slugs.KeyOf(d.link.DomainID, name.Text))
	}
	return keys
}

// Result is what became of one Input: a link, or a fault.
type Result struct {
	Link *Link
	// Created is false for a repeat.
	Created bool
	Refusal error
}

// MaxBatch is the most links that one transaction makes.
const MaxBatch = 200

// Create makes a link. If only a URL is given and the workspace already has a live link made
// from just that URL, it returns that one, and created is false.
func (s *Service) Create(ctx context.Context, actor access.Actor, input Input) (link *Link, created bool, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, false, err
	}
	if err := s.limits.Create(ctx, actor, input.cost()); err != nil {
		return nil, false, err
	}
	if err := s.lane.Enter(actor.WorkspaceID); err != nil {
		return nil, false, err
	}
	defer s.lane.Leave(actor.WorkspaceID)
	if input.Reuse != nil {
		if link, err := s.reusable(ctx, actor, input); link != nil || err != nil {
			return link, false, err
		}
	}
	checkedAt := s.feed.Position()
	drafts, err := s.createAll(ctx, actor, []Input{input})
	if err != nil {
		return nil, false, err
	}
	result, err := s.resultOf(ctx, actor, drafts[0])
	if result.Created {
		s.resolver.Remember(&drafts[0].link, drafts[0].ownerID, checkedAt)
	}
	return result.Link, result.Created, cmp.Or(err, result.Refusal)
}

// CreateMany is Create for up to MaxBatch inputs. A refusal of one does not stop the others, but a batch
// that does not fit the rate limit is refused whole.
func (s *Service) CreateMany(ctx context.Context, actor access.Actor, inputs []Input) ([]Result, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	if err := s.lane.Enter(actor.WorkspaceID); err != nil {
		return nil, err
	}
	defer s.lane.Leave(actor.WorkspaceID)
	var cost int
	for _, input := range inputs {
		cost += input.cost()
	}
	if err := s.limits.Create(ctx, actor, cost); err != nil {
		return nil, err
	}
	drafts, err := s.createAll(ctx, actor, inputs)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(drafts))
	for i, d := range drafts {
		if results[i], err = s.resultOf(ctx, actor, d); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (s *Service) createAll(ctx context.Context, actor access.Actor, inputs []Input) ([]*draft, error) {
	drafts := make([]*draft, len(inputs))
	var pending []*draft
	for i, input := range inputs {
		d, err := s.newDraft(ctx, actor, input)
		if err == nil {
			err = s.check(ctx, s.gate, d)
		}
		if _, refused := fault.As(err); refused {
			drafts[i] = &draft{refusal: err}
			continue
		} else if err != nil {
			return nil, err
		}
		drafts[i], pending = d, append(pending, d)
	}
	// A code that turns out to be taken is replaced in a further round.
	for len(pending) > 0 {
		for _, d := range pending {
			if err := s.giveCode(ctx, d); err != nil {
				return nil, err
			}
		}
		err := s.inserts.Do(s.insertQueue(actor.WorkspaceID), pending...)
		if err = cmp.Or(err, pending[0].failure); err != nil {
			return nil, err
		}
		pending = slices.DeleteFunc(pending, func(d *draft) bool { return !errors.Is(d.refusal, slugs.ErrCodeTaken) })
	}
	s.announce(drafts)
	return drafts, nil
}

// check passes each of a draft's destinations through the gate.
func (s *Service) check(ctx context.Context, gate *reputation.Gate, d *draft) error {
	err := fault.Blame(FieldLongURL, gate.Check(ctx, d.url))
	if err == nil && d.link.Control != nil {
		err = s.checkAlternates(ctx, *d.link.Control, []string{d.url.Text})
	}
	setDestination(&d.link, d.url, s.db.Now())
	return err
}

// announce includes repeats, whose first request may not have been answered yet.
func (s *Service) announce(drafts []*draft) {
	var keys []slugs.Key
	for _, d := range drafts {
		if d.repeatOf != nil {
			keys = append(keys, slugs.KeyOf(d.repeatOf.DomainID, d.repeatOf.Code))
		} else if d.refusal == nil {
			keys = append(keys, d.keys()...)
		}
	}
	s.resolver.Announce(keys...)
}

func (s *Service) giveCode(ctx context.Context, d *draft) (err error) {
	if !d.link.Aliased {
		d.link.Code, err = s.nextCode(ctx)
	}
	return err
}

func (s *Service) nextCode(ctx context.Context) (string, error) {
	for {
		if code, err := s.codes.Next(ctx); err != nil || !s.site.Current().Reserves(code) {
			return code, err
		}
	}
}

func (s *Service) resultOf(ctx context.Context, actor access.Actor, d *draft) (Result, error) {
	switch {
	case d.refusal != nil:
		return Result{Refusal: d.refusal}, nil //nolint:nilerr // One draft's refusal is its result, and no failure of the batch.
	case d.repeatOf == nil:
		return Result{Link: s.present(linkRow{Link: d.link, Host: d.host}, d.tags, s.db.Now()), Created: true}, nil
	}
	link, err := s.Get(ctx, actor, d.repeatOf.ID)
	if err == nil && link.Status == Blocked {
		refusal := fault.New(fault.UnsafeDestination, "The link to this destination is blocked.").Because(link.BlockReason)
		return Result{Refusal: refusal.On(FieldLongURL)}, nil
	}
	return Result{Link: link}, err
}

func (s *Service) newDraft(ctx context.Context, actor access.Actor, input Input) (d *draft, err error) {
	d = &draft{
		link: models.Link{WorkspaceID: actor.WorkspaceID, CreatedBy: actor.UserID, HoldsSlot: true, Archived: input.Archived},
		zone: input.Zone, refuseNew: input.RefuseNew, role: actor.Role, private: s.site.Current().Private(),
	}
	if err := s.applyTemplate(ctx, actor, input.Template, &input.LongURL, &input.Controls); err != nil {
		return nil, err
	}
	if d.url, err = s.ParseDestination(input.LongURL); err != nil {
		return nil, err
	}
	if d.host, err = s.parseDomain(input.Domain); err != nil {
		return nil, err
	}
	if d.host != "" {
		if d.link.DomainID, err = heldDomain(s.db.Read(ctx), actor.WorkspaceID, d.host); err != nil {
			return nil, err
		}
	}
	alias, err := s.aliasOf(ctx, input)
	if err != nil {
		return nil, err
	}
	if alias != "" {
		d.link.Aliased = true
		if d.link.Code, err = s.parseAlias(actor, d.link.DomainID, alias); err != nil {
			return nil, err
		}
	}
	if d.expiry, err = s.parseExpiry(input.Expiry, input.Zone); err != nil {
		return nil, err
	}
	if d.link.Title, err = parseTitle(input.Title); err != nil {
		return nil, err
	}
	if d.tags, err = parseTags(input.Tags); err != nil {
		return nil, err
	}
	if d.link.Notes, err = parseNotes(input.Notes); err != nil {
		return nil, err
	}
	controls, err := s.parseControls(input.Controls, input.Zone)
	if err != nil {
		return nil, err
	}
	setControl(&d.link, controls.values)
	labelled := (d.link.Title != "" && !input.TitleSuggested) || d.link.Notes != "" || len(d.tags) > 0 || input.Archived || input.Distinct
	if !d.link.Aliased && d.expiry.At.IsZero() && !labelled && d.link.Control == nil {
		d.link.DedupeKey = dedupeKey(d.host + d.url.Text)
	} else if input.RetryKey != "" {
		d.link.DedupeKey = dedupeKey("retry " + input.RetryKey)
	}
	return d, nil
}

// aliasOf is empty for a link that is to get an ordinary code. A code with a prefix, or a longer one, is kept as an alias.
func (s *Service) aliasOf(ctx context.Context, input Input) (alias string, err error) {
	if alias = strings.TrimSpace(input.Alias); alias != "" || (input.Prefix == "" && input.MinLength == 0) {
		return input.Prefix + alias, nil
	}
	if alias, err = s.nextCode(ctx); err != nil || (input.Prefix == "" && len(alias) >= input.MinLength) {
		return "", err
	}
	for length := min(input.MinLength, slugs.MaxLength+1); len(alias) < length; {
		alias += strings.ToLower(rand.Text()[:1])
	}
	return input.Prefix + alias, nil
}

func dedupeKey(request string) []byte {
	digest := sha256.Sum256([]byte(request))
	return digest[:16]
}

// CheckAlias says whether an alias is free for a new link.
func (s *Service) CheckAlias(ctx context.Context, actor access.Actor, domain, typed string) error {
	host, err := s.parseDomain(domain)
	if err != nil {
		return err
	}
	domainID, err := heldDomain(s.db.Read(ctx), actor.WorkspaceID, host)
	if err != nil {
		return err
	}
	alias, err := s.parseAlias(actor, domainID, typed)
	if err != nil {
		return err
	}
	link := models.Link{WorkspaceID: actor.WorkspaceID, DomainID: domainID, Code: alias, Aliased: true}
	return fault.Blame(FieldAlias, slugs.CheckAlias(s.db.Read(ctx), &link))
}
