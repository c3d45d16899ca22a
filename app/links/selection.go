package links

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

const (
	// MaxSelection is the most links that one action takes.
	MaxSelection = 10_000
	// editsAtOnce is how many of them share a transaction, which other writers wait for.
	editsAtOnce = 100
	// longestEdits ends that transaction sooner. Each edit takes many round trips, so on a slow database it would miss its deadline.
	longestEdits = time.Second
)

var errCutShort = fault.New(fault.Unavailable, "Something went wrong on our side. Try the rest again in a moment.")

// Selection is some of a workspace's links, each once, in the order given.
type Selection struct {
	Links []*Link
	// Gone holds the ids that no link has any more.
	Gone []int64
}

// Outcome is what became of a Selection's links. A refusal of one does not stop the others.
type Outcome struct {
	// Done holds the links that are as asked, as they are now.
	Done []*Link
	// Unchanged holds the ids of those in Done that were so already.
	Unchanged []int64
	Refused   []Refusal
	Gone      []int64
}

// Refusal is a link that was left as it was.
type Refusal struct {
	Link  *Link
	Cause *fault.Error
}

// Select loads links to act on. It refuses them all if one is another workspace's, or if none is left.
func (s *Service) Select(ctx context.Context, actor access.Actor, ids []int64) (chosen Selection, err error) {
	if len(ids) == 0 || len(ids) > MaxPageSize {
		return chosen, fault.New(fault.Invalid, "Select from 1 to %d links.", MaxPageSize)
	}
	if chosen.Links, err = s.load(s.inWorkspace(ctx, actor).Where("l.id IN ?", ids)); err != nil {
		return chosen, err
	}
	var foreign int64
	err = linkquery.All(s.db.Read(ctx)).Where("id IN ? AND workspace_id <> ?", ids, actor.WorkspaceID).Count(&foreign).Error
	if err != nil {
		return chosen, err
	}
	if foreign > 0 || len(chosen.Links) == 0 {
		return Selection{}, errNotFound
	}
	slices.SortFunc(chosen.Links, func(a, b *Link) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	for i, id := range ids {
		if slices.Index(ids, id) == i && !slices.ContainsFunc(chosen.Links, func(link *Link) bool { return link.ID == id }) {
			chosen.Gone = append(chosen.Gone, id)
		}
	}
	return chosen, nil
}

// SelectMatching is Select for all that a query matches, in its order.
func (s *Service) SelectMatching(ctx context.Context, actor access.Actor, query Query) (chosen Selection, err error) {
	switch count, err := s.Count(ctx, actor, query); {
	case err != nil:
		return chosen, err
	case count == 0:
		return chosen, fault.New(fault.Invalid, "No links match any more.")
	case count > MaxSelection:
		return chosen, fault.New(fault.Invalid, "%s links match, and one action takes %s at most. Narrow the search.",
			humanize.Comma(count), humanize.Comma(MaxSelection))
	}
	query.Cursor = ""
	chosen.Links, err = s.listed(ctx, actor, query, false, MaxSelection)
	return chosen, err
}

// IDs lists those of the links.
func (c Selection) IDs() []int64 { return idsOf(c.Links) }

func idsOf(links []*Link) []int64 {
	ids := make([]int64, len(links))
	for i, link := range links {
		ids[i] = link.ID
	}
	return ids
}

// TagAll adds and removes tags, and keeps each link's others.
func (s *Service) TagAll(ctx context.Context, actor access.Actor, chosen Selection, add, remove []string) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	tags, err := parseTagEdit(&Patch{AddTags: add, RemoveTags: remove})
	if cause, refused := fault.As(err); refused {
		outcome := Outcome{Gone: chosen.Gone}
		outcome.refuse(cause, chosen.Links...)
		return outcome, nil
	}
	return s.editAll(ctx, actor, chosen, &edit{tags: tags}, func(link *Link) bool {
		after, err := tags.over(link.Tags)
		return err == nil && slices.Equal(after, link.Tags)
	})
}

// TrackAll turns conversion tracking on for each link.
func (s *Service) TrackAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	tracking, err := s.parseControls(Controls{TrackConversions: new(true)}, nil)
	if err != nil {
		return Outcome{}, err
	}
	return s.editAll(ctx, actor, chosen, &edit{control: tracking}, func(link *Link) bool { return link.Controls().TrackConversions })
}

// ArchiveAll archives each link, or brings it back.
func (s *Service) ArchiveAll(ctx context.Context, actor access.Actor, chosen Selection, archived bool) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	return s.editAll(ctx, actor, chosen, &edit{archived: &archived}, func(link *Link) bool { return link.Archived == archived })
}

// RenewAll is Renew for each link. A live one can be renewed although an expired one finds no slot.
func (s *Service) RenewAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	return s.editAll(ctx, actor, chosen, &edit{expiry: &expiryRequest{}}, func(*Link) bool { return false })
}

