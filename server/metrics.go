package server

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"time"

	"terse/app/clicks"
	"terse/app/destination"
	"terse/app/reputation"
	"terse/internal/metrics"
	"terse/internal/panics"
	"terse/jobs"
	"terse/models"
)

// serveMetrics listens on an address of its own, so that the figures need not be public.
func (s *Server) serveMetrics(ctx context.Context, journal *clicks.Journal) (stop func() error, err error) {
	if s.Config.MetricsListen == "" {
		return func() error { return nil }, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Config.MetricsListen)
	if err != nil {
		return nil, fmt.Errorf("TERSE_METRICS_LISTEN: %w", err)
	}
	s.publishMetrics(journal)
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", s.Metrics.Handler())
	web := &http.Server{Handler: routes, ReadTimeout: 10 * time.Second}
	go func() { _ = web.Serve(listener) }() // It ends only when it is closed.
	return web.Close, nil
}

func (s *Server) publishMetrics(journal *clicks.Journal) {
	m := s.Metrics
	for source := range s.Resolver.Lookups() {
		m.Counter("lookups_total", "Names looked up, by where the answer came from.", map[string]string{"source": source},
			func() int64 { return s.Resolver.Lookups()[source] })
	}
	const shed = "Requests refused because the node was overloaded."
	m.Counter("shed_total", shed, map[string]string{"work": "creates"}, s.Shedder.Creates.Shed)
	m.Counter("shed_total", shed, map[string]string{"work": "reports"}, s.Shedder.Reports.Shed)
	m.Counter("clicks_lost_total", "Visits that were redirected but could not be journalled.", nil, journal.Lost)
	m.Gauge("journal_backlog_bytes", "Journalled visits that have not been folded.", func() float64 { return float64(journal.Bytes()) })
	m.Gauge("change_feed_age_seconds", "Time since this node last read the change feed.", func() float64 { return s.Feed.Age().Seconds() })
	m.Gauge("damaged_values", "Stored values that could not be read and were set aside, on any node.", s.damagedValues)
	if s.Redis != nil {
		m.Gauge("redis_up", "1 while Redis is in use.", func() float64 { return map[bool]float64{true: 1}[s.Redis.Up()] })
	}
}

// damagedValues is NaN while the database is away, which must not hold up the other figures.
func (s *Server) damagedValues() float64 {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var count int64
	if s.DB.Read(ctx).Model(&models.DamagedValue{}).Count(&count).Error != nil {
		return math.NaN()
	}
	return float64(count)
}

func (s *Server) measured(list []jobs.Job) []jobs.Job {
	for i, job := range list {
		list[i].Run = func(ctx context.Context) error {
			start := time.Now()
			err := panics.Catch(func() error { return job.Run(ctx) })
			s.Metrics.Job(job.Name, start, err)
			return err
		}
	}
	return list
}

type measuredSource struct {
	reputation.Source
	metrics *metrics.Metrics
}

func (m measuredSource) Check(ctx context.Context, url destination.URL) (reputation.Verdict, error) {
	start := time.Now()
	verdict, err := m.Source.Check(ctx, url)
	m.metrics.Call(m.Name(), start, err)
	return verdict, err
}
