package models

import "time"

// UTMTemplate is a saved set of campaign parameters.
type UTMTemplate struct {
	ID          int64
	WorkspaceID int64
	// Folded is Name without its case.
	Name, Folded string
	Parameters   map[string]string `gorm:"serializer:json"`
}

// PreviewImage is a JPEG that Terse encoded. It never changes, and any of its workspace's links may show it.
type PreviewImage struct {
	Token       string `gorm:"primaryKey"`
	WorkspaceID int64
	// UsedAt is when it was uploaded, or last given to a link.
	UsedAt  time.Time
	Content []byte
}

// QRStyle is how a workspace's QR codes look unless someone asks otherwise.
type QRStyle struct {
	WorkspaceID       int64 `gorm:"primaryKey;autoIncrement:false"`
	Color, Background string
	// Logo is a PNG that Terse encoded, or empty.
	Logo []byte
}
