package redirect

import (
	"context"
	"net/http"
	"strings"

	"terse/app/clicks"
)

// pixelSuffix follows a link's name in the tracking pixels that Shlink's users have put in their mail.
const pixelSuffix = "/track"

// showPixel answers for a path that is no link's own. Where a visit to the link would be redirected, the pixel counts as that visit.
// It never counts on a link with a click limit, or opening a mail could use up the link in it.
func (s *Service) showPixel(ctx context.Context, visit *Visit, d *Decision) (shown bool) {
	path, asked := strings.CutSuffix(visit.Path, pixelSuffix)
	if !asked || visit.Method == http.MethodPost || strings.HasSuffix(path, pixelSuffix) {
		return false
	}
	look := *visit
	look.Method, look.Path, look.RawPath = http.MethodHead, path, ""
	decided, err := s.Decide(ctx, &look)
	redirected := decided.Location != ""
	if err != nil || decided.Link.Outcome != Live || (!redirected && decided.Page != ClickLimitPage) {
		return false
	}
	*d = Decision{Status: http.StatusOK, Page: PixelPage, Click: decided.Click}
	d.Counted = redirected && visit.Method != http.MethodHead && !visit.prefetch()
	d.Click.Source, d.Click.Destination = clicks.Pixel, ""
	return true
}
