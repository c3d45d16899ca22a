// Package webhooks draws the pages for webhooks and their deliveries.
package webhooks
