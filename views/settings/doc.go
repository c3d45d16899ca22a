// Package settings draws the Settings page: API keys, time zone, ways to sign in, login sessions and deleting the account.
package settings
