// Terse is a multi-tenant URL shortener in one binary.
package main

import (
	"os"

	"terse/cli"
)

// version is set when a release is built.
var version string

func main() { os.Exit(cli.Main(version, os.Args[1:])) }
