package links

import (
	"net/url"
	"strings"

	"gorm.io/gorm"

	"terse/app/destination"
	"terse/app/domains"
	"terse/app/redirect"
	"terse/internal/fault"
	"terse/models"
)

// NameIn returns the domain and the name in a code or in one of our short URLs or previews, and no name for another site's URL.
func (s *Service) NameIn(typed string) (domainID int64, name string) {
	typed = strings.TrimSpace(typed)
	if name := trimName(typed); !strings.Contains(name, "/") {
		return models.DefaultDomain, name
	}
	short, err := destination.Parse(strings.TrimPrefix(typed, "//"))
	if err != nil {
		return models.DefaultDomain, ""
	}
	path, _, _ := strings.Cut(short.Path, "?")
	path, _ = url.PathUnescape(path) // A bad escape leaves nothing, which names no link.
	if own := s.hosts.Address; short.Host == own.Host && short.Port == own.Port {
		return models.DefaultDomain, trimName(path)
	}
	if site := s.hosts.Find(short.Host); site != nil {
		return site.ID, trimName(path)
	}
	return models.DefaultDomain, ""
}

func trimName(path string) string { return strings.TrimRight(redirect.TrimName(path), "+") }

// parseDomain returns a custom host, or nothing for Terse's own.
func (s *Service) parseDomain(typed string) (string, error) {
	root, err := destination.Parse(typed)
	if own := err == nil && root.Host == s.hosts.Address.Host && root.Path == "/"; own || strings.TrimSpace(typed) == "" {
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
