// Package signin draws the sign-in page and the pages behind a one-time link.
package signin
