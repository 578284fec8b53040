package webpage_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/world"
)

// older is the starter as it was before its source was edited. Its fingerprint is the same.
func older() world.Definition {
	own := &starter.Game
	return &world.Game[starter.State, starter.Setup, components.Command]{
		Name: own.Name, Wins: own.Wins, Setups: own.Setups, Tick: own.Tick,
		Start: func(s *starter.State, setup *starter.Setup) {
			own.Start(s, setup)
			s.Board.Heights[1][1] = 1
		},
	}
}

func TestSourceWithOtherRulesIsRefused(t *testing.T) {
	_, err := webpage.Build(t.Context(), older())
	require.ErrorContains(t, err, "the rules of starter in the source in ")
	require.ErrorContains(t, err, "build this program again")
}

func TestBuildingNeedsGoAndSource(t *testing.T) {
	type state struct{ Round world.Round }
	_, err := webpage.Build(t.Context(), &world.Game[state, struct{}, struct{}]{})
	require.ErrorIs(t, err, webpage.ErrNoSource)
	require.ErrorContains(t, err, "run this in the game's module")

	t.Setenv("PATH", "")
	_, err = webpage.Build(t.Context(), &starter.Game)
	require.ErrorIs(t, err, webpage.ErrNoSource)
	require.ErrorContains(t, err, "install Go")
}

func ask(t *testing.T, handler http.Handler, method, path, body string, header ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	handler.ServeHTTP(response, request)
	return response
}

func archive(t testing.TB, manifest string) []byte {
	var file bytes.Buffer
	writer := zip.NewWriter(&file)
	part, err := writer.Create("manifest.json")
	require.NoError(t, err)
	_, err = io.WriteString(part, manifest)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return file.Bytes()
}

func TestASavedModuleServesTheSameFiles(t *testing.T) {
	built, path := tinyOffering(t).module, filepath.Join(t.TempDir(), "page")
	require.NoError(t, built.Save(path))
	t.Setenv("PATH", "")
	loaded, err := webpage.Load(path, &starter.Game)
	require.NoError(t, err)
	for _, file := range []string{"/page.wasm", "/wasm_exec.js"} {
		get := func(m *webpage.Module) []byte {
			return ask(t, m.Handler(webpage.Options{}), http.MethodGet, file, "", "Accept-Encoding", "gzip").Body.Bytes()
		}
		require.True(t, bytes.Equal(get(built), get(loaded)), file)
	}

	_, err = webpage.Load(path, older())
	require.ErrorContains(t, err, "the rules of starter in "+path+" differ")
	_, err = webpage.Load(path, &duel.Game)
	require.ErrorContains(t, err, `has no game "duel"`)
	_, err = webpage.Load(path + ".absent")
	require.ErrorIs(t, err, os.ErrNotExist)
	for problem, content := range map[string][]byte{
		"is not a play page": []byte("\x00asm"),
		"it has format 2":    archive(t, `{"format": 2}`),
		"page.wasm.gz":       archive(t, `{"format": 1}`),
	} {
		require.NoError(t, os.WriteFile(path, content, 0o600))
		_, err = webpage.Load(path, &starter.Game)
		require.ErrorContains(t, err, problem)
		require.ErrorContains(t, err, "`page FILE`")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(archive(f, `{"format": 1, "games": [{"name": "starter", "digest": "00"}]}`))
	f.Add([]byte("PK\x05\x06"))
	path := filepath.Join(f.TempDir(), "page")
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(path, content, 0o600))
		_, err := webpage.Load(path, &starter.Game)
		require.ErrorContains(t, err, path)
	})
}

func TestFilesAreServedWithValidatorsUnderAStrictPolicy(t *testing.T) {
	handler := tinyOffering(t).module.Handler(webpage.Options{})
	for path, kind := range map[string]string{
		"/": "text/html", "/play/main.js": "javascript", "/viewer/stage.js": "javascript", "/css/theme.css": "text/css",
		"/wasm_exec.js": "javascript", "/page.wasm": "application/wasm", "/site.json": "application/json",
	} {
		response := ask(t, handler, http.MethodGet, path, "")
		require.Equal(t, http.StatusOK, response.Code, path)
		require.Contains(t, response.Header().Get("Content-Type"), kind)
		policy := response.Header().Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'")
		require.NotRegexp(t, `'unsafe|\*|:`, policy)
		require.Equal(t, http.StatusNotModified, ask(t, handler, http.MethodGet, path, "", "If-None-Match", response.Header().Get("ETag")).Code)
	}
	for _, path := range []string{"/play", "/css/", "/absent.js", "/%2e%2e/handler.go", "/static/index.html"} {
		require.Equal(t, http.StatusNotFound, ask(t, handler, http.MethodGet, path, "").Code, path)
	}
	require.Equal(t, http.StatusMethodNotAllowed, ask(t, handler, http.MethodPost, "/again", "room.ticket").Code)

	plain := ask(t, handler, http.MethodGet, "/page.wasm", "")
	packed := ask(t, handler, http.MethodGet, "/page.wasm", "", "Accept-Encoding", "gzip, deflate")
	require.Equal(t, "gzip", packed.Header().Get("Content-Encoding"))
	require.NotEqual(t, plain.Header().Get("ETag"), packed.Header().Get("ETag"))
	t.Logf("the module has %d bytes, and %d packed", plain.Body.Len(), packed.Body.Len())
	unpacker, err := gzip.NewReader(packed.Body)
	require.NoError(t, err)
	wasm, err := io.ReadAll(unpacker)
	require.NoError(t, err)
	require.True(t, bytes.HasPrefix(wasm, []byte("\x00asm")) && bytes.Equal(wasm, plain.Body.Bytes()))
}

func TestAnOverlongLinkIsNotPassedOn(t *testing.T) {
	echo := func(_ context.Context, link string) (string, error) { return link, nil }
	handler := tinyOffering(t).module.Handler(webpage.Options{Again: echo})
	require.Equal(t, "room.ticket", ask(t, handler, http.MethodPost, "/again", "room.ticket").Body.String())
	require.Equal(t, http.StatusBadRequest, ask(t, handler, http.MethodPost, "/again", strings.Repeat("a", 1025)).Code)
}
