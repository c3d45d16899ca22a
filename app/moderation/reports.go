package moderation

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// keptWithoutLink is how old a report gets before it is forgotten, once its link is deleted.
const keptWithoutLink = 365 * 24 * time.Hour

// reportsByLink is SQL for the id and the outcome of each report, with each link_id that it counts against. When its link
// is deleted, those are the links of the same owner that have the reported name or destination. A pair may come twice.
const reportsByLink = `(SELECT id, outcome, link_id FROM reports WHERE link_id IS NOT NULL
	UNION ALL SELECT r.id, r.outcome, s.link_id FROM reports r
		CROSS JOIN slugs s WHERE r.link_id IS NULL AND s.domain_id = r.domain_id AND s.folded = r.folded
		AND s.workspace_id = r.workspace_id AND s.link_id IS NOT NULL
	UNION ALL SELECT r.id, r.outcome, l.id FROM reports r
		CROSS JOIN ` + linkquery.Table + ` WHERE r.link_id IS NULL AND l.site = r.site AND l.match_key = r.match_key
		AND (SELECT owner_id FROM workspaces WHERE id = l.workspace_id) = (SELECT owner_id FROM workspaces WHERE id = r.workspace_id))`

// openReportsByLink is SQL for each link_id that has open_reports.
const openReportsByLink = `(SELECT link_id, count(DISTINCT id) AS open_reports FROM ` + reportsByLink + ` r
	WHERE outcome = 'open' GROUP BY link_id)`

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
func (s *Service) Report(ctx context.Context, from netip.Addr, complaint Complaint) error {
	if err := s.limits.Report(ctx, from); err != nil {
		return err
	}
	unknown := fault.New(fault.Invalid,
		"There is no such link here. Give a short link that starts with %s/, or only its code.", s.baseURL).On("link")
	domainID, name := s.links.NameIn(complaint.Link)
	slug, err := slugs.Reached(s.db.Read(ctx), domainID, name)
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
	// On a link that forwards paths, the harm may be in just the one that was reported.
	segments := strings.SplitN(name, "/", strings.Count(slug.Name, "/")+2)
	var forwarded string
	if len(segments) > strings.Count(slug.Name, "/")+1 {
		forwarded = "/" + slugs.Escape(fmt.Sprintf("%.500s", segments[len(segments)-1]))
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		var link models.Link
		if err := linkquery.ByID(tx.Locking(), *slug.LinkID).Take(&link).Error; err != nil {
			return missingAs(err, unknown)
		}
		if forwarded != "" {
			link.Destination = destination.Beneath(link.Destination, forwarded)
		}
		return tx.Create(&models.Report{
			LinkID: &link.ID, WorkspaceID: link.WorkspaceID, DomainID: slug.DomainID, Folded: slug.Folded, Site: link.Site, MatchKey: link.MatchKey,
			Destination: link.Destination, OtherURLs: link.Destinations()[1:], Category: complaint.Category, Words: words, Outcome: Open,
			Preview: link.Controls().Preview,
		}).Error
	})
}

func reportsOf(db *gorm.DB, linkID int64) *gorm.DB {
	return db.Table("reports").Where("id IN (SELECT id FROM "+reportsByLink+" r WHERE link_id = ?)", linkID)
}

// Prune forgets the old reports of deleted links.
func (s *Service) Prune(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("link_id IS NULL AND created_at < ?", s.db.Now().Add(-keptWithoutLink)).Delete(&models.Report{}).Error
	})
}

// moveReports changes the outcome of a link's reports, and says how many had the old one.
func moveReports(tx *models.Tx, linkID int64, from, to string) (int64, error) {
	moved := reportsOf(tx.DB, linkID).Where("outcome = ?", from).Update("outcome", to)
	return moved.RowsAffected, moved.Error
}
