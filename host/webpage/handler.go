package webpage

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/tickproof/tickproof/indexer"
)

//go:embed static
var static embed.FS

// policy is the dashboard's, with WebAssembly and the one worker that keeps time in a hidden tab.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; " +
	"require-trusted-types-for 'script'; trusted-types metronome"

// maxLink is the most bytes of a link that asks to play again.
const maxLink = 1024

// Options say what a server has besides the page.
type Options struct {
	// Dashboard is the URL of a dashboard that shows this host's matches, such as "../". It may be empty.
	Dashboard string

	// Again, unless nil, gives the page a button to play again. It takes the ROOM.TICKET of a visitor's link,
	// which it must check, and returns their link to the next match. The visitor is shown its error.
	Again func(ctx context.Context, link string) (next string, err error)
}

// Handler serves the page at / and its files beside it. A host has it under play/, with that prefix stripped.
func (m *Module) Handler(options Options) http.Handler {
	site, _ := json.Marshal(map[string]any{"dashboard": options.Dashboard, "again": options.Again != nil}) // these always encode
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", serveStatic)
	mux.Handle("GET /site.json", newFile(site))
	mux.Handle("GET /"+loaderName, newFile(m.loader))
	mux.Handle("GET /page.wasm", m.wasmHandler())
	if options.Again != nil {
		mux.HandleFunc("POST /again", options.serveAgain)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		// A browser asks each time, so that it never mixes the files of two versions.
		header.Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	})
}

// serveStatic lays the page's own files over the dashboard's, whose viewer and theme it uses.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	content, err := static.ReadFile(path.Join("static", name))
	if err != nil {
		content, err = fs.ReadFile(indexer.Assets(), name)
	}
	if err != nil {
		http.Error(w, "There is no such page. Open the whole link that you were given.", http.StatusNotFound)
		return
	}
	newFile(content).ServeHTTP(w, r)
}

// wasmHandler unpacks the module only if a client cannot.
func (m *Module) wasmHandler() http.HandlerFunc {
	packed := newFile(m.packed)
	plain := sync.OnceValues(func() (file, error) {
		unpacker, err := gzip.NewReader(bytes.NewReader(m.packed))
		if err != nil {
			return file{}, err
		}
		wasm, err := io.ReadAll(unpacker)
		return newFile(wasm), err
	})
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/wasm")
		w.Header().Set("Vary", "Accept-Encoding")
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
			packed.ServeHTTP(w, r)
		} else if wasm, err := plain(); err != nil {
			http.Error(w, "The page's module is damaged: "+err.Error(), http.StatusInternalServerError)
		} else {
			wasm.ServeHTTP(w, r)
		}
	}
}

func (o Options) serveAgain(w http.ResponseWriter, r *http.Request) {
	link, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxLink))
	if err != nil {
		http.Error(w, fmt.Sprintf("A link has at most %d bytes.", maxLink), http.StatusBadRequest)
		return
	}
	next, err := o.Again(r.Context(), string(link))
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, next) // the visitor has left
}

// A file is content with its validator.
type file struct {
	content []byte
	tag     string
}

func newFile(content []byte) file {
	return file{content, fmt.Sprintf(`"%.12x"`, sha256.Sum256(content))}
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", f.tag)
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(f.content))
}
