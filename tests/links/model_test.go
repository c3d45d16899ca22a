package links

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

// modelLink is a link as the manual describes it. A zero time is none.
type modelLink struct {
	owner *modelOwner
	// names ends in the current one.
	names              []string
	host, fallbackHost string
	start, chosenEnd   time.Time
	// lapses is when not even a fallback answers, and the slot is free.
	lapses      time.Time
	limit, used int
	deleted     bool
}

type modelOwner struct {
	*harness.User
	premium bool
}

type model struct {
	t       *testing.T
	app     *harness.App
	random  *rand.Rand
	owners  []*modelOwner
	links   []*modelLink
	blocked map[string]bool
	named   int
	// seen counts the kinds of answer, to show that the run reached them all.
	seen map[string]int
}

var modelHosts = []string{"a.example", "b.example", "c.example", "d.example", "e.example"}

func homeOf(host string) string { return "https://www." + host + "/" }

func (m *model) now() time.Time { return m.app.Clock.Now() }

func (m *model) passed(at time.Time) bool { return !at.IsZero() && !m.now().Before(at) }

func (m *model) sometimes() bool { return m.random.IntN(3) == 0 }

func (m *model) startLifetime(link *modelLink) {
	link.lapses = time.Time{}
	if !link.owner.premium {
		link.lapses = m.now().Add(30 * support.OneDay)
	}
	if link.fallbackHost == "" && !link.chosenEnd.IsZero() && (link.lapses.IsZero() || link.chosenEnd.Before(link.lapses)) {
		link.lapses = link.chosenEnd
	}
}

func (m *model) slotsOf(owner *modelOwner) (slots int) {
	for _, link := range m.links {
		if link.owner == owner && !link.deleted && !m.passed(link.lapses) {
			slots++
		}
	}
	return slots
}

func (m *model) overQuota(owner *modelOwner, more int) bool {
	return !owner.premium && m.slotsOf(owner)+more > 10
}

// expect requires the answer's status, and reports whether it was a success.
func (m *model) expect(answer *harness.Response, status int) bool {
	m.seen[fmt.Sprint("api ", status)]++
	return answer.Expect(status).Status < http.StatusBadRequest
}

func (m *model) newName() string {
	m.named++
	return fmt.Sprint("name-", m.named)
}

func (m *model) create() {
	link := &modelLink{owner: support.DrawOne(m.random, m.owners), host: support.DrawOne(m.random, modelHosts)}
	fields := harness.Fields{"long_url": homeOf(link.host), "title": "No repeat"}
	if m.sometimes() {
		fields["custom_alias"] = m.newName()
	}
	if m.sometimes() {
		link.chosenEnd = m.now().Add(time.Duration(2+m.random.IntN(20)) * support.OneDay)
		fields["expiration_date"] = link.chosenEnd
	}
	if m.sometimes() {
		link.start = m.now().Add(support.OneDay)
		fields["starts_at"] = link.start
	}
	if m.sometimes() {
		link.fallbackHost = support.DrawOne(m.random, modelHosts)
		fields["fallback_url"] = homeOf(link.fallbackHost) + "fallback"
	}
	if m.sometimes() {
		link.limit = 1 + m.random.IntN(3)
		fields["max_clicks"] = link.limit
	}
	status := http.StatusCreated
	if m.blocked[link.host] || m.blocked[link.fallbackHost] {
		status = http.StatusUnprocessableEntity
	} else if m.overQuota(link.owner, 1) {
		status = http.StatusForbidden
	}
	if answer := link.owner.Create(fields); m.expect(answer, status) {
		link.names, m.links = []string{answer.Link().Code}, append(m.links, link)
		m.startLifetime(link)
	}
}

func (m *model) change(link *modelLink) {
	code, owner := link.names[len(link.names)-1], link.owner
	if link.deleted {
		m.expect(owner.Renew(code), http.StatusNotFound)
		return
	}
	switch m.random.IntN(7) {
	case 0:
		link.deleted = m.expect(owner.Delete(code), http.StatusNoContent)
	case 1, 2:
		host, status := support.DrawOne(m.random, modelHosts), http.StatusOK
		if m.blocked[host] && host != link.host {
			status = http.StatusUnprocessableEntity
		}
		if m.expect(owner.Edit(code, harness.Fields{"long_url": homeOf(host)}), status) {
			link.host = host
		}
	case 3, 4:
		link.names = append(link.names, m.newName())
		m.expect(owner.Edit(code, harness.Fields{"custom_alias": link.names[len(link.names)-1]}), http.StatusOK)
	default:
		wanted, status := 0, http.StatusOK
		if m.passed(link.lapses) {
			wanted = 1
		}
		if m.overQuota(owner, wanted) {
			status = http.StatusForbidden
		}
		if m.expect(owner.Renew(code), status) {
			link.chosenEnd = time.Time{}
			m.startLifetime(link)
		}
	}
}

