package links

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const maxTagsInFilter = 100

// filter is a Query that has been checked, and put into SQL about the link l of the workspace w.
type filter struct {
	db          *models.DB
	workspaceID int64
	terms       []term
	words       []word
	// tag is the folded Query.Tag. Its term is the first.
	tag string
}

func (f *filter) require(terms ...term) { f.terms = append(f.terms, terms...) }

func (s *Service) newFilter(ctx context.Context, workspaceID int64, query Query) (f *filter, err error) {
	f = &filter{db: s.db, workspaceID: workspaceID}
	if f.words, err = s.parseSearch(ctx, query.Search); err != nil {
		return nil, err
	}
	if err := f.requireTags(query); err != nil {
		return nil, err
	}
	for _, word := range f.words {
		f.require(plain("(?)", word.held))
	}
	if query.Domain != "" {
		host, err := s.parseDomain(query.Domain)
		if err != nil {
			return nil, err
		}
		f.require(onHost(host))
	}
	if query.Archived != nil { // A parameter would not find the partial index.
		f.require(plain("l.archived = " + strings.ToUpper(strconv.FormatBool(*query.Archived))))
	}
	if len(query.IDs) > 0 {
		f.require(plain("?", models.Among(s.db.Read(ctx), "l.id", query.IDs)))
	}
	if !query.MadeFrom.IsZero() {
		f.require(plain("l.created_at >= ?", query.MadeFrom.UTC()))
	}
	if !query.MadeUntil.IsZero() {
		f.require(plain("l.created_at <= ?", query.MadeUntil.UTC()))
	}
	return f, f.requireStatus(query)
}

func onHost(host string) term {
	if host == "" {
		return plain("l.domain_id = ?", models.DefaultDomain)
	}
	return plain("l.domain_id = (SELECT id FROM hosts WHERE name = ?)", host)
}

func (f *filter) requireTags(query Query) error {
	var folded [3][]string
	for i, names := range [][]string{{query.Tag}, query.Tagged.Names, query.NotTagged.Names} {
		var err error
		if folded[i], err = foldTags(names); err != nil {
			return err
		}
	}
	one, wanted, unwanted := folded[0], folded[1], folded[2]
	if len(one) > 0 {
		f.tag = one[0]
		f.require(f.tagged(one, false))
	}
	if len(wanted) > 0 {
		f.require(f.tagged(wanted, query.Tagged.All))
	}
	if len(unwanted) > 0 {
		f.require(not(f.tagged(unwanted, query.NotTagged.All)))
	}
	return nil
}

// foldTags leaves out blank names and repeats.
func foldTags(names []string) (folded []string, err error) {
	if len(names) > maxTagsInFilter {
		return nil, fault.New(fault.Invalid, "A filter names %d tags at most.", maxTagsInFilter).On("tag")
	}
	for _, typed := range names {
		tag, err := text.Line("tag", "A tag", typed, MaxTag)
		if err != nil {
			return nil, err
		}
		if tag = slugs.Fold(tag); tag != "" && !slices.Contains(folded, tag) {
			folded = append(folded, tag)
		}
	}
	return folded, nil
}

func (f *filter) tagged(folded []string, all bool) term {
	ids, needed := gorm.Expr("SELECT link_id FROM link_tags WHERE workspace_id = ? AND folded IN ?", f.workspaceID, folded), 1
	if all {
		ids, needed = gorm.Expr("? GROUP BY link_id HAVING count(*) = ?", ids, len(folded)), len(folded)
	}
	return f.among(gorm.Expr("((SELECT count(*) FROM link_tags WHERE link_id = l.id AND folded IN ?) >= ?)", folded, needed), ids)
}

// byRows selects the matches for a query that reads a bounded number of links, or stops early.
func (f *filter) byRows(view *gorm.DB) *gorm.DB {
	return linkquery.WithWorkspaces(view).Where("l.workspace_id = ?", f.workspaceID).Where(every(f.terms).ofRow)
}

// bySets selects the matches for a query that may have to consider every link of the workspace.
func (f *filter) bySets(view *gorm.DB) (*gorm.DB, error) {
	return f.amongCandidates(view, linkquery.InWorkspace(view, f.workspaceID).Where(every(f.terms).ofSet))
}

// indexed selects, by way of one of the indexes that links enter late, those of the workspace that have. waiting selects the rest.
func (f *filter) indexed(view *gorm.DB, index string) *gorm.DB {
	return view.Table(f.db.Through(linkquery.Table, index)).Where("l.workspace_id = ? AND "+linkquery.Indexed, f.workspaceID)
}

func (f *filter) waiting(view *gorm.DB) *gorm.DB {
	return view.Table(f.db.Through(linkquery.Table, "links_waiting")).Where("l.workspace_id = ? AND "+linkquery.Waiting, f.workspaceID)
}
