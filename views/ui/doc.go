// Package ui is the kit that every page is made from: the layouts, the dashboard's frame, buttons, fields and formatting.
//
// The pages are in the folders beside this one, each named like the package in web that serves it. A page takes a typed
// view model of display values and fetches nothing. The content security policy forbids inline scripts and style
// attributes, so anything sized by data is SVG.
package ui
