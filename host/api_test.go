package host_test

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/terms"
)

func (f *fixture) request(method, path, authorization, body string) (status int, answer string) {
	request, err := http.NewRequestWithContext(f.Context(), method, f.options.URL+path, strings.NewReader(body))
	f.NoError(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl -d does
	request.Header.Set("Authorization", authorization)
	return f.do(request)
}

func (f *fixture) do(request *http.Request) (status int, answer string) {
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	f.NoError(err)
	data, err := io.ReadAll(response.Body)
	f.NoError(err)
	f.NoError(response.Body.Close())
	return response.StatusCode, string(data)
}

func (f *fixture) operate(method, path, body string, want int) string {
	f.Helper()
	status, answer := f.request(method, path, "Bearer "+token, body)
	f.Equal(want, status, answer)
	return answer
}

func TestTheRoomsAPI(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Rooms = 1 }))
	f.JSONEq(`{"rooms": []}`, f.operate("GET", "/rooms", "", 200))
	key := terms.NewPrivateKey()
	var room host.Room
	f.NoError(json.Unmarshal([]byte(f.operate("POST", "/rooms", `{"game": "Dash", "keys": ["0x0", "`+key.Public().String()+`"],
		"setups": [{"length": 2}], "rounds": 1, "referee": false, "timeout": 600, "deadlines": {"play": 900}}`, 201)), &room))
	f.Equal(host.Waiting, room.State)
	f.True(strings.HasPrefix(room.Seats[1].Link, f.options.URL+"/play/#"+room.ID+"."))
	f.operate("POST", "/rooms", `{}`, 429)

	f.pair(room, func(p *player) { p.options.Key = key })
	want, match := f.end(room.ID)
	f.Equal(int64(900), match.Terms.Deadlines.Play)
	f.NoError(json.Unmarshal([]byte(f.operate("GET", "/rooms/"+room.ID, "", 200)), &room))
	f.Equal(deploy.Decided, room.Status)
	f.Equal(want.Match, room.Match)
	f.Equal([]host.Round{{Ticks: 1, Settled: true}}, room.Rounds)

	f.NoError(json.Unmarshal([]byte(f.operate("POST", "/rooms", `{}`, 201)), &room))
	f.Len(room.Seats, 3)
	f.operate("DELETE", "/rooms/"+room.ID, "", 204)
	f.reach(room.ID, host.Ended)
	f.operate("DELETE", "/rooms/"+room.ID, "", 204)
	f.operate("GET", "/rooms/none", "", 404)
	f.operate("DELETE", "/rooms/none", "", 404)
}

func TestOnlyTheOperatorHasTheRoomsAPI(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	calls := [][2]string{{"POST", "/rooms"}, {"GET", "/rooms"}, {"GET", "/rooms/" + room.ID}, {"DELETE", "/rooms/" + room.ID}}
	for _, call := range calls {
		for _, authorization := range []string{"", "Bearer", token, "Basic " + token, "Bearer " + token[1:], "Bearer " + f.link(room.Spectate).Ticket} {
			status, _ := f.request(call[0], call[1], authorization, "{}")
			f.Equal(http.StatusUnauthorized, status)
		}
	}
	status, _ := f.request("GET", "/rooms", "bearer  "+token, "")
	f.Equal(http.StatusOK, status)

	f.options.Token = ""
	f.restart()
	for _, call := range calls {
		status, _ := f.request(call[0], call[1], "Bearer ", "{}")
		f.Equal(http.StatusForbidden, status)
	}
	f.Equal([]host.Room{room}, f.host().Rooms())
}

func TestABadSpecIsRefused(t *testing.T) {
	f := newFixture(t)
	key := `"` + terms.NewPrivateKey().Public().String() + `"`
	for spec, want := range map[string]string{
		`{"game": "chess"}`:              "give dash",
		`{"players": 1}`:                 "players: 1 is outside 2..3",
		`{"rounds": 65}`:                 "rounds: 65 is outside",
		`{"delay": -1}`:                  "delay: -1 is outside",
		`{"timeout": 3601}`:              "timeout: 3601 is outside",
		`{"deadlines": {"secret": 1}}`:   "deadlines: secret: 1 is outside 60..604800",
		`{"setups": [{}, {"length":0}]}`: "setups[1]: length",
		`{"setups": [[]]}`:               "body.setups[0]",
		`{"colour": "red"}`:              "body.colour",
		`{"keys": ["me", "you"]}`:        "hex digits",

		`{"timeout": 60, "deadlines": {"play": 60}}`:                       "a loser could stay away until the match is abandoned",
		`{"setups": [{}, {}], "rounds": 3}`:                                "there are 2 for 3 rounds",
		`{"keys": [` + key + `,` + key + `]}`:                              "seat 1 has the key of seat 0",
		`{"players": 2, "keys": ["0x0", "0x0", "0x0"]}`:                    "the number of keys",
		`{"keys": ["0x0", "` + f.options.Referee.Public().String() + `"]}`: "a referee cannot play",
	} {
		var problem struct{ Detail string }
		f.NoError(json.Unmarshal([]byte(f.operate("POST", "/rooms", spec, 422)), &problem))
		f.Contains(problem.Detail, want)
	}
	f.operate("POST", "/rooms", `{`, 400)
	f.operate("POST", "/rooms", `{"game": "`+strings.Repeat("a", 1<<20)+`"}`, 413)
	f.Empty(f.host().Rooms())

	f.stop()
	options := f.options
	options.Referee = terms.PrivateKey{}
	h, err := host.New(f.Context(), options)
	f.NoError(err)
	_, err = h.CreateRoom(f.Context(), host.RoomSpec{Referee: new(true)})
	f.ErrorIs(err, host.ErrBadSpec)
	room, err := h.CreateRoom(f.Context(), host.RoomSpec{})
	f.NoError(err)
	f.False(room.Refereed)
	f.NoError(h.Close())
}

