package models

import "time"

// Host is a name that has been verified at some time. Its id is the DomainID of links and slugs.
type Host struct {
	ID   int64
	Name string
}

// Domain is a workspace's claim to a host.
type Domain struct {
	ID          int64
	WorkspaceID int64
	Host        string
	// Token is the value of the TXT record that proves the claim.
	Token string
	// HostID is set while the claim is the verified one.
	HostID   *int64
	Root     DomainDestination `gorm:"embedded;embeddedPrefix:root_"`
	NotFound DomainDestination `gorm:"embedded;embeddedPrefix:not_found_"`
	// AppleAssociation and AssetLinks are the JSON files by which apps open the domain's links, or empty.
	AppleAssociation, AssetLinks string
	// CheckAt is when an unverified claim is next looked up, or a verified one's destinations are next checked.
	CheckAt   time.Time
	CreatedAt time.Time
}

// Verified reports whether the workspace holds the host.
func (d Domain) Verified() bool { return d.HostID != nil }

// DomainDestination is where a domain sends a visit that names no link. Its zero value sends it nowhere.
type DomainDestination struct {
	URL string
	// Site and Key are the URL in the form that blocks are compared with.
	Site, Key string
}

// CertificateFile is a certificate, a private key or an ACME account, under certmagic's path for it.
type CertificateFile struct {
	Path      string `gorm:"primaryKey"`
	Content   []byte
	UpdatedAt time.Time
}
