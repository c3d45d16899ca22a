// Package demo fills an account with made-up links and clicks, so that a newcomer sees full charts.
package demo

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/clicks/folding"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

const (
	// Email is the sample account's address.
	Email = "demo@example.com"
	// Alias is the link that gets half of the clicks.
	Alias = "demo"

	tier      = "demo"
	sampleTag = "sample"
	century   = 36_500
)

// Filler makes the sample data. Running it again adds as much again.
type Filler struct {
	db        *models.DB
	accounts  *accounts.Service
	plans     *plans.Service
	links     *links.Service
	folder    *folding.Folder
	compactor *folding.Compactor
}

// New returns a filler. Links should have a gate with no outside source: the sample's destinations are all on example.com.
func New(
	db *models.DB, accounts *accounts.Service, plans *plans.Service, links *links.Service,
	folder *folding.Folder, compactor *folding.Compactor,
) *Filler {
	return &Filler{db: db, accounts: accounts, plans: plans, links: links, folder: folder, compactor: compactor}
}

// Fill makes that many links, counting the one named demo, and that many clicks over the past year.
func (f *Filler) Fill(ctx context.Context, linkCount, clickCount int) (access.Actor, error) {
	if linkCount < 1 || clickCount < 0 {
		return access.Actor{}, fault.New(fault.Invalid, "The sample needs at least 1 link, and 0 clicks or more.")
	}
	actor, err := f.account(ctx)
	if err != nil {
		return actor, err
	}
	random := rand.New(rand.NewPCG(uint64(linkCount), uint64(clickCount)))
	star, err := f.star(ctx, actor)
	if err != nil {
		return actor, err
	}
	others, err := f.makeLinks(ctx, actor, random, linkCount-1)
	if err != nil {
		return actor, err
	}
	if clickCount > 0 {
		if err := f.backdate(ctx, actor); err != nil {
			return actor, err
		}
	}
	if err := f.makeClicks(ctx, random, actor.WorkspaceID, star, others, clickCount); err != nil {
		return actor, err
	}
	if err := links.NewIndexer(f.db).Work(ctx); err != nil {
		return actor, err
	}
	return actor, f.compactor.Merge(ctx)
}

func (f *Filler) account(ctx context.Context) (access.Actor, error) {
	unlimited := plans.TierChanges{
		Links: new(plans.Unlimited), Days: new(0), Rate: new(plans.Unlimited), DetailDays: new(century), Listed: new(false),
	}
	if _, err := f.plans.SetTier(ctx, access.Operator, tier, unlimited); err != nil {
		return access.Actor{}, err
	}
	changes := accounts.Changes{Tier: new(tier)}
	user, err := f.accounts.Add(ctx, access.Operator, Email, changes)
	if fault.Is(err, fault.Conflict) {
		user, err = f.accounts.Set(ctx, access.Operator, Email, changes)
	}
	if err != nil {
		return access.Actor{}, err
	}
	actor, err := f.accounts.Home(ctx, user.ID)
	actor.Unmetered = true
	return actor, err
}

func (f *Filler) star(ctx context.Context, actor access.Actor) (int64, error) {
	link, err := f.links.Find(ctx, actor, Alias)
	if fault.Is(err, fault.NotFound) {
		link, _, err = f.links.Create(ctx, actor, links.Input{
			LongURL: "https://example.com/tour", Alias: Alias, Title: "Sample: product tour", Tags: []string{sampleTag},
		})
	}
	if err != nil {
		return 0, err
	}
	return link.ID, nil
}

func (f *Filler) makeLinks(ctx context.Context, actor access.Actor, random *rand.Rand, count int) (ids []int64, err error) {
	for len(ids) < count {
		inputs := make([]links.Input, min(count-len(ids), links.MaxBatch))
		for i := range inputs {
			topic, channel := topics[(len(ids)+i)%len(topics)], channels[random.IntN(len(channels))]
			inputs[i] = links.Input{
				LongURL: fmt.Sprintf("https://example.com/%s?utm_source=%s&utm_medium=%s&utm_campaign=%s&utm_content=%d",
					topic.path, channel, mediums[channel], campaigns[(len(ids)+i)%len(campaigns)], len(ids)+i+1),
				Title: "Sample: " + topic.title, Tags: []string{sampleTag, channel},
			}
		}
		results, err := f.links.CreateMany(ctx, actor, inputs)
		for _, result := range results {
			if err = cmp.Or(err, result.Refusal); err == nil {
				ids = append(ids, result.Link.ID)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Reverse(ids) // The newest are listed first, so they get the clicks.
	return ids, nil
}

// backdate makes the links as old as their clicks.
func (f *Filler) backdate(ctx context.Context, actor access.Actor) error {
	return f.db.Write(ctx, func(tx *models.Tx) error {
		return linkquery.All(tx.DB).
			Where("id IN (SELECT link_id FROM link_tags WHERE workspace_id = ? AND folded = ?)", actor.WorkspaceID, sampleTag).
			UpdateColumn("created_at", f.db.Now().AddDate(0, 0, -days)).Error
	})
}

var (
	channels  = []string{"newsletter", "social", "partners", "print"}
	mediums   = map[string]string{"newsletter": "email", "social": "post", "partners": "referral", "print": "qr"}
	campaigns = []string{"spring", "launch", "autumn"}
	topics    = []struct{ path, title string }{
		{"pricing", "pricing"}, {"blog/spring-release", "spring release notes"}, {"webinars/getting-started", "getting started webinar"},
		{"careers", "open roles"}, {"docs/quickstart", "quick start"}, {"events/meetup", "community meetup"},
		{"reports/annual.pdf", "annual report"}, {"shop/sale", "seasonal sale"}, {"podcast/episodes", "podcast"},
		{"survey", "customer survey"}, {"customers", "case studies"},
	}
)
