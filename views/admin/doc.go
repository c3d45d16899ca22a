// Package admin draws the admin console.
package admin
