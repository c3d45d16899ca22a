package links

import (
	"net/url"

	"terse/app/links"
	"terse/models"
	linkviews "terse/views/links"
	"terse/web/layout"
)

func linkView(v layout.Viewer, link *links.Link) linkviews.LinkView {
	control := link.Controls()
	view := linkviews.LinkView{
		ID: link.ID, ShortURL: link.ShortURL, Code: link.Code, OnCustomDomain: link.Host != "", LongURL: link.Destination,
		Title: link.Title, Notes: link.Notes, Tags: colored(link.Tags, nil), Archived: link.Archived,
		Expired: link.Status == links.Expired, Blocked: link.Status == links.Blocked, UsedUp: link.Status == links.UsedUp,
		Created: v.Moment(link.CreatedAt), Expires: v.OptionalMoment(link.End()), Clicks: link.Clicks,
		Fallback: control.Fallback, HasPassword: control.PasswordHash != "", Routed: len(control.Rules)+len(control.Split) > 0,
		MaxClicks: control.MaxClicks, UsedClicks: link.UsedClicks, ImportedClicks: link.ImportedClicks,
		TracksConversions: control.TrackConversions, ForwardsPath: control.ForwardPath, ForwardsQuery: control.ForwardQuery,
		Status: control.RedirectStatus(), WebURL: control.WebURL,
	}
	view.Lapsed, view.DomainLost = link.Expired(view.Created.Now), link.Status == links.DomainLost
	if link.Status == links.Scheduled {
		view.Starts = v.OptionalMoment(control.Start())
	}
	return view
}

// shortName is a short link as people read it: no scheme, and no escapes.
func shortName(shortURL, name string) string {
	return linkviews.LinkView{ShortURL: shortURL, Code: name}.Name()
}

// CardView is a link's social preview. imagePath says where its viewer gets the image.
func CardView(preview models.Preview, imagePath func(file string) string) linkviews.CardView {
	card := linkviews.CardView{Title: preview.Title, Description: preview.Description}
	if preview.Image != "" {
		card.Image = imagePath(url.PathEscape(preview.Image) + ".jpg")
	}
	return card
}
