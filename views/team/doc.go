// Package team draws the pages for workspaces, members and invitations.
package team
