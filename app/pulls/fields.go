package pulls

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"terse/app/links"
	"terse/app/shlink"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// settings is what a link has on either side.
type settings struct {
	longURL, title string
	// host is where the link belongs here, and empty for Terse's own.
	host         string
	tags         []string
	start, end   *shlink.Time
	maxVisits    int64
	forwardQuery bool
	rules        []models.Rule
	// unusable says why Shlink's rules cannot be Terse's.
	unusable error
}

// A field is spelled to be compared and shown, and is empty where it is not set. Stored digests go by this order.
var fields = []struct {
	label string
	spell func(*settings) string
	put   func(*settings, *links.Patch)
}{
	{"Destination", func(s *settings) string { return s.longURL }, func(s *settings, p *links.Patch) { p.LongURL = &s.longURL }},
	{"Domain", func(s *settings) string { return s.host }, func(s *settings, p *links.Patch) { p.Domain = &s.host }},
	{"Title", func(s *settings) string { return s.title }, func(s *settings, p *links.Patch) {
		p.Title = new(text.Fit(s.title, links.MaxTitle))
	}},
	{"Tags", spellTags, func(s *settings, p *links.Patch) { p.Tags = new(fittedTags(s.tags)) }},
	{"Start", func(s *settings) string { return spellTime(s.start) }, func(s *settings, p *links.Patch) {
		p.Controls.StartsAt = new(spellTime(s.start))
	}},
	{"End", func(s *settings) string { return spellTime(s.end) }, func(s *settings, p *links.Patch) { p.Expiry = new(spellTime(s.end)) }},
	{"Limit of visits", spellLimit, func(s *settings, p *links.Patch) { p.Controls.MaxClicks = &s.maxVisits }},
	{"Query forwarding", spellForwarding, func(s *settings, p *links.Patch) { p.Controls.ForwardQuery = &s.forwardQuery }},
	{"Rules", spellRules, func(s *settings, p *links.Patch) { p.Controls.Rules = &s.rules }},
}

const digestBytes = 4

func (s *settings) digests() (all []byte) {
	for _, field := range fields {
		all = binary.BigEndian.AppendUint32(all, crc32.ChecksumIEEE([]byte(field.spell(s))))
	}
	return all
}

func spellTime(at *shlink.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

func spellTags(s *settings) string {
	return strings.Join(slices.Sorted(slices.Values(s.tags)), ", ")
}

func spellLimit(s *settings) string {
	if s.maxVisits == 0 {
		return ""
	}
	return strconv.FormatInt(s.maxVisits, 10)
}

func spellForwarding(s *settings) string {
	if s.forwardQuery {
		return "on"
	}
	return ""
}

// spellRules leaves out the spellings in which the two sides differ without meaning anything else.
func spellRules(s *settings) string {
	spelled := make([]string, len(s.rules))
	for i, rule := range s.rules {
		conditions := strings.Join(slices.Concat(rule.Devices, rule.Systems, rule.Languages, rule.Countries), " ")
		spelled[i] = strings.ToLower(strings.ReplaceAll(conditions, "_", "-")) + " → " + strings.TrimSpace(rule.URL)
	}
	return strings.Join(spelled, "; ")
}

// fittedTags mends them, since a short link in print matters more. The comparison lists that.
func fittedTags(tags []string) (mended []string) {
	for _, tag := range tags[:min(len(tags), links.MaxTags)] {
		mended = append(mended, text.Fit(strings.ReplaceAll(tag, ",", " "), links.MaxTag))
	}
	return mended
}

func settingsHere(link *links.Link) *settings {
	control := link.Controls()
	return &settings{
		longURL: link.Destination, title: link.Title, host: link.Host, tags: link.Tags, start: shlink.TimeOf(control.Start()),
		end: shlink.TimeOf(link.End()), maxVisits: control.MaxClicks, forwardQuery: control.ForwardQuery, rules: control.Rules,
	}
}

// settingsThere fetches the rules of the links that have any. It leaves nil for a link whose rules Shlink does not give.
func (r *run) settingsThere(ctx context.Context, page []*listed) ([]*settings, error) {
	all := make([]*settings, len(page))
	return all, r.each(ctx, page, "rules", func(ctx context.Context, i int) error {
		link := page[i]
		rules, err := r.rulesOf(ctx, link)
		if err != nil {
			return err
		}
		s := &settings{
			longURL: strings.TrimSpace(link.LongURL), host: r.hostFor(link), tags: link.Tags, start: link.Meta.ValidSince, end: link.Meta.ValidUntil,
			forwardQuery: link.ForwardQuery,
		}
		if link.Title != nil {
			s.title = strings.TrimSpace(*link.Title)
		}
		s.rules, s.unusable = rules.usable, rules.refusal
		if limit := link.Meta.MaxVisits; limit != nil {
			if s.maxVisits = *limit; *limit < 1 {
				s.unusable = links.ErrBadClickLimit
			}
		}
		all[i] = s
		return nil
	})
}

// maxRuleBytes bounds what a page of links holds of their rules.
const maxRuleBytes = 16 << 10

type fetchedRules struct {
	usable  []models.Rule
	refusal error
}

type rulesKey struct {
	pullID  int64
	phase   models.PullPhase
	address string
}

func (r *run) rulesOf(ctx context.Context, link *listed) (fetchedRules, error) {
	key := rulesKey{r.pull.ID, r.pull.Phase, link.address}
	if rules, found := r.fetchedRules.GetIfPresent(key); found {
		return rules, nil
	}
	given, err := r.client.Rules(ctx, link.ShortURL)
	if err != nil {
		return fetchedRules{}, err
	}
	var rules fetchedRules
	if rules.usable, rules.refusal = shlink.ReadRules(given, nil); len(spellRules(&settings{rules: rules.usable})) > maxRuleBytes {
		rules = fetchedRules{refusal: fault.New(fault.Invalid, "Its rules are longer than the limit of 16 KiB.")}
	}
	r.fetchedRules.Set(key, rules)
	return rules, nil
}

// hostFor puts the links of Shlink's default domain on Terse's own host, unless the workspace has claimed that domain.
func (r *run) hostFor(link *listed) string {
	if r.hosts.Own(link.host) || (link.Domain == nil && r.claimed[link.host] == nil) {
		return ""
	}
	return link.host
}
