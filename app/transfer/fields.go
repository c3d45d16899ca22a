package transfer

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Field is what a column means, named by its heading in Terse's own layout. The empty field is a column that is left out.
type Field string

// The fields.
const (
	URL            Field = "url"
	Alias          Field = "alias"
	Code           Field = "code"
	CustomLink     Field = "custom_link"
	ShortLink      Field = "short_url"
	Domain         Field = "domain"
	Title          Field = "title"
	Notes          Field = "notes"
	Tags           Field = "tags"
	BarTags        Field = "tags_with_bars"
	Created        Field = "created_at"
	Expires        Field = "expires"
	Clicks         Field = "clicks"
	Status         Field = "status"
	ExactCase      Field = "exact_case"
	EarlierAliases Field = "earlier_aliases"
	EarlierCodes   Field = "earlier_codes"
	Starts         Field = "starts_at"
	Fallback       Field = "fallback_url"
	ForwardQuery   Field = "forward_query"
	PasswordHash   Field = "password_hash"
	MaxClicks      Field = "max_clicks"
	UsedClicks     Field = "used_clicks"
	Rules          Field = "rules"
	Split          Field = "split"
)

// Meaning describes a field.
type Meaning struct {
	Field Field
	Label string
	// headings are in the form that plain gives, the likeliest first. One that ends in * is a prefix.
	headings string
}

// Meanings lists the fields. Where two know the same heading, the first gets it.
var Meanings = []Meaning{
	{URL, "Destination", "longurl destinationurl destination target targeturl originalurl longlink url urls"},
	{Alias, "Alias, in any case", "alias customalias"},
	{Code, "Code, in its exact case", "shortcode slashtag keyword code slug key backhalf"},
	{CustomLink, "Custom short link", "customlink custombitlink"},
	{ShortLink, "Short link", "shorturl shortlink bitlink link"},
	{Domain, "Domain", "domain"},
	{Title, "Title", "title"},
	{Notes, "Notes", "notes note description comments"},
	{Tags, "Tags, joined by commas", "tags tag"},
	{BarTags, "Tags, joined by |", "tagswithbars"},
	{Created, "Creation date", "createdat datecreated created creationdate timestamp"},
	{Expires, "Expiry", "expires expiresat expirationdate expiration expiry expirydate validuntil"},
	{Clicks, "Earlier clicks", "clicks clicksforalltime totalclicks visits hits engagements*"},
	{Status, "Status", "status"},
	{ExactCase, "Whether the alias needs its exact case", "exactcase"},
	{EarlierAliases, "Earlier aliases", "earlieraliases"},
	{EarlierCodes, "Earlier codes", "earliercodes"},
	{Starts, "Start time", "startsat starts validsince"},
	{Fallback, "Fallback", "fallbackurl fallback expiredurl"},
	{ForwardQuery, "Whether to forward the query", "forwardquery"},
	{PasswordHash, "Password hash", "passwordhash password"},
	{MaxClicks, "Click limit", "maxclicks maxvisits"},
	{UsedClicks, "Clicks used of the limit", "usedclicks"},
	{Rules, "Rules", "rules"},
	{Split, "Split", "split"},
}

// Label is empty for a field that does not exist.
func (f Field) Label() string {
	for _, meaning := range Meanings {
		if meaning.Field == f {
			return meaning.Label
		}
	}
	return ""
}

func (f Field) holdsDates() bool { return f == Created || f == Expires || f == Starts }

// plain keeps only letters and digits, so that "Long URL", longUrl and long_url are one word.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// recognise gives each field to the heading that names it best.
func recognise(headings []string) []Field {
	words, fields := make([]string, len(headings)), make([]Field, len(headings))
	for i, heading := range headings {
		words[i] = plain(heading)
	}
	// Anywhere but in YOURLS's files, "source" is more likely to be a campaign's.
	if i := slices.Index(words, "source"); i >= 0 && slices.Contains(words, "target") {
		words[i] = "keyword"
	}
	shlink := slices.Contains(words, "shorturl") && slices.Contains(words, "visits")
	for _, meaning := range Meanings {
		for known := range strings.FieldsSeq(meaning.headings) {
			prefix, open := strings.CutSuffix(known, "*")
			if i := slices.IndexFunc(words, func(word string) bool { return word == known || (open && strings.HasPrefix(word, prefix)) }); i >= 0 {
				fields[i], words[i] = meaning.Field, ""
				break
			}
		}
	}
	if i := slices.Index(fields, Tags); i >= 0 && shlink {
		fields[i] = BarTags
	}
	return fields
}
