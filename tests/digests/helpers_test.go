package digests

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const (
	digestPage = "/app/digest"
	// The tests begin on a Wednesday. In UTC, its week's letter is due at firstMonday.
	wednesday    = "2031-03-05 12:00:00"
	firstMonday  = "2031-03-10 08:00:00"
	secondMonday = "2031-03-17 08:00:00"
)

type site struct {
	*harness.App
	t    *testing.T
	smtp *fakes.SMTP
	pat  *harness.User
}

func startSite(t *testing.T, now string, flags ...string) *site {
	t.Helper()
	s := &site{t: t, smtp: fakes.NewSMTP(t)}
	s.App = harness.Start(t, slices.Concat(support.MailFlags(s.smtp), flags,
		[]string{"--no-rate-limits", support.TrustLoopback, "--country-header=X-Country"})...)
	s.moveTo(now)
	s.pat = s.Premium("pat@example.com")
	return s
}

func (s *site) moveTo(instant string) { s.Clock.Freeze(support.UTCInstant(s.t, instant)) }

// deliver runs the job, and waits for any letter that the node's own run took first. Failures show in what is sent.
func (s *site) deliver() {
	s.t.Helper()
	_ = s.Server.Digests.Deliver(s.t.Context())
	harness.Eventually(s.t, false, func() bool {
		return slices.ContainsFunc(support.StoredRows[models.Digest](s.t, s.App), func(digest models.Digest) bool {
			return digest.LeasedUntil.After(s.Clock.Now())
		})
	})
}

func (s *site) deliverAt(instant string) {
	s.t.Helper()
	s.moveTo(instant)
	s.deliver()
}

// digestsTo leaves out other mail, such as notices.
func (s *site) digestsTo(address string) []fakes.Letter {
	return slices.DeleteFunc(s.smtp.Letters(), func(letter fakes.Letter) bool {
		return letter.To != address || letter.Header.Get("List-Unsubscribe") == ""
	})
}

func (s *site) subjectsTo(user *harness.User) (subjects []string) {
	for _, letter := range s.digestsTo(user.Email) {
		subjects = append(subjects, letter.Subject)
	}
	return subjects
}

func (s *site) onlyDigestTo(user *harness.User) fakes.Letter {
	s.t.Helper()
	letters := s.digestsTo(user.Email)
	require.Len(s.t, letters, 1, user.Email)
	return letters[0]
}

func (s *site) setZone(user *harness.User, zone string) {
	s.SignIn(user).Submit(support.SettingsPage+"/zone", url.Values{"time_zone": {zone}}).Expect(http.StatusSeeOther)
}

func subscribe(frequency string, users ...*harness.User) {
	for _, user := range users {
		support.SetDigest(user, frequency).Expect(http.StatusOK)
	}
}

type apiDigest struct {
	Frequency, Email string
	Zone             string `json:"time_zone"`
	NextAt           string `json:"next_at"`
}

func digestOf(user *harness.User) (digest apiDigest) {
	user.Get("/v1/me/digest").Expect(http.StatusOK).Decode(&digest)
	return digest
}

func unsubscribeURL(letter fakes.Letter) string {
	return strings.Trim(letter.Header.Get("List-Unsubscribe"), "<>")
}

func choose(frequency string) url.Values { return url.Values{"frequency": {frequency}} }
