package analytics

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/repo"
	"terse/tests/support"
)

func TestTheShopInTheDocsReportsItsSale(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.AllowPrivate)
	program := filepath.Join(t.TempDir(), "shop.exe")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, repo.Path("docs/shop/main.go")).CombinedOutput()
	require.NoError(t, err, "%s", output)
	port, err := programs.FreePort()
	require.NoError(t, err)
	address := "127.0.0.1:" + port
	shop := programs.Command(t.Context(), program, address)
	shop.Env = append(os.Environ(), "TERSE_URL="+app.URL, "TERSE_KEY="+user.Key)
	require.NoError(t, shop.Start())
	t.Cleanup(func() { _ = shop.Wait() })
	harness.Eventually(t, true, func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})

	tracked(user, "mug", harness.Fields{"long_url": "http://" + address + "/?utm_campaign=spring"})
	front := app.Get(app.Visit("mug").Expect(http.StatusFound).Location).Expect(http.StatusOK)
	action, order := support.FormOn(t, front.HTML(), "form", nil)
	for range 2 {
		app.WithHeader("Content-Type", "application/x-www-form-urlencoded").
			Do(http.MethodPost, "http://"+address+action, order.Encode()).Expect(http.StatusOK)
	}
	user.AwaitClicks("mug", 1)
	report := support.AskReport(t, user, "", "utm_campaign=spring&browser=Chrome")
	require.Equal(t, []int{1, 1, 1250}, []int{report.Clicks, report.Conversions, report.Revenue.In("EUR")})
}
