package links

import (
	"terse/app/destination/utm"
	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/views/ui"
)

var utmFields = []ui.FieldView{
	{Name: utm.Source, Label: "Source", Hint: "Such as newsletter."},
	{Name: utm.Medium, Label: "Medium", Hint: "Such as email."},
	{Name: utm.Campaign, Label: "Campaign", Hint: "Such as launch."},
	{Name: utm.Term, Label: "Term", Hint: "Such as shoes."},
	{Name: utm.Content, Label: "Content", Hint: "Such as banner."},
}

// errDestinationMoved stops UTM fields from being saved into a destination that was replaced during the request.
var errDestinationMoved = fault.New(fault.Conflict, "The destination was changed elsewhere just now. Check it, and save again.")

// destinationOf is the form's address with the UTM fields on screen. An untouched field gives way to the address if that
// has a value of its own, or if only its parameters were edited, since one may have been deleted there.
func destinationOf(form *forms.Form, saved string) string {
	address := form.Value(links.FieldLongURL)
	own, anotherPage, values := utm.Read(address), withoutUTM(address) != withoutUTM(saved), utm.Values{}
	for _, name := range utm.Names {
		if form.Change(name) != nil || (anotherPage && own[name] == "" && form.Value(name) != "") {
			values[name] = form.Value(name)
		}
	}
	return utm.Set(address, values)
}

func withoutUTM(address string) string {
	none := utm.Values{}
	for _, name := range utm.Names {
		none[name] = ""
	}
	return utm.Set(address, none)
}
