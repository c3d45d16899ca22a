package slugs

import (
	"terse/app/fault"
	"terse/models"
)

// Name is a spelling, with the way in which it is matched.
type Name struct {
	Text string
	Kind models.SlugKind
}

// Clashes reports whether some visit would find both names.
func (n Name) Clashes(other Name) bool {
	return n.Text == other.Text || ((n.Kind == models.SlugAlias || other.Kind == models.SlugAlias) && Fold(n.Text) == Fold(other.Text))
}

// NameOf is the name that a slug holds.
func NameOf(slug models.Slug) Name { return Name{Text: slug.Name, Kind: slug.Kind} }

// CheckImported says whether a new link may have a name that it had elsewhere. Codes that differ only
// in case may stand side by side, but in one workspace: a stranger's could be taken for the other.
// If a link of the same workspace is in the way, rival points to its id, which a new link has only after it is saved.
func (c *Claims) CheckImported(link *models.Link, name Name) (rival *int64, err error) {
	for _, holder := range c.holders[KeyOf(link.DomainID, name.Text)] {
		switch {
		case holder.WorkspaceID != link.WorkspaceID:
			err = fault.New(fault.AliasTaken, "The name %q is taken.", name.Text)
		case holder.LinkID != nil && name.Clashes(NameOf(holder)):
			return holder.LinkID, fault.New(fault.AliasTaken, "The name %q is taken by your link %q, which leads elsewhere.", name.Text, holder.Name)
		}
	}
	return nil, err
}
