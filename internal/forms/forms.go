// Package forms lets an edit form save only what its user changed, and notice when someone else has changed the same
// field. A form carries a digest of each value that it was drawn with; the values themselves could double a request's size.
package forms

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"terse/internal/fault"
)

const (
	// DrawnPrefix and a field's name make the name of the hidden input that holds its digest.
	DrawnPrefix = "_drawn."
	// RemovePrefix and a secret's name make the name of the checkbox that clears it.
	RemovePrefix = "remove_"

	listSeparator = ", "
)

// ErrConflict blames no visible input, because the form lists its Conflicts itself.
var ErrConflict = fault.New(fault.Conflict, "Nothing was saved, because this was changed elsewhere while you were editing.").On(DrawnPrefix)

// Field is one input with its saved value, as text.
type Field struct {
	Name, Label, Saved string
	// A Secret is drawn empty. Typing replaces it, even if its checkbox for removal is ticked.
	Secret bool
}

// Digest stands for the saved value in the page.
func (f Field) Digest() string { return digest(f.Saved) }

// digest ignores what a browser does to a value that nobody touched.
func digest(value string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(strings.TrimSpace(value), "\r\n", "\n")))
	return hex.EncodeToString(sum[:8])
}

// Form is a record's fields, and the changes that someone asks for.
type Form struct {
	// Fields is the record as it was last read.
	Fields  []Field
	changes map[string]change
}

type change struct{ typed, drawn string }

// New returns a form that nobody has changed.
func New(saved []Field) *Form { return &Form{Fields: saved} }

// Read finds the changes in a form that was sent. A field that came without a digest is compared with its saved value.
func Read(sent url.Values, saved []Field) *Form {
	form := &Form{Fields: saved, changes: map[string]change{}}
	for _, field := range saved {
		typed, drawn := List(sent[field.Name]), cmp.Or(sent.Get(DrawnPrefix+field.Name), field.Digest())
		changed := digest(typed) != drawn
		if field.Secret {
			changed = typed != "" || sent.Has(RemovePrefix+field.Name)
		}
		if changed {
			form.changes[field.Name] = change{typed: typed, drawn: drawn}
		}
	}
	return form
}

// KeepUnsent gives its saved value to each field that a form did not have at all, as one from an earlier release may not.
func KeepUnsent(sent url.Values, saved []Field) {
	for _, field := range saved {
		if !field.Secret && !sent.Has(field.Name) && !sent.Has(DrawnPrefix+field.Name) {
			sent.Set(field.Name, field.Saved)
		}
	}
}

// List is the text of a field that has several values, such as a group of checkboxes.
func List(values []string) string { return strings.Join(values, listSeparator) }

// Ticked is the text of a checkbox.
func Ticked(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// Untouched reports whether there is nothing to save.
func (f *Form) Untouched() bool { return len(f.changes) == 0 }

// Change is what was typed into a field, or nil if it was left as it was drawn.
func (f *Form) Change(name string) *string {
	if change, changed := f.changes[name]; changed {
		return &change.typed
	}
	return nil
}

// Toggled is the change to a checkbox, given what was typed into it. It is nil for one that was left as it was drawn.
func Toggled(typed *string) *bool {
	if typed == nil {
		return nil
	}
	return new(*typed != "")
}

// Value is what a field shows: its change, or else what is saved.
func (f *Form) Value(name string) string {
	if typed := f.Change(name); typed != nil {
		return *typed
	}
	for _, field := range f.Fields {
		if field.Name == name && !field.Secret {
			return field.Saved
		}
	}
	return ""
}

// Label is what a field is called.
func (f *Form) Label(name string) string {
	for _, field := range f.Fields {
		if field.Name == name {
			return field.Label
		}
	}
	return ""
}

// Has reports whether a field that is a List shows this value.
func (f *Form) Has(name, value string) bool {
	return slices.Contains(strings.Split(f.Value(name), listSeparator), value)
}

// Check returns ErrConflict if a change would replace a value that its user has not seen. Call it in the write's
// transaction, with the record as it is under its lock.
func (f *Form) Check(saved []Field) error {
	if f.Fields = saved; len(f.Conflicts()) > 0 {
		return ErrConflict
	}
	return nil
}

// Conflict is a field that two people changed in different ways.
type Conflict struct{ Label, Saved, Typed string }

// Conflicts must be shown whenever the form is drawn again: it then carries the newer digests, so sending it saves over them.
func (f *Form) Conflicts() (conflicts []Conflict) {
	for _, field := range f.Fields {
		change, changed := f.changes[field.Name]
		if changed && field.Digest() != change.drawn && field.Digest() != digest(change.typed) {
			conflicts = append(conflicts, Conflict{Label: field.Label, Saved: field.display(field.Saved), Typed: field.display(change.typed)})
		}
	}
	return conflicts
}

func (f Field) display(value string) string {
	if f.Secret && value != "" {
		return "••••••••"
	}
	return value
}
