package programs

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
)

//go:embed oidc_provider.mjs
var oidcProviderScript []byte

// StartOIDCProvider runs the npm package in the folder library, with the client "terse" and the secret "secret".
func StartOIDCProvider(dir, library, port, callback string) (*Process, error) {
	if err := os.WriteFile(filepath.Join(dir, "provider.mjs"), oidcProviderScript, 0o600); err != nil {
		return nil, err
	}
	command := Command(context.Background(), "node", "provider.mjs", library, port, callback)
	command.Dir = dir
	return Start(command, Listening("127.0.0.1:"+port))
}
