package billing

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestBrowserPaysForAnEleventhLinkAndGoesBackDown(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	s := support.StartShop(t)
	first := support.ShortenMany(s.Pat, 10)[0]
	signIn := func() {
		link, err := s.Server.LoginLinks.Issue(t.Context(), access.Operator, s.Pat.Actor.UserID)
		require.NoError(t, err)
		browser.Open(link)
		browser.Follow("form button")
	}
	signIn()
	browser.AwaitText("#quota .number", "10 of 10 links")
	s.Pat.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusForbidden)

	browser.Follow(`#create .notice a[href="/app/upgrade"]`)
	browser.Follow(`.tier:has([value="premium"]) button`)
	browser.AwaitText("h1", "Checkout")
	browser.Follow("#pay")
	browser.AwaitText(".tier.current h2", "Premium")
	s.Deliver()

	browser.Open(s.URL + "/app/links")
	browser.Paste("https://example.com/eleventh")
	browser.Press(kb.Enter)
	browser.AwaitCount(".link-row", 11)

	browser.Resize(360)
	browser.Open(s.URL + "/app/upgrade")
	require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"))
	browser.Follow("#subscription button")
	browser.Follow("#cancel")
	browser.AwaitText("#subscription .badge", "Cancelled")
	browser.AwaitText(".tier.current h2", "Premium")

	s.Clock.Advance(fakes.StripePeriod)
	harness.Eventually(t, "free", s.Tier)
	browser.Resize(1280)
	signIn()
	browser.AwaitText("#quota .number", "11 of 10 links")
	s.Visit(first.Code).ExpectRedirect(first.LongURL)
	s.Pat.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusForbidden)
}
