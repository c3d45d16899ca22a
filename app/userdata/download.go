package userdata

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"terse/app/access"

	"gorm.io/gorm"
)

// owned is the SQL for the ids of the user's own workspaces.
const owned = "(SELECT id FROM workspaces WHERE owner_id = @user)"

// A section is one array of the document. It hands each record to emit.
type section struct {
	name    string
	records func(db *gorm.DB, userID int64, emit func(any) error) error
}

// Download streams everything that is kept about a user as one JSON document. Each record lists its fields, so a secret
// that is added to a table does not come along. It holds no connection while it waits for a slow reader, and so is no snapshot.
func (s *Service) Download(ctx context.Context, actor access.Actor, to io.Writer) error {
	db, out := s.db.Read(ctx), bufio.NewWriter(to)
	var user account
	if err := db.Raw(accountQuery, actor.UserID).Scan(&user).Error; err != nil {
		return err
	}
	head, err := json.Marshal(user)
	if err != nil {
		return err
	}
	// The buffer keeps its first error, and every later write and the flush return it.
	_, _ = fmt.Fprintf(out, "{\n\"account\": %s", head)
	for _, part := range append(slices.Clone(sections), section{"links", s.ownLinks}) {
		_, _ = fmt.Fprintf(out, ",\n%q: [", part.name)
		separator := ""
		err := part.records(db, actor.UserID, func(record any) error {
			encoded, err := json.Marshal(record)
			if err == nil {
				_, err = fmt.Fprintf(out, "%s\n  %s", separator, encoded)
			}
			separator = ","
			return err
		})
		if err != nil {
			return fmt.Errorf("writing the %s: %w", part.name, err)
		}
		_, _ = out.WriteString("]")
	}
	_, _ = out.WriteString("\n}\n")
	return out.Flush()
}

// listed is a section that is small enough for one query. The query names the user as @user.
func listed[Record any](name, query string) section {
	return section{name, func(db *gorm.DB, userID int64, emit func(any) error) error {
		var records []Record
		if err := db.Raw(query, map[string]any{"user": userID}).Scan(&records).Error; err != nil {
			return err
		}
		return emitAll(records, emit)
	}}
}

func emitAll[Record any](records []Record, emit func(any) error) error {
	for _, record := range records {
		if err := emit(record); err != nil {
			return err
		}
	}
	return nil
}
