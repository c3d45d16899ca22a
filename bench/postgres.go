package main

import (
	"terse/tests/programs"
)

// onPostgres copies a sample to a server of its own, which has PostgreSQL's default settings and so syncs every commit. All the nodes
// that serve the copy share it, so each finds what the last one wrote.
func (b *bench) onPostgres(s sample) (copied sample, remove func(), err error) {
	postgres, err := programs.StartPostgres("")
	if err != nil {
		return copied, nil, err
	}
	copied = sample{databaseURL: postgres.URL("postgres"), key: s.key, links: s.links}
	if _, err = b.output([]string{"TERSE_DATA_DIR=" + s.dir}, b.binary, "copy", "--to", copied.databaseURL); err == nil {
		// Otherwise autovacuum would do this in the middle of a run.
		err = postgres.Run("vacuumdb", "--analyze", "--dbname", copied.databaseURL)
	}
	if err != nil {
		postgres.Remove()
		return copied, nil, err
	}
	return copied, postgres.Remove, nil
}
