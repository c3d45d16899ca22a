package dashboard

import (
	"fmt"
	"image/color"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

// builderForm is the builder's form on a page, with some fields typed and any button pressed.
func builderForm(t *testing.T, page *goquery.Document, typed url.Values) (string, url.Values) {
	t.Helper()
	action, form := support.WholeFormOn(t, page, "#builder form", nil)
	form.Del("image")
	maps.Copy(form, typed)
	return action, form
}

func routesOf(user *harness.User, code string) (urls []string) {
	var link struct {
		LongURL      string `json:"long_url"`
		Rules, Split []struct{ URL string }
	}
	user.Get(harness.LinkPath(code)).Expect(http.StatusOK).Decode(&link)
	for _, route := range slices.Concat(link.Rules, link.Split) {
		urls = append(urls, strings.TrimPrefix(route.URL, "https://example.com/"))
	}
	return append(urls, strings.TrimPrefix(link.LongURL, "https://example.com/"))
}

func TestTheBuilderShowsWhatItWouldMakeAndSavesNothingUntilAsked(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	app.Clock.Freeze(time.Now())
	support.Controlled(pat, harness.Fields{"custom_alias": "taken", "tags": []string{"Café", "mail", "decaf"}})
	page := session.Submit("/app/links", url.Values{"long_url": {"example.com/sale"}, "_redraw": {"none"}}).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Ends " + app.Clock.Now().UTC().AddDate(0, 0, 30).Format("2 January 2006")}, support.Shown(page, "#outcome-end"))
	typed := url.Values{
		"custom_alias": {"spring"}, "utm_campaign": {"a b"}, "tags": {"mail, caf"}, "expiration_date": {"2031-01-24"}, "password": {"x"},
		"countries0": {"DE"}, "rule_url0": {"https://example.com/de"}, "preview.title": {"Sale"}, "redirect_status": {"308"}, "_redraw": {"none"},
	}
	page = session.Submit(builderForm(t, page, typed)).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{strings.TrimPrefix(app.URL, "http://") + "/spring"}, support.Shown(page, "#outcome-link"))
	require.Equal(t, []string{"Germany → example.com/de?utm_campaign=a%20b", "Everyone else → example.com/sale?utm_campaign=a%20b"},
		support.Shown(page, "#outcome-routes p"))
	require.Equal(t, []string{"UTM: a b", "Ends 24 Jan", "Password set", "Rules 1", "Preview set", "Advanced: 308"},
		support.Shown(page, ".option"))
	require.Equal(t, []string{"Café", "decaf"}, support.Shown(page, "#suggestions button"))
	require.Equal(t, "mail, Café, ", page.Find("#suggestions button").AttrOr("data-tags", ""))
	require.Equal(t, 1, page.Find(".outcome-qr [role=img] svg").Length())

	typed.Set("custom_alias", "TAKEN")
	require.Zero(t, session.Submit(builderForm(t, page, typed)).HTML().Find(".outcome-qr [role=img]").Length(), "it would open another link")
	require.Len(t, pat.List("").Items, 1)
}

