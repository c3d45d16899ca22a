package importexport

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terse/app/destination/utm"
)

// Field is what a column means, named by its heading in Terse's own layout. The empty field is a column that is left out.
type Field string

// The fields.
const (
	URL                Field = "url"
	Alias              Field = "alias"
	Code               Field = "code"
	CustomLink         Field = "custom_link"
	ShortLink          Field = "short_url"
	AnyCaseLink        Field = "short_url_any_case"
	Domain             Field = "domain"
	Title              Field = "title"
	Notes              Field = "notes"
	Tags               Field = "tags"
	BarTags            Field = "tags_with_bars"
	Created            Field = "created_at"
	Expires            Field = "expires"
	Clicks             Field = "clicks"
	Status             Field = "status"
	ExactCase          Field = "exact_case"
	EarlierAliases     Field = "earlier_aliases"
	EarlierCodes       Field = "earlier_codes"
	Starts             Field = "starts_at"
	Fallback           Field = "fallback_url"
	ForwardQuery       Field = "forward_query"
	PasswordHash       Field = "password_hash"
	MaxClicks          Field = "max_clicks"
	UsedClicks         Field = "used_clicks"
	Rules              Field = "rules"
	Split              Field = "split"
	TierExpiry         Field = "tier_expiry"
	ChosenExpiry       Field = "chosen_expiry"
	TrackConversions   Field = "track_conversions"
	ForwardPath        Field = "forward_path"
	RedirectStatus     Field = "redirect_status"
	WebURL             Field = "web_url"
	PreviewTitle       Field = "preview_title"
	PreviewDescription Field = "preview_description"
	PreviewImage       Field = "preview_image"
	Archived           Field = "archived"
	FormerAddresses    Field = "former_addresses"
	HasPassword        Field = "has_password"
	Banned             Field = "banned"
	Deleted            Field = "deleted"
	UTMSource          Field = utm.Source
	UTMMedium          Field = utm.Medium
	UTMCampaign        Field = utm.Campaign
	UTMTerm            Field = utm.Term
	UTMContent         Field = utm.Content
)

// Meaning describes a field.
type Meaning struct {
	Field Field
	Label string
	// headings are in the form that normalize gives, the likeliest first. One that ends in * is a prefix.
	headings string
}

// Meanings lists the fields.
var Meanings = []Meaning{
	{URL, "Destination", "longurl destinationurl destination target targeturl originalurl longlink url urls"},
	{Alias, "Alias, in any case", "alias customalias"},
	{Code, "Code, in its exact case", "shortcode slashtag keyword code slug key backhalf"},
	{CustomLink, "Custom short link", "customlink custombitlink custombitlinks"},
	{ShortLink, "Short link", "shorturl shortlink bitlink link"},
	{AnyCaseLink, "Short link, in any case", "shorturlanycase"},
	{Domain, "Domain", "domain domainfullname"},
	{Title, "Title", "title"},
	{Notes, "Notes", "notes note comments description"},
	{Tags, "Tags, joined by commas", "tags tag"},
	{BarTags, "Tags, joined by |", "tagswithbars"},
	{UTMSource, "UTM source", "utmsource campaignsource"},
	{UTMMedium, "UTM medium", "utmmedium campaignmedium"},
	{UTMCampaign, "UTM campaign", "utmcampaign"},
	{UTMTerm, "UTM term", "utmterm campaignterm"},
	{UTMContent, "UTM content", "utmcontent campaigncontent"},
	{Created, "Creation date", "createdat datecreated created creationdate timestamp"},
	{Expires, "Expiry", "expires expiresat expirationdate expiration expiry expirydate validuntil metavaliduntil expiredat expirationat"},
	{TierExpiry, "End that a tier imposed", "tierexpiry"},
	{ChosenExpiry, "Expiry that a tier shortened", "chosenexpiry"},
	{Clicks, "Earlier clicks", "clicks clicksforalltime totalclicks visits hits visitcount visitscount visitssummarytotal engagements*"},
	{Status, "Status", "status"},
	{Banned, "Whether it is banned", "banned"},
	{Deleted, "Whether it is deleted", "deleted isdeleted"},
	{ExactCase, "Whether the alias needs its exact case", "exactcase"},
	{EarlierAliases, "Earlier aliases", "earlieraliases"},
	{EarlierCodes, "Earlier codes", "earliercodes"},
	{Starts, "Start time", "startsat starts validsince metavalidsince"},
	{Fallback, "Fallback", "fallbackurl fallback expiredurl"},
	{ForwardQuery, "Whether to forward the query", "forwardquery forwardparameters"},
	{ForwardPath, "Whether to forward the path", "forwardpath"},
	{RedirectStatus, "Redirect status", "redirectstatus redirecttype"},
	{WebURL, "Web page for those without the app", "weburl"},
	{PreviewTitle, "Social preview’s title", "previewtitle ogtitle"},
	{PreviewDescription, "Social preview’s description", "previewdescription ogdescription"},
	{PreviewImage, "Social preview’s image", "previewimage ogimage"},
	{Archived, "Whether it is archived", "archived isarchived"},
	{FormerAddresses, "Addresses on other domains", "formeraddresses"},
	{TrackConversions, "Whether to track conversions", "trackconversions trackconversion"},
	{PasswordHash, "Password hash", "passwordhash password"},
	{HasPassword, "Whether it has a password", "haspassword"},
	{MaxClicks, "Click limit", "maxclicks maxvisits metamaxvisits clickslimit clicklimit"},
	{UsedClicks, "Clicks used of the limit", "usedclicks"},
	{Rules, "Rules", "rules"},
	{Split, "Split", "split"},
}

