package links

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// lostName is a name that a request cannot have, with the sentence that says why.
type lostName struct{ text, reason string }

// refuseNames is the answer to a request that can have none of its names.
func refuseNames(kind fault.Kind, lost []lostName) error {
	reasons := make([]string, len(lost))
	for i, name := range lost {
		reasons[i] = name.reason
	}
	return fault.New(kind, "%s", strings.Join(reasons, " ")).On(FieldAlias)
}

// takeNames refuses a request only if none of its names is valid, since any of them may be the one in print.
func (s *Service) takeNames(actor access.Actor, d *draft, names []slugs.Name) error {
	imported := d.imported
	for _, name := range names {
		text, err := s.parseAlias(actor, d.link.DomainID, name.Text)
		switch valid := (slugs.Name{Text: text, Kind: name.Kind}); {
		case err != nil:
			lost := lostName{name.Text, fmt.Sprintf("The name %.80q cannot be used. %s", name.Text, err)}
			if !slices.Contains(imported.invalid, lost) {
				imported.invalid = append(imported.invalid, lost)
			}
		case !slices.ContainsFunc(imported.names, valid.Clashes):
			imported.names = append(imported.names, valid)
		}
	}
	if !imported.named() {
		return refuseNames(fault.Invalid, imported.invalid)
	}
	d.link.Code = imported.names[0].Text
	return nil
}

// holder is a link of the workspace that has a name which a request wants.
type holder struct {
	link *models.Link
	// names counts its names, of which the oldest has the position first.
	names, first int
}

// naming shares names out among the requests of one workspace.
type naming struct {
	claims *slugs.Claims
	stored map[int64]*holder
	// made holds the new links by the address of their id, which they get only when they are saved.
	made map[*int64]*holder
}

func newNaming(db *gorm.DB, claims *slugs.Claims, workspaceID int64) (*naming, error) {
	n := &naming{claims: claims, stored: map[int64]*holder{}, made: map[*int64]*holder{}}
	for ids := range slices.Chunk(claims.LinksOf(workspaceID), MaxBatch) {
		var rows []struct {
			models.Link
			Names, FirstPosition int
		}
		err := linkquery.ByIDs(db, ids).Select(`l.*, (SELECT count(*) FROM slugs WHERE link_id = l.id) AS names,
			(SELECT coalesce(min(position), 0) FROM slugs WHERE link_id = l.id) AS first_position`).Find(&rows).Error
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			n.stored[row.ID] = &holder{link: &row.Link, names: row.Names, first: row.FirstPosition}
		}
	}
	return n, nil
}

// holderOf returns nil for a nil id.
func (n *naming) holderOf(id *int64) *holder {
	if made := n.made[id]; made != nil {
		return made
	}
	return n.stored[nullable.Value(id)]
}

// choose makes the first of a draft's free names its current one, and returns the rest. If one of its names
// leads to the same destination in the workspace, the draft repeats that link, which gets the free names.
func (n *naming) choose(d *draft) (free []slugs.Name, err error) {
	imported := d.imported
	if d.repeatOf, imported.changes, imported.added = nil, nil, nil; !imported.named() {
		return nil, nil
	}
	var duplicate *holder
	lost := slices.Clone(imported.invalid)
	for _, name := range imported.names {
		id, err := n.claims.CheckImported(&d.link, name)
		switch rival := n.holderOf(id); {
		case err == nil:
			free = append(free, name)
		case !fault.Is(err, fault.AliasTaken):
			return nil, err
		case rival == nil:
			lost = append(lost, lostName{name.Text, err.Error()})
		case rival.link.Destination != d.url.Text:
			reason := fmt.Sprintf("The name %q is taken by your link %q, which leads elsewhere.", name.Text, rival.link.Code)
			lost = append(lost, lostName{name.Text, reason})
		case duplicate == nil:
			duplicate = rival
		}
	}
	for _, name := range lost {
		imported.leaveOut(name.text, name.reason)
	}
	switch {
	case duplicate != nil:
		n.join(d, duplicate, free)
		return nil, nil
	case len(free) == 0:
		return nil, refuseNames(fault.AliasTaken, lost)
	}
	d.link.Code, d.link.Aliased = free[0].Text, free[0].Kind == models.SlugAlias
	return free[1:], nil
}

func (p *importState) leaveOut(name, reason string) {
	p.changes = append(p.changes, fmt.Sprintf("Its name %.80q was left out. %s", name, reason))
}

// join adds no name that would open a way round the row's own block, end, password or limit.
func (n *naming) join(d *draft, duplicate *holder, free []slugs.Name) {
	d.repeatOf = duplicate.link
	restricted := d.imported.blocked || !d.link.HoldsSlot || !d.expiry.At.IsZero() || d.link.Controls().Guarded()
	for _, name := range free {
		if restricted {
			d.imported.leaveOut(name.Text, "That link may be open where this row is not.")
		} else if n.add(d, duplicate, name) {
			d.imported.added = append(d.imported.added, name)
			d.imported.changes = append(d.imported.changes, fmt.Sprintf("Its name %q was added to that link.", name.Text))
		}
	}
}

// give adds the names that choose returned to a draft that has been admitted.
func (n *naming) give(d *draft, free []slugs.Name) {
	made := &holder{link: &d.link, names: 1}
	n.made[&d.link.ID] = made
	for _, name := range free {
		n.add(d, made, name)
	}
}

func (n *naming) add(d *draft, to *holder, name slugs.Name) (added bool) {
	if to.names >= slugs.KeptNames {
		d.imported.leaveOut(name.Text, fmt.Sprintf("A link has %d at most.", slugs.KeptNames))
		return false
	}
	to.names, to.first = to.names+1, to.first-1
	n.claims.AddName(to.link, name, to.first)
	return true
}
