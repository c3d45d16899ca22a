// Package reference draws the page around the API's reference.
package reference
