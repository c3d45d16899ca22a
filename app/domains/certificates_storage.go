package domains

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/caddyserver/certmagic"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/models"
)

// CertificateStorage keeps certmagic's files and locks in the database, where every node shares them.
type CertificateStorage struct {
	db *models.DB
	// held has a function that releases each lock that this node holds.
	held sync.Map
}

// NewCertificateStorage returns the storage.
func NewCertificateStorage(db *models.DB) *CertificateStorage {
	return &CertificateStorage{db: db}
}

// Store writes a file, even during a shutdown: the authority limits how often it issues a certificate.
func (s *CertificateStorage) Store(ctx context.Context, key string, value []byte) error {
	return s.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&models.CertificateFile{Path: key, Content: value}).Error
	})
}

// Load reads a file.
func (s *CertificateStorage) Load(ctx context.Context, key string) ([]byte, error) {
	var file models.CertificateFile
	err := s.db.Read(ctx).Where("path = ?", key).Take(&file).Error
	if models.Missing(err) {
		return nil, fs.ErrNotExist
	}
	return file.Content, err
}

// Delete removes a file, or a folder with all that is in it.
func (s *CertificateStorage) Delete(ctx context.Context, key string) error {
	return s.db.Write(ctx, func(tx *models.Tx) error { return under(tx.DB, key).Delete(&models.CertificateFile{}).Error })
}

// Exists reports whether there is such a file or folder.
func (s *CertificateStorage) Exists(ctx context.Context, key string) bool {
	_, err := s.Stat(ctx, key)
	return err == nil
}

// Stat describes a file or a folder.
func (s *CertificateStorage) Stat(ctx context.Context, key string) (certmagic.KeyInfo, error) {
	var file models.CertificateFile
	err := under(s.db.Read(ctx), key).Take(&file).Error
	if models.Missing(err) {
		return certmagic.KeyInfo{}, fs.ErrNotExist
	}
	return certmagic.KeyInfo{Key: key, Modified: file.UpdatedAt, Size: int64(len(file.Content)), IsTerminal: file.Path == key}, err
}

// List names the files and folders in a folder.
func (s *CertificateStorage) List(ctx context.Context, folder string, recursive bool) (keys []string, err error) {
	var paths []string
	if err := under(s.db.Read(ctx), folder).Pluck("path", &paths).Error; err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fs.ErrNotExist
	}
	for _, key := range paths {
		for ; strings.HasPrefix(key, folder+"/"); key = path.Dir(key) {
			if recursive || path.Dir(key) == folder {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

func under(db *gorm.DB, key string) *gorm.DB {
	return db.Model(&models.CertificateFile{}).Where("path = ? OR substr(path, 1, ?) = ?", key, utf8.RuneCountInString(key)+1, key+"/")
}
