package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAPagesFaultsAreNoticed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer other.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "style-src 'none'")
		fmt.Fprintf(w, `<!doctype html><style>p { color: red }</style><img src=%q>
			<button onclick="console.error('logged'); throw Error('thrown')">go</button>`, other.URL)
	}))
	defer server.Close()

	page := Open(t)
	page.Go(server.URL)
	page.Click("button")
	for _, fault := range []string{"logged", "thrown", "Content Security Policy", "another host"} {
		require.Eventually(t, func() bool {
			return slices.ContainsFunc(page.unexpected(), func(problem string) bool { return strings.Contains(problem, fault) })
		}, patience, 10*time.Millisecond, fault)
		page.Allow(fault)
	}
}
