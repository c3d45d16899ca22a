package cli

import (
	"fmt"
	"runtime/debug"
)

type versionCommand struct{ version string }

func (c versionCommand) Run() error {
	if build, ok := debug.ReadBuildInfo(); ok && c.version == "" {
		c.version = build.Main.Version
	}
	_, err := fmt.Println("terse", c.version)
	return err
}
