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
	typed = strings.TrimSpace(typed)
	if domainID, name, short := s.shortLinkIn(typed); short && strings.Contains(trimName(typed), "/") {
		return domainID, name
	}
	if strings.Contains(typed, "//") && strings.Contains(trimName(typed), "/") {
		return models.DefaultDomain, ""
	}
	return models.DefaultDomain, trimName(typed)
}

// shortLinkIn reads an address on one of our hosts, with a scheme or without. The name is empty for a host alone.
func (s *Service) shortLinkIn(typed string) (domainID int64, name string, short bool) {
	typed = strings.TrimPrefix(typed, "//")
	address, err := destination.Parse(typed)
	if err != nil {
		return 0, "", false
	}
	path, _, _ := strings.Cut(address.Path, "?")
	if path, err = url.PathUnescape(path); err != nil {
		return 0, "", false
	}
	if own := s.hosts.Address; address.Host == own.Host && address.Port == own.Port {
		return models.DefaultDomain, trimName(path), true
	}
	if site := s.hosts.Find(address.Host); site != nil {
		return site.ID, trimName(path), true
	}
	return 0, "", false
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
