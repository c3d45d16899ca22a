// Package public draws the landing page and the page that answers a failed request.
package public
