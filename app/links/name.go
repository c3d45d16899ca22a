package links

import (
	"context"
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
	domainID, path := s.PathIn(typed)
	return domainID, trimName(path.Path)
}

// PathIn is NameIn for the whole path, as a browser would send it.
func (s *Service) PathIn(typed string) (domainID int64, path url.URL) {
	typed = strings.TrimSpace(typed)
	if strings.Contains(trimName(typed), "/") {
		if domainID, path, short := s.shortLinkIn(typed); short || strings.Contains(typed, "//") {
			return domainID, path
		}
	}
	return models.DefaultDomain, url.URL{Path: "/" + strings.TrimPrefix(typed, "/")}
}

// ShortLink is a name on a host, which is empty for Terse's own.
type ShortLink struct{ Host, Name string }

// ShortLinkIn reads an address on one of our hosts. It need not be a link's.
func (s *Service) ShortLinkIn(typed string) (link ShortLink, short bool) {
	domainID, path, short := s.shortLinkIn(strings.TrimSpace(typed))
	if link.Name = trimName(path.Path); domainID != models.DefaultDomain {
		address, _ := destination.Parse(strings.TrimPrefix(strings.TrimSpace(typed), "//"))
		link.Host = address.Host
	}
	return link, short
}

// shortLinkIn reads an address on one of our hosts, with a scheme or without.
func (s *Service) shortLinkIn(typed string) (domainID int64, path url.URL, short bool) {
	address, err := destination.Parse(strings.TrimPrefix(typed, "//"))
	if err != nil {
		return 0, url.URL{}, false
	}
	path.RawPath, _, _ = strings.Cut(address.Path, "?")
	if path.Path, err = url.PathUnescape(path.RawPath); err != nil {
		return 0, url.URL{}, false
	}
	if own := s.hosts.Address; address.Host == own.Host && address.Port == own.Port {
		return models.DefaultDomain, path, true
	}
	if site := s.hosts.Find(address.Host); site != nil {
		return site.ID, path, true
	}
	return 0, url.URL{}, false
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

// domainNamed is the id of a domain as someone names it, whoever holds it now. It fails as models.Missing for an unknown host.
func (s *Service) domainNamed(ctx context.Context, domain string) (int64, error) {
	host, err := s.parseDomain(domain)
	if err != nil || host == "" {
		return models.DefaultDomain, err
	}
	var on models.Host
	err = s.db.Read(ctx).Where("name = ?", host).Take(&on).Error
	return on.ID, err
}
