package webpage_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/host/webpage"
)

func ExampleBuild() {
	ctx := context.Background()
	module, err := webpage.Build(ctx, &starter.Game)
	if err != nil {
		log.Fatal(err)
	}
	page := module.Handler(webpage.Options{Dashboard: "../"}) // for host.Options.Page

	response := httptest.NewRecorder()
	page.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/page.wasm", nil))
	fmt.Println(response.Header().Get("Content-Type"))
	// Output: application/wasm
}
