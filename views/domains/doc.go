// Package domains draws the pages for custom domains.
package domains