func TestAnErrorOpensItsChipAndKeepsWhatWasTypedAndUploaded(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--allow-schemes=myapp")
	session := app.SignIn(pat)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example", "Phishing"))
	badAlias := url.Values{"long_url": {support.SomePage}, "custom_alias": {"no way"}}
	action, form := builderForm(t, session.Open("/app/links/new").HTML(), badAlias)
	notAnImage := session.UploadAs("image", action, form, "a.png", "text").HTML()
	require.Contains(t, notAnImage.Find("#preview-chip[open] #image-note").Text(), "not a PNG")
	tooLarge := session.UploadAs("image", action, form, "a.png", strings.Repeat("a", 6<<20)).Expect(http.StatusRequestEntityTooLarge).HTML()
	require.Equal(t, "no way", support.InputValue(tooLarge, "#custom_alias"))
	page := session.UploadAs("image", action, form, "a.png", support.PNG(90, 40, color.Black)).Expect(http.StatusUnprocessableEntity).HTML()
	session.Get(page.Find(".social-card img").AttrOr("src", "")).Expect(http.StatusOK)

	for field, bad := range map[string]url.Values{
		"#schedule-chip[open] #max_clicks":   {"max_clicks": {"many"}},
		"#schedule-chip[open] #fallback_url": {"fallback_url": {"ftp://x"}},
		"#password-chip[open] #password":     {"password": {strings.Repeat("a", 73)}},
		"#rules-chip[open] #rule_url0":       {"rule_url0": {"https://bad.example"}, "countries0": {"DE"}},
		"#rules-chip[open] #weight0":         {"weight0": {"x"}, "share_url0": {support.SomePage}},
		"#preview-chip[open] #preview-title": {"preview.title": {strings.Repeat("a", 201)}},
		"#advanced-chip[open] #web_url":      {"web_url": {"myapp://x"}},
		"#utm-chip[open] #template_name":     {"template_name": {"With no values"}},
	} {
		bad.Set("custom_alias", "fine")
		refused := session.Submit(builderForm(t, page, bad)).Expect(http.StatusUnprocessableEntity).HTML()
		input := refused.Find(field + "[aria-invalid]")
		require.Equal(t, 1, input.Length(), field)
		require.Equal(t, bad.Get(input.AttrOr("name", "")), input.AttrOr("value", ""))
	}

	both := session.Submit(builderForm(t, page, url.Values{"max_clicks": {"many"}})).HTML()
	require.Equal(t, 2, both.Find("#custom_alias[aria-invalid], #max_clicks[aria-invalid]").Length())

	_, stolen := builderForm(t, page, url.Values{"custom_alias": {"sams"}})
	stolen.Del("_csrf")
	stolen.Del("_workspace")
	app.SignIn(app.User("sam@example.com")).Submit(action, stolen).Expect(http.StatusUnprocessableEntity)
	session.Submit(builderForm(t, page, url.Values{"custom_alias": {"fine"}, "max_clicks": {"1,000"}})).Expect(http.StatusSeeOther)
	require.Contains(t, pat.Get("/v1/urls/fine").Body, `"max_clicks":1000`)
	pat.Edit("fine", harness.Fields{"max_clicks": nil}).Expect(http.StatusOK)
	require.Contains(t, app.WithHeader("User-Agent", support.Unfurler).Visit("fine").Body, "og:image")

	page = session.Open(support.EditPage(pat.Link("fine"))).HTML()
	page = session.Submit(builderForm(t, page, url.Values{"remove_preview.image": {"true"}})).HTML()
	session.Submit(builderForm(t, page, nil)).Expect(http.StatusSeeOther)
	app.WithHeader("User-Agent", support.Unfurler).Visit("fine").ExpectRedirect(support.SomePage)
}

func TestADuplicateHasAllButTheNameAndIsALinkOfItsOwn(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	session := app.SignIn(pat)
	duplicate := func(link harness.Link, typed url.Values) map[string]any {
		page := session.Open(fmt.Sprint("/app/links/new?from=", link.ID)).Expect(http.StatusOK).HTML()
		session.Submit(builderForm(t, page, typed)).Expect(http.StatusSeeOther)
		var list struct{ Items []map[string]any }
		pat.Get("/v1/urls").Decode(&list)
		return list.Items[0]
	}
	plain := pat.Shorten(support.SomePage)
	require.NotEqual(t, plain.Code, duplicate(plain, nil)["code"])

	const signed = support.SomePage + "?utm_campaign={campaign}&utm_source=a+b&utm_term=caf%E9&sig=1"
	awkward := support.Controlled(pat, harness.Fields{"long_url": signed, "split": []harness.Fields{{"weight": 5, "url": support.SomePage}}})
	require.Equal(t, routesOf(pat, awkward.Code), routesOf(pat, fmt.Sprint(duplicate(awkward, nil)["code"])))
	require.Equal(t, support.SomePage+"?utm_campaign={campaign}&utm_term=caf%E9&sig=1",
		duplicate(awkward, url.Values{"utm_source": {""}})["long_url"])

	original := support.Controlled(pat, harness.Fields{
		"custom_alias": "first", "domain": support.CustomHost, "long_url": support.SomePage + "?utm_source=mail&utm_term=x", "title": "Sale",
		"tags": []string{"a", "b"}, "notes": "Why", "password": "sesame", "max_clicks": 9, "forward_path": true, "redirect_status": 307,
		"rules":   []harness.Fields{{"countries": []string{"DE", "AT"}, "url": support.NumberedPage(1) + "?utm_source=mail&utm_term=own"}},
		"preview": harness.Fields{"title": "Card"},
	})
	var want map[string]any
	pat.Get(support.OnCustomHost("first")).Decode(&want)
	copied := duplicate(original, url.Values{"utm_source": {"print"}})
	for _, field := range []string{
		"domain", "title", "tags", "notes", "has_password", "max_clicks", "forward_path", "redirect_status", "preview",
	} {
		require.Equal(t, want[field], copied[field], field)
	}
	require.Equal(t, support.SomePage+"?utm_source=print&utm_term=x", copied["long_url"])
	require.Contains(t, fmt.Sprint(copied["rules"]), "[DE AT] url:"+support.NumberedPage(1)+"?utm_source=print&utm_term=own")
	support.TryPassword(support.VisitorOf(app, support.CustomHost), fmt.Sprint(copied["code"]), "sesame").Expect(http.StatusFound)
	require.Equal(t, false, duplicate(original, url.Values{"remove_password": {"true"}})["has_password"])

	outsider := app.SignIn(app.User("sam@example.com"))
	outsider.Get(fmt.Sprint("/app/links/new?from=", original.ID)).Expect(http.StatusNotFound)
	outsider.Submit("/app/links", url.Values{
		"long_url":   {support.SomePage},
		"_duplicate": support.LinkIDs(original), "_same_password": {"true"},
	}).Expect(http.StatusUnprocessableEntity)
}

