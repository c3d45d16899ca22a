// Package adminviews draws the admin console's pages from the kit in views.
package adminviews
