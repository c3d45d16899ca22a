package analytics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"gorm.io/gorm"

	"terse/app/blocks"
	"terse/app/destination/utm"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/models"
)

// linksAtOnce bounds the size of one query about links.
const linksAtOnce = 5000

const longestUTMName = 200

// Link is what a report says of a link. Domain is Terse's own host for a link with no custom one.
type Link struct {
	ID                  int64
	Code, Domain, Title string
	custom              bool
}

// Short is the short link without its scheme.
func (l Link) Short() string { return l.Domain + "/" + l.Code }

// CustomHost is empty for a link on Terse's own.
func (l Link) CustomHost() string {
	if l.custom {
		return l.Domain
	}
	return ""
}

// Name is the least that tells the link from its workspace's others.
func (l Link) Name() string {
	if l.custom {
		return l.Short()
	}
	return "/" + l.Code
}

// catalogue reads what reports need to know of a workspace's links.
type catalogue struct {
	view        *gorm.DB
	workspaceID int64
	ownHost     string
}

func (c catalogue) describe(ids []int64) (map[int64]Link, error) {
	found := make(map[int64]Link, len(ids))
	var link Link
	for ids := range slices.Chunk(ids, linksAtOnce) {
		err := models.EachRow(linkquery.Among(c.view, ids).Select("l.id, l.code, l.title, "+linkquery.Host), func() error {
			link.Domain, link.custom = cmp.Or(link.Domain, c.ownHost), link.Domain != ""
			found[link.ID] = link
			return nil
		}, &link.ID, &link.Code, &link.Title, &link.Domain)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// eachName gives each of some links its name in every facet but Tag.
func (c catalogue) eachName(links *gorm.DB, visit func(id int64, names *[Facets]string)) error {
	var id int64
	var destination, host string
	return models.EachRow(links.Select("l.id, l.destination, CASE WHEN l.domain_id = 0 THEN '' ELSE "+linkquery.Host+" END"), func() error {
		names, values := [Facets]string{Domain: cmp.Or(host, c.ownHost)}, utm.Read(destination)
		for facet := UTMSource; facet <= UTMCampaign; facet++ {
			names[facet] = utmName(values[FacetNames[facet].Filter])
		}
		visit(id, &names)
		return nil
	}, &id, &destination, &host)
}

// utmName is short enough for a filter to take.
func utmName(value string) string {
	if len(value) > longestUTMName {
		value = fmt.Sprintf("%.*s", longestUTMName, value)
	}
	return cmp.Or(strings.TrimSpace(value), None)
}

// eachTag visits each tag of some links.
func (c catalogue) eachTag(ids []int64, visit func(id int64, name string)) error {
	var id int64
	var name string
	tags := models.Listed(c.view, "link_tags", "link_id", ids).Select("link_id, name")
	return models.EachRow(tags, func() error { visit(id, name); return nil }, &id, &name)
}

// members returns the sorted ids of the links that are in all of the groups, and never nil. A linkID other than 0 is the only one tried.
func (c catalogue) members(linkID int64, groups []Group) ([]int64, error) {
	links, ids := linkquery.InWorkspace(c.view, c.workspaceID), []int64{}
	if linkID != 0 {
		links = links.Where("l.id = ?", linkID)
	}
	var others []Group
	for _, group := range groups {
		if group.shared {
			links = links.Joins("JOIN workspaces w ON w.id = l.workspace_id").Where("NOT " + blocks.Stopped)
		}
		switch {
		case group.Name == "":
		case group.Facet == Tag:
			links = links.Where("l.id IN (SELECT link_id FROM link_tags WHERE workspace_id = ? AND folded = ?)", c.workspaceID, group.folded())
		default:
			others = append(others, Group{Facet: group.Facet, Name: group.folded()})
		}
	}
	var id int64
	var err error
	if len(others) == 0 {
		err = models.EachRow(links.Select("l.id"), func() error { ids = append(ids, id); return nil }, &id)
	} else {
		err = c.eachName(links, func(id int64, names *[Facets]string) {
			if !slices.ContainsFunc(others, func(group Group) bool { return slugs.Fold(names[group.Facet]) != group.Name }) {
				ids = append(ids, id)
			}
		})
	}
	slices.Sort(ids)
	return ids, err
}

// folded is the same for every spelling of a group's name.
func (g Group) folded() string {
	if g.Facet == Domain {
		if host, err := idna.Lookup.ToASCII(g.Name); err == nil {
			return host
		}
	}
	return slugs.Fold(g.Name)
}
