package api

import (
	"net/http"
	"time"

	"terse/app/destination"
	"terse/app/moderation"
	"terse/app/reputation"
	"terse/internal/fault"
	"terse/internal/paging"
)

// BlocklistPath takes a larger body than other routes.
const BlocklistPath = adminPath + "/blocklist"

const refusedPath = "/refused-destinations"

// NewBlocks is a list to block.
type NewBlocks struct {
	List   string `json:"list" doc:"A host or URL prefix on each line, or a hosts file."`
	Reason string `json:"reason"`
}

// Allowed is a host or a URL prefix that no source may block.
type Allowed struct {
	Pattern   string    `json:"pattern"`
	Reason    string    `json:"reason"`
	CreatedAt time.Time `json:"created_at" readOnly:"true" required:"false"`
}

// Released is the effect of a new entry on the allowlist.
type Released struct {
	Links int `json:"released_links"`
}

// TestedURL is an address to ask every source about.
type TestedURL struct {
	URL string `json:"url"`
}

// Finding is what one rule or source says of an address.
type Finding struct {
	Source   string             `json:"source"`
	Outcome  reputation.Outcome `json:"outcome" enum:"clean,refused,allowed,skipped,unanswered"`
	Detail   string             `json:"detail"`
	Advisory []fault.Citation   `json:"advisory,omitempty" doc:"Links that must be shown with the detail."`
}

func (h *Handler) mountAdminBlocklist() {
	operation(h, moderating(http.MethodGet, "/blocklist", "searchBlocklist", "Search the blocked hosts and prefixes, newest first"),
		func(c call, in *struct {
			Search string `query:"q" doc:"Part of a pattern or a reason."`
			PageWindow
		},
		) (*struct{ Body PageOf[moderation.BlockEntry] }, error) {
			found, err := h.Moderation.Blocklist(c, c.actor, in.Search, paging.Window(in.PageWindow))
			return pageBody(found, asIs), err
		})
	add := moderating(http.MethodPost, "/blocklist", "addBlocks", "Block a list of hosts and prefixes, or see what that would stop")
	add.MaxBodyBytes = -1 // The site's guard holds the limit.
	operation(h, add, h.addBlocks)
	operation(h, moderating(http.MethodGet, refusedPath, "searchRefusedDestinations", "Search blocked links' destinations"),
		h.searchRefused)
	operation(h, moderating(http.MethodDelete, refusedPath+"/{id}", "liftRefusal", "Let links be given a blocked link's destination again"),
		func(c call, in *Numbered) (*struct{}, error) { return nil, h.Moderation.LiftRefusal(c, c.actor, in.ID) })
	operation(h, moderating(http.MethodGet, "/allowlist", "getAllowlist", "List the allowlist"), h.allowlist)
	operation(h, moderating(http.MethodPost, "/allowlist", "allow", "Exempt a host or prefix from every source"),
		func(c call, in *struct{ Body Allowed }) (*struct{ Body Released }, error) {
			released, err := h.Moderation.Allow(c, c.actor, in.Body.Pattern, in.Body.Reason)
			return &struct{ Body Released }{Released{Links: released}}, err
		})
	operation(h, moderating(http.MethodDelete, "/allowlist", "disallow", "Take an entry off the allowlist"), func(c call, in *struct {
		Pattern string `query:"pattern" required:"true"`
	},
	) (*struct{}, error) {
		return nil, h.Gate.Disallow(c, c.actor, in.Pattern)
	})
	operation(h, moderating(http.MethodPost, "/url-test", "testURL", "Ask every rule and source about an address"), h.testURL)
}

func (h *Handler) addBlocks(c call, in *struct {
	DryRun bool `query:"dry_run" doc:"Only say what would happen."`
	Body   NewBlocks
},
) (*struct{ Body moderation.ListEffect }, error) {
	run := h.Moderation.AddList
	if in.DryRun {
		run = h.Moderation.Weigh
	}
	effect, err := run(c, c.actor, in.Body.List, in.Body.Reason)
	return &struct{ Body moderation.ListEffect }{effect}, err
}

func (h *Handler) searchRefused(c call, in *struct {
	Search string `query:"q" doc:"A host, a URL prefix, or part of a reason."`
	PageWindow
},
) (*struct {
	Body PageOf[moderation.RefusedDestination]
}, error) {
	found, err := h.Moderation.RefusedDestinations(c, c.actor, in.Search, paging.Window(in.PageWindow))
	return pageBody(found, asIs), err
}

func (h *Handler) allowlist(c call, _ *struct{}) (*struct{ Body []Allowed }, error) {
	stored, err := h.Gate.Allowlist(c, c.actor)
	allowed := make([]Allowed, len(stored))
	for i, entry := range stored {
		allowed[i] = Allowed{Pattern: entry.Pattern, Reason: entry.Reason, CreatedAt: entry.CreatedAt.UTC()}
	}
	return &struct{ Body []Allowed }{allowed}, err
}

func (h *Handler) testURL(c call, in *struct{ Body TestedURL }) (*struct{ Body []Finding }, error) {
	url, err := destination.Parse(in.Body.URL)
	if err != nil {
		return nil, fault.Blame("url", err)
	}
	found, err := h.Gate.Examine(c, c.actor, url)
	findings := make([]Finding, len(found))
	for i, finding := range found {
		findings[i] = Finding{Source: finding.Source, Outcome: finding.Outcome, Detail: finding.Detail}
		if finding.Outcome == reputation.Refused {
			findings[i].Advisory = reputation.Advisory(finding.Source, finding.Threat)
		}
	}
	return &struct{ Body []Finding }{findings}, err
}
