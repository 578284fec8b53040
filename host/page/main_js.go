package page

import (
	"bytes"
	"context"
	"encoding/json"
	"syscall/js"
	"time"

	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/page/internal/visit"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// reportEvery is often enough for words and figures.
const reportEvery = 100 * time.Millisecond

// Main is the whole of the program's main function. In a browser it plays any of the games, and never returns.
// Elsewhere it prints a digest of each game's rules, by which a host knows that the page has the same.
func Main(games ...world.Definition) {
	// The page's program.js has the types of these calls, and of the object that join takes.
	js.Global().Call("tickproofStarted", map[string]any{
		"newKey": js.FuncOf(func(js.Value, []js.Value) any { return terms.NewPrivateKey().Export() }),
		"zip":    js.FuncOf(func(_ js.Value, args []js.Value) any { return zipFiles(args[0]) }),
		"join":   js.FuncOf(func(_ js.Value, args []js.Value) any { return join(games, args[0]) }),
	})
	select {}
}

// join returns the player's public key and the function that drives the visit, or an error.
func join(games []world.Definition, tab js.Value) any {
	key, err := terms.ParsePrivateKey(tab.Get("key").String())
	if err != nil {
		return map[string]any{"error": "the key that this browser keeps is " + err.Error()}
	}
	v := visit.Begin(context.Background(), client.Options{
		Link: tab.Get("link").String(), Games: games, Key: key, Connect: connect,
		Store: store{tab, key.Public()}, Ready: func() bool { return tab.Call("isReady").Bool() },
	}, func(take bool) string { return tab.Call("pad", take).String() })

	// A call from JavaScript must not block, and the store does. Go runs the goroutine before the call returns.
	beats := make(chan bool, 1)
	go run(v, tab, beats)
	return map[string]any{
		"key": key.Public().String(),
		"beat": js.FuncOf(func(_ js.Value, args []js.Value) any {
			select {
			case beats <- args[0].Bool():
			default:
			}
			return nil
		}),
	}
}

func run(v *visit.Visit, tab js.Value, beats <-chan bool) {
	var reported []byte
	var due time.Time
	for draw := range beats {
		now := time.Now()
		v.Update(now)
		if draw {
			if scene := v.Scene(); scene != nil {
				tab.Call("onScene", string(scene))
			}
		}
		if now.Before(due) {
			continue
		}
		report, _ := json.Marshal(v.Report()) // it is plain data
		if due = now.Add(reportEvery); !bytes.Equal(report, reported) {
			reported = report
			tab.Call("onReport", string(report))
		}
	}
}
