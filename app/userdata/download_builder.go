package userdata

import (
	"gorm.io/gorm"

	"terse/models"
)

type tagColor struct {
	WorkspaceID int64  `json:"workspace_id"`
	Folded      string `json:"tag"`
	Color       string `json:"color"`
}

type utmTemplate struct {
	WorkspaceID int64             `json:"workspace_id"`
	Name        string            `json:"name"`
	Parameters  map[string]string `json:"parameters" gorm:"serializer:json"`
}

type qrStyle struct {
	WorkspaceID int64  `json:"workspace_id"`
	Color       string `json:"color"`
	Background  string `json:"background"`
	Logo        []byte `json:"logo_png,omitempty"`
}

type previewImage struct {
	WorkspaceID int64  `json:"workspace_id"`
	Token       string `json:"token"`
	Content     []byte `json:"jpeg"`
}

// ownImages holds one image at a time.
func ownImages(db *gorm.DB, userID int64, emit func(any) error) error {
	for after := ""; ; {
		var image previewImage
		found := db.Model(&models.PreviewImage{}).Where("workspace_id IN (SELECT id FROM workspaces WHERE owner_id = ?)", userID).
			Where("token > ?", after).Order("token").Limit(1).Find(&image)
		if found.RowsAffected == 0 {
			return found.Error
		}
		if err := emit(image); err != nil {
			return err
		}
		after = image.Token
	}
}
