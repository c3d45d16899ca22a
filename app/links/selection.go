package links

import (
	"cmp"
	"context"
	"slices"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/internal/fault"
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
	if chosen.Links, err = s.load(ctx, s.inWorkspace(ctx, actor).Where("l.id IN ?", ids)); err != nil {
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

// TagAll adds and removes tags, and keeps each link's others.
func (s *Service) TagAll(ctx context.Context, actor access.Actor, chosen Selection, add, remove []string) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	patch := Patch{AddTags: add, RemoveTags: remove}
	return s.each(chosen, func(link *Link) (*Link, error) {
		edit, err := parseTagEdit(&patch)
		if err != nil {
			return nil, err
		}
		if tags, err := edit.over(link.Tags); err != nil || slices.Equal(tags, link.Tags) {
			return nil, err
		}
		return s.Update(ctx, actor, link.ID, patch)
	})
}

// TrackAll turns conversion tracking on for each link.
func (s *Service) TrackAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	return s.each(chosen, func(link *Link) (*Link, error) {
		if link.Controls().TrackConversions {
			return nil, nil
		}
		return s.Update(ctx, actor, link.ID, Patch{Controls: Controls{TrackConversions: new(true)}})
	})
}

// RenewAll is Renew for each link. A live one can be renewed although an expired one finds no slot.
func (s *Service) RenewAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	return s.each(chosen, func(link *Link) (*Link, error) { return s.Renew(ctx, actor, link.ID) })
}

// DeleteAll is Delete for each link.
func (s *Service) DeleteAll(ctx context.Context, actor access.Actor, chosen Selection) (Outcome, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return Outcome{}, err
	}
	ids := make([]int64, len(chosen.Links))
	for i, link := range chosen.Links {
		ids[i] = link.ID
	}
	deleted, failure := s.DeleteMany(ctx, actor, ids)
	return s.each(chosen, func(link *Link) (*Link, error) {
		if slices.Contains(deleted, link.ID) {
			return link, nil
		}
		return nil, cmp.Or[error](failure, errNotFound)
	})
}

// each sorts the links by what act makes of them: the link after a change, or nil if it needed none.
// It fails only if nothing has changed, since an error would hide what has.
func (s *Service) each(chosen Selection, act func(*Link) (*Link, error)) (Outcome, error) {
	outcome := Outcome{Gone: chosen.Gone}
	for i, link := range chosen.Links {
		after, err := act(link)
		switch cause, refused := fault.As(err); {
		case after != nil:
			outcome.Done = append(outcome.Done, after)
		case err == nil:
			outcome.Done, outcome.Unchanged = append(outcome.Done, link), append(outcome.Unchanged, link.ID)
		case fault.Is(err, fault.NotFound):
			outcome.Gone = append(outcome.Gone, link.ID)
		case refused:
			outcome.Refused = append(outcome.Refused, Refusal{Link: link, Cause: cause})
		case outcome.Changed() == 0:
			return Outcome{}, err
		default:
			s.log.Error("a selection was cut short", "error", err)
			for _, left := range chosen.Links[i:] {
				outcome.Refused = append(outcome.Refused, Refusal{Link: left, Cause: errCutShort})
			}
			return outcome, nil
		}
	}
	return outcome, nil
}

// Changed counts the links that the action changed.
func (o Outcome) Changed() int { return len(o.Done) - len(o.Unchanged) }
