package programs

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
)

// Pebble is Let's Encrypt's ACME server for tests.
type Pebble struct {
	*Process
	Directory string
	// RootsFile vouches for Directory, and Issuer for the certificates that it issues.
	RootsFile string
	Issuer    *x509.CertPool
}

// StartPebble runs a server that looks names up at dnsServer, and sends its TLS-ALPN challenges to tlsPort.
func StartPebble(dir, dnsServer, tlsPort string) (*Pebble, error) {
	port, err := FreePort()
	managementPort, managementErr := FreePort()
	// httptest has a certificate for 127.0.0.1, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, keyErr := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err := errors.Join(err, managementErr, keyErr); err != nil {
		return nil, err
	}
	for name, content := range map[string][]byte{
		"cert.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"key.pem":  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"pebble.json": fmt.Appendf(nil, `{"pebble": {"listenAddress": "127.0.0.1:%s", "managementListenAddress": "127.0.0.1:%s",
			"certificate": "cert.pem", "privateKey": "key.pem", "httpPort": %[3]s, "tlsPort": %[3]s}}`, port, managementPort, tlsPort),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	p := &Pebble{Directory: "https://127.0.0.1:" + port + "/dir", RootsFile: filepath.Join(dir, "cert.pem"), Issuer: x509.NewCertPool()}
	command := Command(context.Background(), "pebble", "-config", "pebble.json", "-dnsserver", dnsServer)
	command.Dir, command.Env = dir, append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	p.Process, err = Start(command, func() error {
		return errors.Join(Listening("127.0.0.1:"+port)(), p.fetchIssuer(lender.Client(), "https://127.0.0.1:"+managementPort+"/roots/0"))
	})
	return p, err
}

func (p *Pebble) fetchIssuer(client *http.Client, url string) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	root, err := io.ReadAll(response.Body)
	if err == nil && !p.Issuer.AppendCertsFromPEM(root) {
		return fmt.Errorf("%s gave no certificate", url)
	}
	return err
}

// Log has a line for each request that the server has had.
func (p *Pebble) Log() string {
	log, _ := os.ReadFile(filepath.Join(p.command.Dir, "pebble.log")) // Start has made it.
	return string(log)
}
