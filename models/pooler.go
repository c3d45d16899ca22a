package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

var errPooled = errors.New("the connection goes through a pooler")

// poolerAware stops preparing statements by name once it meets a pooler such as PgBouncer. There each transaction may
// get another session, which lacks this connection's statements and has those of others.
type poolerAware struct {
	driver.Connector
	unnamed driver.Connector
	pooled  atomic.Bool
}

func openPool(config pgx.ConnConfig) *sql.DB {
	if config.DefaultQueryExecMode != pgx.QueryExecModeCacheStatement { // The URL has chosen another.
		return stdlib.OpenDB(config)
	}
	named := stdlib.GetConnector(config, stdlib.OptionAfterConnect(refusePooler))
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return sql.OpenDB(&poolerAware{Connector: named, unnamed: stdlib.GetConnector(config)})
}

func (c *poolerAware) Connect(ctx context.Context) (driver.Conn, error) {
	if !c.pooled.Load() {
		if conn, err := c.Connector.Connect(ctx); !errors.Is(err, errPooled) {
			return conn, err
		}
		c.pooled.Store(true)
	}
	return c.unnamed.Connect(ctx)
}

// refusePooler knows a pooler by the process id in its greeting, which it makes up, having no one session to name.
func refusePooler(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, conn.Config().ConnectTimeout)
	defer cancel()
	var session uint32
	err := conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&session)
	if err == nil && session != conn.PgConn().PID() {
		err = errPooled
	}
	if err != nil {
		_ = conn.Close(ctx) // The driver leaves that to us.
	}
	return err
}