func (m *model) toggleBlock() {
	host := support.DrawOne(m.random, modelHosts[:2])
	if m.blocked[host] = !m.blocked[host]; m.blocked[host] {
		require.NoError(m.t, m.app.Server.Blocks.Add(m.t.Context(), access.Operator, host, "Phishing"))
	} else {
		require.NoError(m.t, m.app.Server.Blocks.Remove(m.t.Context(), access.Operator, host))
	}
}

func (m *model) changeTier(root *harness.User) {
	owner := support.DrawOne(m.random, m.owners)
	owner.premium = !owner.premium
	support.PatchUser(root, owner.User, harness.Fields{"tier": map[bool]string{false: "free", true: "premium"}[owner.premium]}).
		Expect(http.StatusOK)
	for _, link := range m.links {
		if link.owner == owner && !m.passed(link.lapses) {
			m.startLifetime(link)
		}
	}
}

func (m *model) jump() {
	m.app.Clock.Advance(support.DrawOne(m.random,
		[]time.Duration{time.Second, support.OneDay - time.Second, support.OneDay, 3 * support.OneDay, 15 * support.OneDay}))
	// The scheduled job does the same, at a moment that the model cannot know.
	require.NoError(m.t, m.app.Server.Plans.ReleaseExpired(m.t.Context()))
	require.NoError(m.t, m.app.Server.Links.PurgeExpired(m.t.Context()))
	for _, link := range m.links {
		link.deleted = link.deleted || (!link.lapses.IsZero() && m.passed(link.lapses.Add(30*support.OneDay)))
	}
}

func (m *model) visit(link *modelLink) {
	const formerNames = 5
	age := m.random.IntN(len(link.names))
	ended := m.passed(link.chosenEnd) || (link.limit > 0 && link.used == link.limit)
	kind, status, location := "gone", http.StatusGone, ""
	switch {
	case link.deleted || (age > formerNames && age < len(link.names)-1):
	case m.blocked[link.host] || m.blocked[link.fallbackHost]:
		kind, status = "blocked", http.StatusForbidden
	case m.passed(link.lapses) || (ended && link.fallbackHost == ""):
	case ended:
		kind, status, location = "fallback", http.StatusFound, homeOf(link.fallbackHost)+"fallback"
	case m.now().Before(link.start):
		kind, status = "early", http.StatusNotFound
	default:
		kind, status, location = "live", http.StatusFound, homeOf(link.host)
		link.used++
	}
	m.seen[kind]++
	answer := m.app.Visit(link.names[len(link.names)-1-age])
	require.Equal(m.t, fmt.Sprint(status, location), fmt.Sprint(answer.Status, answer.Location), "at %s: %+v", m.now(), *link)
}

func TestRandomHistoriesAnswerAsTheModelSays(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			app, pat := support.StartFree(t)
			root := app.Admin("root@example.com")
			m := &model{
				t: t, app: app, random: rand.New(rand.NewPCG(seed, 0)), blocked: map[string]bool{}, seen: map[string]int{},
				owners: []*modelOwner{{User: pat}, {User: app.User("sam@example.com")}},
			}
			recent := func() *modelLink { return support.DrawOne(m.random, m.links[max(0, len(m.links)-25):]) }
			for range 350 {
				switch roll := m.random.IntN(100); {
				case roll < 40 || len(m.links) == 0:
					m.create()
				case roll < 78:
					m.change(recent())
				case roll < 84:
					m.toggleBlock()
				case roll < 88:
					m.changeTier(root)
				default:
					m.jump()
				}
				for range min(3, len(m.links)) {
					m.visit(recent())
				}
				owner := support.DrawOne(m.random, m.owners)
				require.Equal(t, m.slotsOf(owner), owner.Me().URLCount)
			}
			for _, link := range m.links {
				m.visit(link)
			}
			for _, kind := range []string{"live", "early", "fallback", "blocked", "gone", "api 403", "api 404", "api 422"} {
				require.NotZero(t, m.seen[kind], kind)
			}
			app.MustRun("doctor")
		})
	}
}
