package domains

import (
	"github.com/caddyserver/certmagic"

	"terse/models"
)

// EraseCertificates deletes a host's certificates and private keys from every issuer, and its OCSP staples.
func EraseCertificates(tx *models.Tx, host string) error {
	name := certmagic.StorageKeys.Safe(host)
	return tx.Where("path LIKE ? OR path LIKE ?", "certificates/%/"+name+"/%", "ocsp/"+name+"-%").Delete(&models.CertificateFile{}).Error
}
