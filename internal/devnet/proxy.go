package devnet

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
)

// A Request is a JSON-RPC request. Its parameters are decoded JSON, with numbers as [json.Number].
type Request struct {
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// Param returns a named parameter, or nil.
func (r *Request) Param(name string) any {
	named, _ := r.Params.(map[string]any)
	return named[name]
}

// A Reply is a JSON-RPC result or error, or an HTTP status in their place.
type Reply struct {
	Result any         `json:"result,omitempty"`
	Error  *Error      `json:"error,omitempty"`
	Status int         `json:"-"`
	Header http.Header `json:"-"`
}

// An Error is a JSON-RPC error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

// A Hook stands between a client and the node. It may change the request, pass it on by calling
// next, and change the reply. If it returns nil, the connection is cut. Hooks run concurrently.
type Hook func(r *Request, next func() *Reply) *Reply

// Proxy returns the URL of a proxy to the node, which lasts until the test ends.
// The first hook is nearest to the client.
func (d *Devnet) Proxy(t testing.TB, hooks ...Hook) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in struct {
			envelope
			Request
		}
		if err := decode(json.NewDecoder(r.Body), &in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		next := func() *Reply { return d.forward(in.Request) }
		for _, hook := range slices.Backward(hooks) {
			inner := next
			next = func() *Reply { return hook(&in.Request, inner) }
		}
		write(w, in.envelope, next())
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Do sends one request straight to the node and returns its result. An error fails the test.
func (d *Devnet) Do(t testing.TB, method string, params any) any {
	t.Helper()
	reply := d.forward(Request{method, params})
	if reply == nil {
		t.Fatalf("%s: no reply", method)
		return nil
	}
	if reply.Error != nil {
		t.Fatalf("%s: %+v", method, *reply.Error)
	}
	return reply.Result
}

type envelope struct {
	Version string `json:"jsonrpc"`
	ID      any    `json:"id"`
}

func (d *Devnet) forward(r Request) *Reply {
	body, err := json.Marshal(struct {
		envelope
		Request
	}{envelope{"2.0", 1}, r})
	if err != nil {
		return nil
	}
	response, err := http.Post(d.URL, "application/json", bytes.NewReader(body))
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	var reply Reply
	if decode(json.NewDecoder(response.Body), &reply) != nil {
		return nil
	}
	return &reply
}

func write(w http.ResponseWriter, e envelope, reply *Reply) {
	if reply == nil {
		panic(http.ErrAbortHandler)
	}
	for name, values := range reply.Header {
		w.Header()[name] = values
	}
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct { // the client may have gone
		envelope
		*Reply
	}{e, reply})
}

func decode(d *json.Decoder, into any) error {
	d.UseNumber()
	return d.Decode(into)
}
