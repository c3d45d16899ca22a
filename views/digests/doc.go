// Package digests draws the page on which a member asks for a digest, and the pages that its letters lead to.
package digests
