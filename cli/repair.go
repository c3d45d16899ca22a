package cli

import (
	"context"
	"errors"
	"fmt"

	"terse/server"
)

type repairCommand struct {
	Forget bool `help:"Also delete the damaged values that were set aside, which doctor reports until then."`
}

func (c *repairCommand) Run(ctx context.Context, node *server.Server) error {
	figures, figuresErr := node.Repairer.RepairAll(ctx)
	controls, controlsErr := node.Links.RepairControls(ctx)
	err := errors.Join(figuresErr, controlsErr, node.Links.RelabelAll(ctx))
	result := fmt.Sprintf("Search is up to date. Damaged values repaired: %d.", figures+controls)
	if err == nil && c.Forget {
		var forgotten int64
		forgotten, err = node.Repairer.Forget(ctx)
		result += fmt.Sprintf(" Forgotten: %d.", forgotten)
	}
	return printResult(result, err)
}
