// Package notices draws a user's notices.
package notices
