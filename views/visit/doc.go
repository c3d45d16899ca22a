// Package visit draws what the visitor of a short link sees in place of a redirect, and the form that reports a link.
package visit
