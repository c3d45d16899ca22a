// Package notices tells owners what has happened to their links.
package notices

import "terse/models"

// Send stores notices with the transaction that gives cause for them.
func Send(tx *models.Tx, notices ...models.Notice) error { return tx.Insert(notices) }
