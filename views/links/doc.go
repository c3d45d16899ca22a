// Package links draws the list of links, a link's own page, and the forms that make and change one.
package links