// DeleteAll is Delete for each link.
func (s *Service) DeleteAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	return s.inTurns(chosen, func(outcome *Outcome, some []*Link) (left []*Link, err error) {
		deleted, err := s.DeleteMany(ctx, actor, idsOf(some))
		for _, link := range some {
			switch {
			case slices.Contains(deleted, link.ID):
				outcome.Done = append(outcome.Done, link)
			case err == nil:
				outcome.Gone = append(outcome.Gone, link.ID)
			default:
				left = append(left, link)
			}
		}
		return left, err
	})
}

// editAll makes one edit, which brings no new address, to each link that is not so already.
func (s *Service) editAll(ctx context.Context, actor access.Actor, chosen Selection, e *edit, already func(*Link) bool) (Outcome, error) {
	e.authorID = actor.UserID
	return s.inTurns(chosen, func(outcome *Outcome, some []*Link) (left []*Link, err error) {
		edited, err := s.editTogether(ctx, actor, idsOf(slices.DeleteFunc(slices.Clone(some), already)), e)
		for _, link := range some {
			switch result, tried := edited[link.ID]; {
			case !tried && !already(link):
				left = append(left, link)
			case !tried:
				outcome.Done, outcome.Unchanged = append(outcome.Done, link), append(outcome.Unchanged, link.ID)
			case result.refusal == nil:
				after := linkRow{Link: result.link, Host: link.Host, Clicks: link.Clicks, DomainLost: link.Status == DomainLost}
				setIf(link.Status == Blocked, &after.BlockReason, &link.BlockReason)
				tags, _ := e.tags.over(link.Tags) // The same edit has just been made.
				outcome.Done = append(outcome.Done, s.present(after, tags, s.db.Now()))
			case result.refusal.Kind == fault.NotFound:
				outcome.Gone = append(outcome.Gone, link.ID)
			default:
				outcome.refuse(result.refusal, link)
			}
		}
		return left, err
	})
}

// editResult is a link after an edit, unless that was refused.
type editResult struct {
	link    models.Link
	refusal *fault.Error
}

// editTogether edits links, each of which may be refused alone. After a failure it has those that came before.
func (s *Service) editTogether(ctx context.Context, actor access.Actor, ids []int64, e *edit) (map[int64]editResult, error) {
	results := map[int64]editResult{}
	for len(ids) > 0 {
		some, err := s.editSome(ctx, actor, ids, e)
		if maps.Copy(results, some); err != nil {
			return results, err
		}
		ids = ids[len(some):]
	}
	return results, nil
}

// editSome edits the first link in one transaction, and as many of the next as it has time for.
func (s *Service) editSome(ctx context.Context, actor access.Actor, ids []int64, e *edit) (map[int64]editResult, error) {
	var failure error
	results := map[int64]editResult{}
	err := s.db.Write(ctx, func(tx *models.Tx) (err error) {
		started := time.Now()
		for i, id := range ids {
			if i > 0 && time.Since(started) > longestEdits {
				break
			}
			var edited *models.Link
			failure, err = tx.Savepoint(func() error {
				return s.change(tx, actor.WorkspaceID, id, func(link *models.Link, plan *plans.Plan) error {
					edited, plan.Role = link, actor.Role
					if err := s.apply(tx, link, plan, e); err != nil {
						return err
					}
					return plan.Save(tx) // The next link must find the slot that this one took.
				})
			})
			switch cause, refused := fault.As(failure); {
			case refused && err == nil:
				results[id], failure = editResult{refusal: cause}, nil
			case failure != nil || err != nil:
				return err
			default:
				results[id] = editResult{link: *edited}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, failure
}

// inTurns has act sort some links at a time into the outcome. With an error, act returns those that it left.
// It fails only if nothing has changed, since an error would hide what has.
func (s *Service) inTurns(chosen Selection, act func(*Outcome, []*Link) ([]*Link, error)) (Outcome, error) {
	outcome := Outcome{Gone: chosen.Gone}
	for start := 0; start < len(chosen.Links); start += editsAtOnce {
		end := min(start+editsAtOnce, len(chosen.Links))
		if left, err := act(&outcome, chosen.Links[start:end]); err != nil && outcome.Changed() == 0 {
			return Outcome{}, err
		} else if err != nil {
			s.log.Error("a selection was cut short", "error", err)
			outcome.refuse(errCutShort, slices.Concat(left, chosen.Links[end:])...)
			break
		}
	}
	return outcome, nil
}

func (o *Outcome) refuse(cause *fault.Error, links ...*Link) {
	for _, link := range links {
		o.Refused = append(o.Refused, Refusal{Link: link, Cause: cause})
	}
}

// Changed counts the links that the action changed.
func (o Outcome) Changed() int { return len(o.Done) - len(o.Unchanged) }
