package pulls

import (
	"cmp"
	"context"
	"fmt"

	"terse/app/plans"
	"terse/app/shlink"
	"terse/internal/text"
	"terse/models"
)

// wholeSource is what the comparison takes from the source apart from its links. Its notes are the differences about no one link.
type wholeSource struct {
	visits       int64
	hosts, notes []string
}

func (r *run) examineSource(ctx context.Context) (whole wholeSource, err error) {
	overview, err := r.client.Overview(ctx)
	if err != nil {
		return whole, err
	}
	domains, err := r.client.Domains(ctx)
	if err != nil {
		return whole, err
	}
	detailDays, _, err := r.plans.DetailDays(ctx, r.pull.WorkspaceID)
	if err != nil {
		return whole, err
	}
	oldest, err := r.oldestVisit(ctx)
	if err != nil {
		return whole, err
	}
	const domainsExamined = 200
	notes := []string{}
	for _, domain := range domains.Data[:min(len(domains.Data), domainsExamined)] {
		whole.hosts, notes = append(whole.hosts, hostIn(domain.Domain)), append(notes, r.aboutDomain(domain, domains.DefaultRedirects)...)
	}
	if orphans := overview.OrphanVisits.Total; orphans > 0 {
		notes = append(notes, "Shlink also has "+text.Count(orphans, "visit")+" that reached no link. Terse keeps none of those.")
	}
	if oldest != nil && *oldest < plans.FirstDetailedDay(detailDays, r.db.Now()) {
		notes = append(notes, "This tier keeps places, referrers and browsers for "+text.Count(int64(detailDays), "day")+
			". Older visits keep their number and their time.")
	}
	whole.visits, whole.notes = overview.NonOrphanVisits.Total, notes
	return whole, nil
}

// oldestVisit is the workspace's first day with statistics, if it has any.
func (r *run) oldestVisit(ctx context.Context) (day *int64, err error) {
	first := r.db.Read(ctx).Table(string(models.WorkspaceDays)).Where("id = ?", r.pull.WorkspaceID).Select("min(day)")
	err = models.EachRow(first, func() error { return nil }, &day)
	return day, err
}

func (r *run) aboutDomain(domain shlink.Domain, usual shlink.Redirects) (notes []string) {
	host := hostIn(domain.Domain)
	held := cmp.Or(r.claimed[host], &models.Domain{})
	if domain.IsDefault && r.claimed[host] == nil && !r.hosts.Own(host) {
		notes = append(notes, fmt.Sprintf("This workspace does not have %[1]s, so its links are on %[2]s. To keep their addresses, "+
			"add and verify %[1]s under Domains, and run the import again.", host, r.hosts.Address.Host))
	}
	for _, redirect := range []struct {
		what          string
		theirs, usual *string
		ours          string
	}{
		{"its root", domain.Redirects.BaseURL, usual.BaseURL, held.Root.URL},
		{"unknown codes", domain.Redirects.InvalidShortURL, usual.InvalidShortURL, held.NotFound.URL},
		{"other unknown paths", domain.Redirects.Regular404, usual.Regular404, held.NotFound.URL},
	} {
		if theirs := cmp.Or(redirect.theirs, redirect.usual); theirs != nil && *theirs != "" && *theirs != redirect.ours {
			notes = append(notes, fmt.Sprintf("In Shlink, %s sends %s to %s. That is not imported: a custom domain has its own under Domains.",
				host, redirect.what, text.Fit(*theirs, 400)))
		}
	}
	return notes
}
