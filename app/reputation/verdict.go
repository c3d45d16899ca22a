package reputation

import (
	"cmp"
	"fmt"
	"time"

	"terse/internal/fault"
	"terse/models"
)

// The names of the sources, which their blocks are stored under.
const (
	SourceWebRisk   = "Google Web Risk"
	SourceURLhaus   = "URLhaus"
	SourceDNSFilter = "Cloudflare's DNS filter"
	SourceFeeds     = "A blocklist feed"
)

// defaultLifetime is how long a listing stands if its source sets no limit.
const defaultLifetime = time.Hour

// Verdict is one source's answer about one destination.
type Verdict struct {
	Listed bool
	// Threat names what a listed destination is suspected of, in words that fit a sentence: "phishing".
	Threat string
	// ExpiresAt is when a listing must be looked up again. It is zero if the source gave no time.
	ExpiresAt time.Time
}

// Outcome is what one rule or source makes of a destination.
type Outcome string

// The outcomes. Skipped is for a source that does not judge this kind of destination.
const (
	Clean      Outcome = "clean"
	Refused    Outcome = "refused"
	Allowed    Outcome = "allowed"
	Skipped    Outcome = "skipped"
	Unanswered Outcome = "unanswered"
)

// Finding is an Outcome with its source and grounds. Threat and ExpiresAt are set for a source's listing.
type Finding struct {
	Source    string
	Outcome   Outcome
	Detail    string
	Threat    string
	ExpiresAt time.Time
	// outage marks a want of an answer that is the service's doing, and so worth another try soon.
	outage bool
}

func is(outcome Outcome) func(Finding) bool {
	return func(finding Finding) bool { return finding.Outcome == outcome }
}

func (g *Gate) finding(source string, verdict Verdict) Finding {
	if !verdict.Listed {
		return Finding{Source: source, Outcome: Clean}
	}
	return Finding{
		Source: source, Outcome: Refused, Detail: warning(source, verdict.Threat), Threat: verdict.Threat,
		ExpiresAt: cmp.Or(verdict.ExpiresAt, g.db.Now().Add(defaultLifetime)),
	}
}

func warning(source, threat string) string {
	return fmt.Sprintf("%s lists this destination as suspected %s.", source, threat)
}

func (f Finding) refusal() *fault.Error {
	refusal := fault.New(fault.UnsafeDestination, "%s It cannot be shortened.", f.Detail)
	refusal.Citations = Advisory(f.Source, f.Threat)
	return refusal
}

// reason is what a block stores. That text lives on in notices and e-mail, so it leaves out
// Google's warning, which may not be shown past its expiry; Warning gives it while it may.
func (f Finding) reason() string {
	if f.Source == SourceWebRisk {
		return "An automatic safety check stopped this link."
	}
	return f.Detail
}

var furtherReading = map[string]string{
	"phishing":          "https://www.antiphishing.org",
	"malware":           "https://developers.google.com/search/docs/advanced/security/malware",
	"unwanted software": "https://www.google.com/about/company/unwanted-software-policy.html",
}

// Advisory is the links that Google's terms put beside its verdicts. Other sources have none.
// For a stored verdict use Warning, which minds the expiry.
func Advisory(source, threat string) []fault.Citation {
	if source != SourceWebRisk {
		return nil
	}
	citations := []fault.Citation{{Text: "Advisory provided by Google", URL: "https://cloud.google.com/web-risk/docs/advisory"}}
	if address, known := furtherReading[threat]; known {
		citations = append(citations, fault.Citation{Text: "More about " + threat, URL: address})
	}
	return citations
}

// Warning is what to say of a block now: its source's warning and Advisory until the verdict
// expires, and otherwise only its reason.
func Warning(block *models.Block, now time.Time) (text string, advisory []fault.Citation) {
	if block.ExpiresAt == nil || !now.Before(*block.ExpiresAt) {
		return block.Reason, nil
	}
	return warning(block.Source, block.Threat), Advisory(block.Source, block.Threat)
}
