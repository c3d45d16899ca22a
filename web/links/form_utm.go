package dashboard

import (
	"terse/app/fault"
	"terse/app/forms"
	"terse/app/links"
	"terse/app/utm"
)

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
