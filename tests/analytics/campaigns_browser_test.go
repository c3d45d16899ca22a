package analytics

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/support"
)

func TestFromASheetOfLinksToTheClientsReportInABrowser(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.PlaceFlags()...)
	browser := support.SignInBrowser(t, app, user)
	sheet := filepath.Join(t.TempDir(), "spring.csv")
	require.NoError(t, os.WriteFile(sheet, []byte(`URL,Alias,UTM Source,UTM Campaign,Track conversions
https://example.com/,mail,mail,spring,yes
https://example.com/?utm_source=social&utm_campaign=spring,post,,,yes
https://example.com/,later,mail,autumn,yes
`), 0o600))
	browser.Follow(`[href="/app/imports"]`)
	browser.Attach("#file", sheet)
	browser.Follow("#upload button")
	browser.AwaitCount("#start", 1)
	browser.Click("#start")
	browser.AwaitText("#created", "3")

	munich := support.VisitorIn(app.Client, "DE", "Bavaria", "Munich")
	support.PostSale(user, support.ClickID(t, munich, "mail"), "1", 4900, "EUR").Expect(http.StatusCreated)
	support.PostSale(user, support.ClickID(t, munich, "later"), "2", 100, "EUR").Expect(http.StatusCreated)
	support.ClickID(t, support.VisitorIn(app.Client, "US", "Texas", "Austin"), "post")
	user.AwaitClicks("post", 1)

	browser.Follow(`.nav [href="/app/analytics"]`)
	browser.Click(`[popovertarget="filter"]`)
	browser.Click("#filter-utm_campaign")
	browser.Press("spring\r")
	browser.Await("location.search", "?utm_campaign=spring")
	browser.Click(`[data-view="compare:utm_source:mail"]`)
	browser.AwaitText("#legend strong", "mail")
	browser.Follow("#share-report")
	browser.Follow("#share-report button")
	browser.Open(browser.Evaluate(`document.querySelector("#shares code").textContent`) + "?tz=UTC")
	browser.AwaitText("h1", "spring")
	browser.AwaitText("#utm_sources .rank-sales", "1 conversion (100%) · €49")
	browser.AwaitText("#cities .rank-sales", "1 conversion (100%) · €49")
	browser.Resize(360)
	browser.Await("document.documentElement.scrollWidth", "360")
}
