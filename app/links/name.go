package links

import (
	"net/url"
	"strings"

	"gorm.io/gorm"

	"terse/app/domains"
	"terse/app/fault"
	"terse/app/redirect"
	"terse/models"
)

// HostOf is the SQL for the custom host of the link l, which is empty on Terse's own.
const HostOf = `coalesce((SELECT name FROM hosts WHERE id = l.domain_id), '')`

// NameIn returns the domain and the name in a code or in one of our short URLs, and no name for another site's URL.
func (s *Service) NameIn(typed string) (domainID int64, name string) {
	typed = strings.TrimSpace(typed)
	if name := redirect.TrimName(typed); !strings.Contains(name, "/") {
		return models.DefaultDomain, name
	}
	if !strings.Contains(typed, "://") {
		typed = "//" + typed
	}
	short, err := url.Parse(typed)
	if err != nil {
		return models.DefaultDomain, ""
	}
	if _, ownHost, _ := strings.Cut(s.BaseURL, "://"); strings.EqualFold(short.Host, ownHost) {
		return models.DefaultDomain, redirect.TrimName(short.Path)
	}
	if site := s.siteOf(short.Hostname()); site != nil {
		return site.ID, redirect.TrimName(short.Path)
	}
	return models.DefaultDomain, ""
}

func (s *Service) siteOf(typed string) *domains.Site {
	host, _ := domains.ParseHost(typed) // A bad host is empty, which names no site.
	return s.Hosts.Find(host)
}

// parseDomain returns a custom host, or nothing for Terse's own.
func (s *Service) parseDomain(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" || s.Hosts.Own(typed) {
		return "", nil
	}
	host, err := domains.ParseHost(typed)
	return host, fault.Blame(FieldDomain, err)
}

// heldDomain is the id of a host from parseDomain, if the workspace may make links on it.
func heldDomain(db *gorm.DB, workspaceID int64, host string) (int64, error) {
	if host == "" {
		return models.DefaultDomain, nil
	}
	id, err := domains.Held(db, workspaceID, host)
	return id, fault.Blame(FieldDomain, err)
}

// keepDomain refuses to move a link, whose short URL may be in print.
func (s *Service) keepDomain(link *Link, typed *string) error {
	if typed == nil {
		return nil
	}
	host, err := s.parseDomain(*typed)
	if err == nil && host != link.Host {
		return fault.New(fault.Invalid, "A link cannot move to another domain. Make a new link there.").On(FieldDomain)
	}
	return err
}