func TestBadOptionsAreRefused(t *testing.T) {
	f := newFixture(t)
	for want, change := range map[string]func(*host.Options){
		"needs Options.Ledger":        func(o *host.Options) { o.Dir = "" },
		"at least 16":                 func(o *host.Options) { o.Token = "short" },
		"where players reach it":      func(o *host.Options) { o.URL = "localhost:8080" },
		"negative":                    func(o *host.Options) { o.Limits.Rooms = -1 },
		"give 4 at most":              func(o *host.Options) { o.STUN = slices.Repeat([]string{"127.0.0.1:3478"}, 5) },
		"needs a Circuit and Keys":    func(o *host.Options) { o.Games = []host.Game{{}} },
		"given it twice":              func(o *host.Options) { o.Games = slices.Repeat(o.Games, 2) },
		"the ledger has no such game": func(o *host.Options) { o.Games[0].Address = terms.NewFelt(1) },
	} {
		options := f.options
		options.Games = slices.Clone(options.Games)
		change(&options)
		_, err := host.New(f.Context(), options)
		f.ErrorContains(err, want)
	}
}

func TestRoutes(t *testing.T) {
	echo := func(name string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, name+" "+r.URL.Path) })
	}
	f := newFixture(t, func(f *fixture) { f.options.Page, f.options.Site = echo("page"), echo("site") })
	for path, want := range map[string]string{"/play": "page /", "/play/main.js": "page /main.js", "/openapi.json": "site /openapi.json"} {
		_, answer := f.request("GET", path, "", "")
		f.Equal(want, answer)
	}
	_, answer := f.request("GET", "/rooms/openapi.json", "", "")
	var description struct{ Paths map[string]any }
	f.NoError(json.Unmarshal([]byte(answer), &description))
	f.ElementsMatch([]string{"/rooms", "/rooms/{room}"}, slices.Collect(maps.Keys(description.Paths)))
}

func TestServeChecksNamesAndLimitsConnections(t *testing.T) {
	f := newFixture(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.NoError(err)
	options := f.options
	options.Dir, options.URL, options.Hosts, options.Limits.Connections = t.TempDir(), "https://play.example.org", []string{"proxy.example.org"}, 1
	h, err := host.New(f.Context(), options)
	f.NoError(err)
	ctx, stop := context.WithCancel(f.Context())
	defer stop()
	served := make(chan error, 1)
	go func() { served <- h.Serve(ctx, listener) }()

	get := func(ctx context.Context, name string) *http.Request {
		request, err := http.NewRequestWithContext(ctx, "GET", "http://"+listener.Addr().String()+"/rooms/openapi.json", nil)
		f.NoError(err)
		request.Host = name
		return request
	}
	for name, want := range map[string]int{"127.0.0.1": 200, "localhost:80": 200, "Play.example.org": 200, "proxy.example.org": 200, "other.example.org": 403} {
		status, _ := f.do(get(ctx, name))
		f.Equal(want, status, name)
	}

	idle, err := net.Dial("tcp", listener.Addr().String())
	f.NoError(err)
	brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	_, err = http.DefaultClient.Do(get(brief, "localhost"))
	f.ErrorIs(err, context.DeadlineExceeded)
	f.NoError(idle.Close())
	status, _ := f.do(get(ctx, "localhost"))
	f.Equal(http.StatusOK, status)

	stop()
	f.NoError(<-served)
	f.Error(h.Run(f.Context()))
	f.NoError(h.Close())
	_, err = h.CreateRoom(f.Context(), host.RoomSpec{})
	f.ErrorContains(err, "stopped")
}
