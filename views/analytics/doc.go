// Package analytics draws a report of clicks: for a workspace, on a link's page, and on a shared page.
package analytics
