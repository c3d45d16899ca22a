package server

import (
	"os"
	"runtime"
	"runtime/debug"
)

// TuneRuntime sets what the operator has not. Both settings shorten the slowest redirects.
func (s *Server) TuneRuntime() {
	// By default a small heap is collected dozens of times a second under load.
	const growthPercent, workingMegabytes = 400, 44
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(growthPercent)
		debug.SetMemoryLimit(int64(2*s.Config.CacheMegabytes+workingMegabytes) << 20)
	}
	// Go lets a fold keep its thread for 10 ms at a time. With threads to spare, the kernel lets a redirect in at once.
	const leastThreads = 4
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < leastThreads {
		runtime.GOMAXPROCS(leastThreads)
	}
}
