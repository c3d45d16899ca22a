package cli

import (
	"context"
	"fmt"

	"terse/server"
)

type migrateCommand struct{}

// Run only reports, since opening the database migrates it.
func (migrateCommand) Run(ctx context.Context, node *server.Server) error {
	version, err := node.DB.SchemaVersion(ctx)
	if err == nil {
		_, err = fmt.Printf("The schema is up to date, at version %d.\n", version)
	}
	return err
}

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, node *server.Server) error {
	fmt.Println("ok    the settings are valid, and the database is open and migrated")
	var first error
	failed := 0
	for _, check := range node.Checks() {
		err := check.Run(ctx)
		if err == nil {
			fmt.Println("ok   ", check.Name)
			continue
		}
		err = fmt.Errorf("%s: %w", check.Name, err)
		fmt.Println("FAIL ", err)
		if failed++; first == nil {
			first = err
		}
	}
	if first != nil {
		return fmt.Errorf("failed checks: %d, starting with %w", failed, first)
	}
	return nil
}
