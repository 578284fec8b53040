package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tickproof/tickproof/indexer/model"
)

// A measuredMux counts requests by their pattern, of which there are few, and never by their path.
type measuredMux struct {
	*http.ServeMux
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMeasuredMux() measuredMux {
	return measuredMux{
		http.NewServeMux(),
		prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "tickproof_http_requests_total", Help: "Requests that were answered.",
		}, []string{"route", "code"}),
		prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tickproof_http_request_duration_seconds", Help: "The time to answer a request.",
		}, []string{"route"}),
	}
}

func (m measuredMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	route := prometheus.Labels{"route": pattern}
	m.Handle(pattern, promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(route),
		promhttp.InstrumentHandlerDuration(m.durations.MustCurryWith(route), http.HandlerFunc(handler))))
}

type healthResponse struct {
	Status int
	Body   model.Health
}

func (s *Server) addMonitoring() {
	huma.Register(s.api, huma.Operation{
		Method: http.MethodGet, Path: "/healthz", OperationID: "getHealth", Summary: "Say whether the index follows its ledger, and how far behind",
		Responses: map[string]*huma.Response{
			"503": {Description: "It has not reached the ledger lately", Content: content("application/json", schemaOf[model.Health](s.api))},
		},
	}, func(ctx context.Context, _ *struct{}) (*healthResponse, error) {
		health := s.health(ctx)
		if !health.OK {
			return &healthResponse{http.StatusServiceUnavailable, health}, nil
		}
		return &healthResponse{http.StatusOK, health}, nil
	})

	registry := prometheus.NewRegistry()
	registry.MustRegister(s.mux.requests, s.mux.durations, gauges{s},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.mux.HandleFunc("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}).ServeHTTP)
	s.api.OpenAPI().AddOperation(&huma.Operation{
		Method: http.MethodGet, Path: "/metrics", OperationID: "getMetrics", Summary: "Get the metrics, for Prometheus",
		Responses: map[string]*huma.Response{"200": {Description: "OK", Content: content("text/plain", &huma.Schema{Type: huma.TypeString})}},
	})
}

func (s *Server) health(ctx context.Context) model.Health {
	ctx, cancel := context.WithTimeout(ctx, s.config.Limits.Query)
	defer cancel()
	return s.config.Health(ctx)
}

// gauges reads the health once for each scrape.
type gauges struct{ *Server }

// Describe describes nothing, so that registering does not query the index.
func (gauges) Describe(chan<- *prometheus.Desc) {}

const queueUp = "1 if the proving queue can be read."

func (g gauges) Collect(metrics chan<- prometheus.Metric) {
	send := func(name, help string, kind prometheus.ValueType, value float64) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("tickproof_"+name, help, nil, nil), kind, value)
	}
	health, up := g.health(context.Background()), 0.0
	if health.OK {
		up = 1
	}
	send("indexer_up", "1 if the ledger was reached lately.", prometheus.GaugeValue, up)
	send("indexer_lag_seconds", "How far the index is behind the ledger.", prometheus.GaugeValue, health.LagSeconds)
	send("indexer_events", "Events in the index. A reorg lowers it.", prometheus.GaugeValue, float64(health.Events))
	send("indexer_unreadable_events", "Events that were kept but not decoded.", prometheus.GaugeValue, float64(health.Unreadable))
	send("indexer_reorgs_total", "Reorgs that were undone.", prometheus.CounterValue, float64(health.Reorgs))
	send("http_listeners", "Open event streams.", prometheus.GaugeValue, float64(len(g.listeners)))
	send("http_uploads", "Uploads in progress.", prometheus.GaugeValue, float64(len(g.uploads)))
	switch queue := health.Queue; {
	case queue == nil:
	case queue.Unreadable: // and no figure, as a zero would read as an empty queue
		send("queue_up", queueUp, prometheus.GaugeValue, 0)
	default:
		send("queue_up", queueUp, prometheus.GaugeValue, 1)
		send("queue_depth", "Jobs that wait or run.", prometheus.GaugeValue, float64(queue.Waiting+queue.Running))
		send("queue_running_jobs", "Jobs that run.", prometheus.GaugeValue, float64(queue.Running))
		send("queue_failed_jobs", "Jobs that have failed for good.", prometheus.GaugeValue, float64(queue.Failed))
		send("queue_oldest_job_seconds", "The age of the oldest job that waits or runs.", prometheus.GaugeValue, queue.OldestSeconds)
		send("queue_ticks_per_second", "Ticks proved a second lately, by all workers.", prometheus.GaugeValue, queue.TicksPerSecond)
	}
}
