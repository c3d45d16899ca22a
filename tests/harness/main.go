// Package harness runs Terse for whole-program tests: in the test's process, on a clock that the test
// moves, or as the real binary. Each test gets its own data, on SQLite or, with
// TERSE_TEST_DATABASE=postgres, on a PostgreSQL that the harness starts and stops. With pgbouncer, it is behind that pooler.
package harness

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9/logging"
)

const (
	databaseSetting   = "TERSE_TEST_DATABASE"
	testsPerProcessor = 4
)

// outsideSetting matches the variables through which a developer's own installation could leak in.
var outsideSetting = regexp.MustCompile(`^(TERSE_.*|PG[A-Z]+|DATABASE_URL|REDIS_URL|PORT|DYNO)$`)

// Main is the body of TestMain. It returns the exit code.
func Main(m *testing.M) int {
	if database := os.Getenv(databaseSetting); database != "" && database != "sqlite" && !OnPostgres() {
		fmt.Fprintf(os.Stderr, "%s must be sqlite, postgres or pgbouncer, not %q\n", databaseSetting, database)
		return 2
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); outsideSetting.MatchString(name) && name != databaseSetting {
			_ = os.Unsetenv(name)
		}
	}
	logging.Disable()
	// Most of a test is waiting for a background loop, so the default of one test for each processor would leave them idle.
	// A -parallel on the command line is parsed later, and wins.
	_ = flag.Set("test.parallel", strconv.Itoa(testsPerProcessor*runtime.GOMAXPROCS(0)))
	// The heap is small, so the default would spend a tenth of the run collecting it.
	debug.SetGCPercent(400)
	defer removeBinary()
	defer stopPostgres()
	return m.Run()
}
