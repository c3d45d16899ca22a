// Package notices tells owners what has happened to their links, in the dashboard and through the operator's SMTP server.
package notices

import (
	"slices"

	"terse/models"
)

// Send stores notices with the transaction that gives cause for them. The anonymous pool has nobody to read one.
func Send(tx *models.Tx, notices ...models.Notice) error {
	return tx.Insert(slices.DeleteFunc(notices, func(notice models.Notice) bool { return notice.UserID == models.PoolOwnerID }))
}
