package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
)

func TestHealthAndMetrics(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start()
		playtest.Open(t, s.ledger)
		s.sync()
		events, _, err := s.ledger.Events(t.Context(), "", 0)
		require.NoError(t, err)
		health := decoded[model.Health](t, s.get("/healthz"))
		assert.Equal(t, model.Health{OK: true, Ledger: "embedded", Chain: s.ledger.Chain(), Events: int64(len(events))}, health)

		s.listen("")
		for i := range 5 {
			s.get(fmt.Sprintf("%s/matches/0xabc%d", prefix, i))
			s.get(fmt.Sprintf("/0xabc%d", i))
			s.do(fmt.Sprint("0xabc", i), "/api/0xabc", "")
		}
		metrics := s.get("/metrics").body
		for _, line := range []string{
			"tickproof_indexer_up 1", "tickproof_indexer_lag_seconds 0", fmt.Sprint("tickproof_indexer_events ", len(events)),
			"tickproof_http_listeners 1", `tickproof_http_requests_total{code="404",route="GET /api/v1/matches/{instance}"} 5`,
			`tickproof_http_request_duration_seconds_count{route="/api/"} 5`,
		} {
			assert.Contains(t, strings.Split(metrics, "\n"), line)
		}
		assert.NotContains(t, metrics, "0xabc")
	})
}

func unwell(c *Config) {
	c.Health = func(context.Context) model.Health {
		return model.Health{Error: "no answer", Ledger: "starknet", LagSeconds: 90.5, Unreadable: 2, Reorgs: 3}
	}
}

func TestAnIndexThatIsBehindSaysSo(t *testing.T) {
	s := onSQLite(t)
	s.start(unwell)
	health := s.get("/healthz")
	assert.Equal(t, http.StatusServiceUnavailable, health.status)
	assert.Contains(t, health.body, `"lagSeconds":90.5`)
	assert.Contains(t, health.body, `"chainId":"0x`)
	metrics := strings.Split(s.get("/metrics").body, "\n")
	for _, line := range []string{"up 0", "lag_seconds 90.5", "unreadable_events 2", "reorgs_total 3"} {
		assert.Contains(t, metrics, "tickproof_indexer_"+line)
	}
}
