package folding

import (
	"math"
	"slices"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// A conversion gets its click's profile from whichever of the two is stored last. Both hold the lock on the workspace's statistics.

// FindProfile gives a conversion that is about to be stored the profile of its click, if that has been folded.
func (r *Repairer) FindProfile(tx *models.Tx, conversion *models.Conversion) error {
	if err := lockWorkspaces(tx, conversion.WorkspaceID); err != nil {
		return err
	}
	span := columnar.Span{First: conversion.ClickedAt, End: conversion.ClickedAt + 1}
	return r.eachClick(tx, conversion.WorkspaceID, conversion.LinkID, span, func(click *clicks.Click) {
		if click.Nonce == conversion.Nonce {
			conversion.Profile = new(click.Profile.JSON())
		}
	})
}

// describeConversions gives their profiles to the conversions that came before their clicks, which are in order of link.
func describeConversions(tx *models.Tx, visits []visit) error {
	type clickID struct {
		linkID, at int64
		nonce      int32
	}
	tracked, earliest := map[clickID]*clicks.Profile{}, int64(math.MaxInt64)
	var linkIDs []int64
	for i := range visits {
		if v := &visits[i]; v.nonce != 0 {
			tracked[clickID{v.linkID, v.at, v.nonce}], earliest, linkIDs = v.profile, min(earliest, v.at), append(linkIDs, v.linkID)
		}
	}
	if len(tracked) == 0 {
		return nil
	}
	var waiting []models.Conversion
	err := tx.Select("id", "link_id", "clicked_at", "nonce").
		Where("? AND clicked_at >= ? AND profile IS NULL", models.Among(tx.DB, "link_id", slices.Compact(linkIDs)), earliest).Find(&waiting).Error
	for _, conversion := range waiting {
		if profile := tracked[clickID{conversion.LinkID, conversion.ClickedAt, conversion.Nonce}]; profile != nil && err == nil {
			err = tx.Model(&conversion).Update("profile", profile.JSON()).Error
		}
	}
	return err
}
