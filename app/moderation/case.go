package moderation

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/models"
)

const reportsShown = 100

// AbuseReport is one visitor's report.
type AbuseReport struct {
	Category    string        `json:"category"`
	Words       string        `json:"words"`
	Destination string        `json:"long_url" doc:"Where the link led when it was reported."`
	OtherURLs   []string      `json:"other_urls" gorm:"column:other_urls;serializer:json" doc:"Where its rules, split and fallback led."`
	Preview     SocialPreview `json:"preview,omitzero" gorm:"embedded;embeddedPrefix:preview_" doc:"What it showed on chat and social sites."`
	Outcome     string        `json:"outcome" enum:"open,dismissed,upheld"`
	LinkDeleted bool          `json:"link_deleted" doc:"It was sent about an earlier link of this owner, with the same name or destination."`
	CreatedAt   time.Time     `json:"created_at"`
}

// SocialPreview is the card that a link's owner made for it.
type SocialPreview struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Image       string `json:"image,omitempty" doc:"A token. The console shows the image at /admin/images/{token}.jpg."`
}

// LinkCase is all that an admin needs to judge a link.
type LinkCase struct {
	LinkSummary
	Author     string        `json:"author" doc:"Who made the link. Empty if that is not known, or it was made without an account."`
	Preview    SocialPreview `json:"preview,omitzero" doc:"What it shows on chat and social sites."`
	Digest     string        `json:"digest" doc:"Stands for long_url and other_urls, as a decision's seen."`
	Blocks     []BlockEntry  `json:"blocks"`
	Reports    []AbuseReport `json:"reports" doc:"The latest 100."`
	Appeal     *Appeal       `json:"appeal,omitempty" doc:"The latest."`
	Host       string        `json:"host" doc:"Empty if the host cannot be blocked."`
	HostLinks  int64         `json:"host_links" doc:"How many links a block on the host would stop."`
	OtherHosts []HostReach   `json:"other_hosts" doc:"The hosts of other_urls, and the domains that they all belong to, which block_host takes too."`
	OwnerLinks int64         `json:"owner_links" doc:"How many links suspending the owner would stop."`
}

// HostReach is a host, and how many links a block on it would stop.
type HostReach struct {
	Host  string `json:"host"`
	Links int64  `json:"links"`
}

// Case gathers a link's reports, blocks and appeal.
func (s *Service) Case(ctx context.Context, actor access.Actor, linkID int64) (found LinkCase, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return found, err
	}
	if found.LinkSummary, err = s.summary(ctx, linkID); err != nil {
		return found, err
	}
	if found.Author, err = s.authorOf(ctx, found.LinkSummary); err != nil {
		return found, err
	}
	var link models.Link
	if err := linkquery.ByID(s.db.Read(ctx), linkID).Select("control").Find(&link).Error; err != nil {
		return found, err
	}
	found.Preview = SocialPreview(link.Controls().Preview)
	status, err := s.blockStatus(s.db.Read(ctx), linkID)
	if err != nil {
		return found, err
	}
	found.Blocks, found.Appeal, found.Reports = status.Blocks, status.Appeal, []AbuseReport{}
	reports := reportsOf(s.db.Read(ctx), linkID).Select("*, link_id IS NULL AS link_deleted")
	if err := reports.Order("id DESC").Limit(reportsShown).Find(&found.Reports).Error; err != nil {
		return found, err
	}
	own, _ := onHost(found.LongURL) // One that cannot be blocked has no pattern.
	destinations := append([]string{found.LongURL}, found.OtherURLs...)
	found.Digest, found.OtherHosts = digestOf(destinations), []HostReach{}
	for _, host := range blockableHosts(destinations) {
		reach := HostReach{Host: host.Pattern}
		if err := blocks.Covered(s.db.Read(ctx), &host).Count(&reach.Links).Error; err != nil {
			return found, err
		}
		if reach.Host == own.Pattern {
			found.Host, found.HostLinks = reach.Host, reach.Links
		} else {
			found.OtherHosts = append(found.OtherHosts, reach)
		}
	}
	owner := blocks.OnOwner(&models.User{ID: found.OwnerID})
	err = blocks.Covered(s.db.Read(ctx), &owner).Count(&found.OwnerLinks).Error
	return found, err
}

func digestOf(destinations []string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(destinations, "\n"))))
}

// authorOf names an author whose account is deleted by their number.
func (s *Service) authorOf(ctx context.Context, link LinkSummary) (string, error) {
	if link.Anonymous || link.AuthorID == 0 {
		return "", nil
	}
	author := models.User{ID: link.AuthorID}
	err := s.db.Read(ctx).Find(&author).Error
	return accounts.Label(&author), err
}