// dialects lists the headings that have a meaning only beside others, which show whose file it is.
var dialects = []struct {
	heading string
	beside  []string
	means   string
}{
	{"source", []string{"target"}, "keyword"},                    // YOURLS
	{"address", []string{"target"}, "keyword"},                   // Kutt
	{"expirein", []string{"target"}, "expires"},                  // Kutt, where it is a date
	{"path", []string{"originalurl"}, "keyword"},                 // Short.io
	{"tags", []string{"shorturl", "visits"}, "tagswithbars"},     // Shlink
	{"shortlink", []string{"destinationurl"}, "shorturlanycase"}, // Dub, which finds its names in any case
	{"shortlink", []string{"key"}, "shorturlanycase"},
	{"key", []string{"shortlink"}, "alias"},
	{"key", []string{"domain", "url", "archived"}, "alias"},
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

func (f Field) holdsDates() bool {
	return f == Created || f == Expires || f == Starts || f == TierExpiry || f == ChosenExpiry
}

func (f Field) holdsAddresses() bool {
	return f == URL || f == Fallback || f == WebURL || f == ShortLink || f == CustomLink || f == AnyCaseLink
}

// normalize keeps only letters and digits, so that "Long URL", longUrl and long_url are one word.
func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// knownHeading is a field, with how far down its headings a word stands.
type knownHeading struct {
	field Field
	rank  int
}

var knownWords, knownPrefixes = indexMeanings()

func indexMeanings() (words, prefixes map[string]knownHeading) {
	words, prefixes = map[string]knownHeading{}, map[string]knownHeading{}
	for _, meaning := range Meanings {
		for rank, word := range strings.Fields(meaning.headings) {
			if prefix, open := strings.CutSuffix(word, "*"); open {
				prefixes[prefix] = knownHeading{meaning.Field, rank}
			} else {
				words[word] = knownHeading{meaning.Field, rank}
			}
		}
	}
	return words, prefixes
}

func lookUp(word string) knownHeading {
	for prefix, known := range knownPrefixes {
		if strings.HasPrefix(word, prefix) {
			return known
		}
	}
	return knownWords[word]
}

// fieldOf is what a heading means on its own.
func fieldOf(heading string) Field { return lookUp(normalize(heading)).field }

// recognise gives each field to the heading that names it best.
func recognise(headings []string) []Field {
	words, fields := make([]string, len(headings)), make([]Field, len(headings))
	for i, heading := range headings {
		words[i] = normalize(heading)
	}
	meant := slices.Clone(words)
	absent := func(word string) bool { return !slices.Contains(words, word) }
	for _, dialect := range dialects {
		if i := slices.Index(words, dialect.heading); i >= 0 && !slices.ContainsFunc(dialect.beside, absent) {
			meant[i] = dialect.means
		}
	}
	best := map[Field]int{}
	for i, word := range meant {
		known := lookUp(word)
		if rival, taken := best[known.field]; !taken || known.rank < lookUp(meant[rival]).rank {
			best[known.field] = i
		}
	}
	if _, found := best[URL]; !found { // A "Web URL" is then the destination itself.
		delete(best, WebURL)
	}
	for field, i := range best {
		fields[i] = field
	}
	return fields
}
