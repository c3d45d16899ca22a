// Package metrics gathers a node's figures for Prometheus.
package metrics

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics is one node's registry.
type Metrics struct {
	registry *prometheus.Registry
	factory  promauto.Factory
	requests *prometheus.HistogramVec
	calls    *prometheus.HistogramVec
	jobs     *prometheus.HistogramVec
	// observers has the histogram of each requestKind, since finding one by its labels allocates.
	observers sync.Map
}

type requestKind struct {
	route  string
	status int
}

// New returns a registry with the figures of the process and the Go runtime.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.factory = promauto.With(prometheus.WrapRegistererWithPrefix("terse_", m.registry))
	m.requests = m.histogram("request_duration_seconds", "Requests answered, by route and status.",
		[]float64{.0005, .001, .005, .025, .1, .5, 2.5}, "route", "status")
	m.calls = m.histogram("reputation_call_duration_seconds", "Calls to reputation sources, by outcome.",
		[]float64{.05, .1, .25, 1, 3}, "source", "outcome")
	m.jobs = m.histogram("job_duration_seconds", "Runs of scheduled jobs, by outcome.", []float64{.1, 1, 10, 100}, "name", "outcome")
	return m
}

func (m *Metrics) histogram(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
	return m.factory.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
}

// Handler serves the figures.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Request notes an answered request.
func (m *Metrics) Request(route string, status int, took time.Duration) {
	kind := requestKind{route, status}
	observer, known := m.observers.Load(kind)
	if !known {
		observer, _ = m.observers.LoadOrStore(requestKind{route, status}, m.requests.WithLabelValues(route, strconv.Itoa(status)))
	}
	if observer, ok := observer.(prometheus.Observer); ok {
		observer.Observe(took.Seconds())
	}
}

// Counter publishes a count that something else keeps.
func (m *Metrics) Counter(name, help string, labels map[string]string, read func() int64) {
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return float64(read()) })
}

// Gauge publishes a level that something else keeps.
func (m *Metrics) Gauge(name, help string, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

// Job notes a run of a scheduled job.
func (m *Metrics) Job(name string, start time.Time, err error) {
	m.jobs.WithLabelValues(name, outcome(err)).Observe(time.Since(start).Seconds())
}

// Call notes a call to a reputation source.
func (m *Metrics) Call(source string, start time.Time, err error) {
	m.calls.WithLabelValues(source, outcome(err)).Observe(time.Since(start).Seconds())
}

func outcome(err error) string {
	if err != nil {
		return "failed"
	}
	return "done"
}
