// Package brand draws what is the operator's own: the terms and privacy pages, and the look of mail.
package brand
