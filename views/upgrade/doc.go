// Package upgrade draws the tiers, and the ways to move to another.
package upgrade
