package moderation

import (
	"context"
	"slices"
	"strings"

	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// Category is what a visitor says is wrong with a link.
type Category struct{ Name, Label string }

// Categories are in the order in which the form offers them.
var Categories = []Category{
	{"phishing", "Phishing or a scam"},
	{"malware", "Malware"},
	{"spam", "Spam"},
	{"illegal", "Illegal or abusive content"},
	{"other", "Something else"},
}

// Complaint is a report as a visitor types it.
type Complaint struct {
	// Link is a short URL or a code.
	Link     string
	Category string
	Words    string
}

// Report puts a link in the admins' queue, and changes nothing about the link.
func (s *Service) Report(ctx context.Context, complaint Complaint) error {
	unknown := fault.New(fault.Invalid, "There is no such link here. Give a short link that starts with %s/, or only its code.", s.Links.BaseURL).On("link")
	domainID, name := s.Links.NameIn(strings.TrimRight(strings.TrimSpace(complaint.Link), "+"))
	slug, err := slugs.Find(s.DB.Read(ctx), domainID, name)
	switch {
	case err != nil:
		return err
	case slug == nil:
		return unknown
	case slug.LinkID == nil:
		return fault.New(fault.Invalid, "This link has already been removed, and leads nowhere.").On("link")
	case !slices.ContainsFunc(Categories, func(c Category) bool { return c.Name == complaint.Category }):
		return fault.New(fault.Invalid, "Choose what is wrong with the link.").On("category")
	}
	words, err := parseText("words", complaint.Words, MaxWords)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *models.Tx) error {
		var link models.Link
		if err := tx.Locking().Where("id = ?", *slug.LinkID).Take(&link).Error; err != nil {
			return missingAs(err, unknown)
		}
		return tx.Create(&models.Report{
			LinkID: link.ID, Destination: link.Destination, OtherURLs: link.Destinations()[1:], Category: complaint.Category, Words: words, Outcome: Open,
		}).Error
	})
}

// moveReports changes the outcome of a link's reports, and says how many had the old one.
func moveReports(tx *models.Tx, linkID int64, from, to string) (int64, error) {
	moved := tx.Model(&models.Report{}).Where("link_id = ? AND outcome = ?", linkID, from).Update("outcome", to)
	return moved.RowsAffected, moved.Error
}
