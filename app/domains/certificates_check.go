package domains

import (
	"context"
	"crypto/tls"
	"fmt"
	"path"
	"strings"

	"terse/models"
)

// Check finds a stored certificate that no handshake could use. An expired one passes, since the next handshake renews it.
func (s *CertificateStorage) Check(ctx context.Context) error {
	var stored []models.CertificateFile
	if err := s.db.Read(ctx).Where("path LIKE 'certificates/%.crt'").Find(&stored).Error; err != nil {
		return err
	}
	for _, certificate := range stored {
		stem := strings.TrimSuffix(certificate.Path, ".crt")
		key, err := s.Load(ctx, stem+".key")
		if err == nil {
			_, err = tls.X509KeyPair(certificate.Content, key)
		}
		if err != nil {
			return fmt.Errorf("not so for %s: %w", path.Base(stem), err)
		}
	}
	return nil
}
