package server

import (
	"os"
	"runtime/debug"
)

// TuneCollector trades memory for speed, unless the operator has. With Go's defaults a small
// heap is collected dozens of times a second under load, which shows in the slowest redirects.
func (s *Server) TuneCollector() {
	const growthPercent, workingMegabytes = 400, 64
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(growthPercent)
		debug.SetMemoryLimit(int64(2*s.Config.CacheMegabytes+workingMegabytes) << 20)
	}
}
