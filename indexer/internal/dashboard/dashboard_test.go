package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/dashboard"
)

func ask(t *testing.T, method, path, tag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequestWithContext(t.Context(), method, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", tag)
	dashboard.Handler().ServeHTTP(response, request)
	return response
}

func TestFilesAreServedUnderAStrictPolicy(t *testing.T) {
	for path, kind := range map[string]string{"/": "text/html", "/main.js": "javascript", "/css/theme.css": "text/css", "/icon.svg": "image/svg"} {
		response := ask(t, http.MethodGet, path, "")
		require.Equal(t, http.StatusOK, response.Code, path)
		require.Contains(t, response.Header().Get("Content-Type"), kind)
		policy := response.Header().Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'")
		require.NotRegexp(t, `unsafe|\*|:`, policy)
		require.Equal(t, http.StatusNotModified, ask(t, http.MethodGet, path, response.Header().Get("ETag")).Code)
	}
}

func TestOnlyFilesAreServed(t *testing.T) {
	for _, path := range []string{"/css", "/css/", "/absent.js", "/../dashboard.go", "/static/main.js"} {
		require.Equal(t, http.StatusNotFound, ask(t, http.MethodGet, path, "").Code, path)
	}
	require.Equal(t, http.StatusMethodNotAllowed, ask(t, http.MethodPost, "/", "").Code)
}