func TestATemplatesValuesReachTheDestinationsOfRulesAndSplits(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	session := app.SignIn(pat)
	saved := session.Submit(builderForm(t, session.Open("/app/links/new").HTML(),
		url.Values{"utm_source": {"news"}, "utm_medium": {"mail"}, "template_name": {"Newsletter"}, "_redraw": {"utm"}})).HTML()
	require.Equal(t, []string{"Choose…", "Newsletter"}, support.Shown(saved, "#utm-chip[open] #utm_template option"))
	routed := func() harness.Fields {
		return harness.Fields{
			"long_url": support.NumberedPage(0), "rules": []harness.Fields{{"countries": []string{"DE"}, "url": support.NumberedPage(1)}},
			"split": []harness.Fields{{"weight": 5, "url": support.NumberedPage(2)}},
		}
	}
	tagged := func(query string) []string { return []string{"1" + query, "2" + query, "0" + query} }

	link := support.Controlled(pat, routed())
	edit := func(typed url.Values) []string {
		session.Submit(builderForm(t, session.Open(support.EditPage(link)).HTML(), typed)).Expect(http.StatusSeeOther)
		return routesOf(pat, link.Code)
	}
	require.Equal(t, tagged("?utm_source=news&utm_medium=mail"), edit(url.Values{"utm_template": {"Newsletter"}}))
	require.Equal(t, tagged("?utm_source=print"), edit(url.Values{"utm_source": {"print"}, "utm_medium": {""}}))

	fields := routed()
	fields["utm_template"], fields["utm"] = "newsletter", harness.Fields{"medium": "app"}
	require.Equal(t, []string{"1?utm_source=news&utm_medium=app", "2?utm_source=news&utm_medium=app", "0?utm_medium=app&utm_source=news"},
		routesOf(pat, support.Controlled(pat, fields).Code))
	pat.Edit(link.Code, harness.Fields{"utm_template": "Newsletter"}).Expect(http.StatusOK)
	require.Equal(t, tagged("?utm_source=news&utm_medium=mail"), routesOf(pat, link.Code))
	app.User("sam@example.com").Create(fields).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}

func TestTemplatesAreListedChangedAndDeletedWithoutScript(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	id := support.AddTemplate(pat, "Print", harness.Fields{"medium": "qr"})
	add := func(name string) *harness.Response {
		return support.SendForm(t, session, session.Open("/app/utm-templates").HTML(), "#new-template",
			url.Values{"name": {name}, "utm_source": {"news"}})
	}
	require.Equal(t, "PRINT", support.InputValue(add("PRINT").Expect(http.StatusConflict).HTML(), "#new-name[aria-invalid]"))
	require.Equal(t, []string{"Source news", "Medium qr"}, support.Shown(support.LandOn(session, add("Mail")), "#templates p"))

	path := fmt.Sprint("/utm-templates/", id)
	stale := session.Open("/app" + path).HTML()
	pat.Do(http.MethodPatch, "/v1"+path, harness.Fields{"utm": harness.Fields{"medium": "flyer"}}).Expect(http.StatusOK)
	support.ConflictIn(t, support.SendForm(t, session, stale, "#question", url.Values{"utm_medium": {"poster"}}), "flyer", "poster")
	support.SendForm(t, session, stale, "#question", url.Values{"utm_source": {"shop"}}).Expect(http.StatusSeeOther)
	require.Contains(t, pat.Get("/v1/utm-templates").Body, `"utm":{"medium":"flyer","source":"shop"}`)
	support.SendForm(t, session, session.Submit("/app"+path+"/delete", nil).HTML(), "#question", nil).Expect(http.StatusSeeOther)
	require.NotContains(t, pat.Get("/v1/utm-templates").Body, "Print")
}

func TestALinksClicksTabListsOnlyItsOwn(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	links := support.ShortenMany(pat, 2)
	support.VisitTimes(app.Client, links[0], 2)
	support.VisitTimes(app.Client, links[1], 1)
	pat.AwaitClicks(links[1].Code, 1)
	tab := session.Open(support.LinkPage(links[0])).HTML().Find(`.tabs a:contains("Clicks")`).AttrOr("href", "")
	require.Equal(t, 2, session.Open(tab).Expect(http.StatusOK).HTML().Find("#log li").Length())
}
