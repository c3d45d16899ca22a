package importexport

import (
	"slices"

	"terse/app/links"
)

var ownStatuses = []links.Status{links.Active, links.Scheduled, links.Expired, links.UsedUp, links.Blocked, links.DomainLost}

func (r *reading) status() string { return normalize(r.cell(Status)) }

func (r *reading) marked(status links.Status) bool { return r.status() == normalize(string(status)) }

// fromTerse knows a row of Terse's own export by the cells that every release has filled.
func (r *reading) fromTerse() bool {
	return r.written(Alias) != "" && r.written(ShortLink) != "" && r.written(Created) != "" &&
		slices.Contains(ownStatuses, links.Status(r.written(Status)))
}

// readEnd tells the end that an owner chose from one that a tier imposed, which the tier here decides anew.
func (r *reading) readEnd(request *links.ImportRequest) {
	request.ExpiresAt, request.KeepExpired = r.exactDate(Expires).End, r.own
	tiers := r.exactDate(TierExpiry).End
	if tiers.IsZero() {
		return
	}
	// A link that was live when it was exported has not lapsed, however old the file is.
	if links.Status(r.cell(Status)).Stopped() && !request.ExpiresAt.IsZero() && !request.ExpiresAt.After(tiers) {
		request.LapsedAt = tiers
	}
	if request.ExpiresAt.Equal(tiers) {
		request.ExpiresAt = r.exactDate(ChosenExpiry).End
	}
}

// readUsedClicks counts a link's earlier clicks against its limit, as other shorteners do.
func (r *reading) readUsedClicks(request *links.ImportRequest) {
	switch limit := *request.Controls.MaxClicks; {
	case r.own || r.cell(UsedClicks) != "":
		request.UsedClicks = r.exactCount(UsedClicks)
	case r.marked(links.UsedUp):
		request.UsedClicks = limit
	case r.cell(Clicks) != "":
		request.UsedClicks = min(request.Clicks, limit)
	case limit > 0 && !request.CreatedAt.IsZero():
		r.mend("Its click limit starts afresh, since the file does not say how much of it was used.")
	}
}

// readStatus lets no link that had been stopped come back live.
func (r *reading) readStatus(request *links.ImportRequest) {
	request.Blocked = r.flag(Banned)
	switch status := r.status(); status {
	case "", "active", "enabled", "live", "ok", "domainlost":
	case "blocked", "banned", "suspended":
		request.Blocked = true
	case "disabled", "inactive", "paused":
		r.refuse("It is marked as %s.", status)
	case "expired":
		if request.ExpiresAt.IsZero() && request.LapsedAt.IsZero() {
			r.refuse("It is marked as expired, with no date. To import it as a live link, clear its status.")
		}
	case "usedup":
		if *request.Controls.MaxClicks == 0 {
			r.refuse("It is marked as used up, with no click limit. To import it as a live link, clear its status.")
		}
	default:
		if !r.marked(links.Scheduled) || request.Controls.StartsAt == nil {
			r.mend("Its status, %.40q, was not carried over.", r.cell(Status))
		}
	}
}
