package importexport

import (
	"fmt"
	"slices"

	"terse/app/links"
	"terse/internal/text"
)

// shlinkForwards reports whether the file is Shlink's and does not say which links forward their query. There, all do unless told not to.
func (l Layout) shlinkForwards() bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(l.Columns, func(column Column) bool { return slices.Contains(words, normalize(column.Heading)) })
	}
	return has("shorturl") && has("longurl") && has("visits", "visitscount", "visitssummarytotal") && !has("forwardquery") &&
		l.find(ForwardQuery) < 0
}

// readKind reads how a link answers, and mends what it can live without.
func (r *reading) readKind(request *links.ImportRequest) {
	controls := &request.Controls
	controls.ForwardPath, controls.WebURL = new(r.flag(ForwardPath)), new(r.address(WebURL))
	if status, counted := parseCount(r.cell(RedirectStatus)); counted && slices.Contains(links.RedirectStatuses, int(status)) {
		controls.Status = new(int(status))
	} else if !counted || status != 0 {
		r.mend("It redirects with 302, since %.40q is not 301, 302, 307 or 308.", r.cell(RedirectStatus))
	}
	if cell := r.cell(Archived); saysYes(cell) {
		request.Archived = true
	} else if cell != "" && !saysNo(cell) {
		r.mend("It was not archived, since %.40q is not yes or no.", cell)
	}
	controls.PreviewTitle = new(r.shortened(text.Flatten(r.cell(PreviewTitle)), "preview’s title", links.MaxPreviewTitle))
	description := r.cell(PreviewDescription)
	if !r.own {
		description = text.Flatten(description)
	}
	controls.PreviewDescription = new(r.shortened(description, "preview’s description", links.MaxPreviewDescription))
	if r.cell(PreviewImage) != "" {
		r.mend("Its preview’s image is not in the file. Upload it again.")
	}
	if addresses := r.cell(FormerAddresses); addresses != "" {
		r.mend("Its addresses on other domains, %.200q, were left out.", addresses)
	}
}

func (r *reading) shortened(cell, what string, most int) string {
	cut := fmt.Sprintf("%.*s", most, cell)
	if cut != cell {
		r.mend("Its %s was cut to %d characters.", what, most)
	}
	return cut
}
