package protocol

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var (
	chain   = terms.NewFelt(1)
	keys    = []terms.PrivateKey{terms.NewPrivateKey(), terms.NewPrivateKey()}
	referee = terms.NewPrivateKey()
	agreed  = terms.Terms{
		Game: chain, Seats: []terms.Seat{{Key: keys[0].Public()}, {Key: keys[1].Public()}}, Referee: referee.Public(),
		Starts: make([]terms.Hash, terms.MaxRounds), Deadlines: terms.DefaultDeadlines(0),
	}
)

func roster(t testing.TB) Roster {
	r := Roster{Host: Certify(chain, agreed.ID(), referee, terms.Hash{9})}
	for seat, key := range keys {
		accept, err := NewAccept(chain, agreed, key, terms.Hash{byte(seat)})
		require.NoError(t, err)
		r.Seats = append(r.Seats, accept)
	}
	return r
}

// samples has a message of every kind, as large as a member's may be.
func samples(t testing.TB) []Message {
	secrets, r := make([]terms.Secret, 2), roster(t)
	accept, short := r.Seats[0], agreed
	accept.Join.Voucher, short.Starts = make([]terms.Felt, maxVoucher), agreed.Starts[:1]
	return []Message{
		Challenge{chain, chain}, NewHello(Challenge{}, "room", keys[0], Hello{Ticket: "t", UDP: true}),
		Welcome{Game: "tug", Settings: Settings{Seats: 2}, UDP: &UDP{Relay: ":1", Ticket: json.RawMessage(`"a"`)}}, Lobby{3, 1},
		Offer{short, []json.RawMessage{[]byte(`{}`)}, 17}, accept, r, Call{1}, Secret{Round: 1}, Stall{1}, Ask{},
		Begin{1, secrets, []terms.Hash{{1}}}, Signature{Round: 1}, Signed{terms.SignedTranscript{Secrets: secrets}, world.Nobody, 8},
		Progress{1, 2, 3}, Settled{1, 0, 8}, Ended{Decided, 1, ""}, Refused{"no", BadLink, false}, Quit{"no"}, Signal{1, make([]byte, MaxSignal)},
	}
}

func TestEachKindGoesOnlyItsOwnWay(t *testing.T) {
	var down, up int
	for _, m := range samples(t) {
		frame, err := Encode(m)
		require.NoError(t, err)
		if got, err := DecodeFromHost(frame); err == nil {
			assert.Equal(t, m, got)
			down++
		}
		if got, err := DecodeFromMember(frame); err == nil {
			assert.Equal(t, m, got)
			up++
		}
	}
	assert.Equal(t, []int{len(fromHost), len(fromMember)}, []int{down, up})
}

var refused = map[string]string{
	``:                                      "not a lobby message",
	`{"version":2,"shape":"new"}`:           "the same release",
	`{"version":1,"kind":"call"}`:           "call: ",
	`{"version":1,"kind":"hello"}`:          `"hello" is not a kind`,
	`{"version":1,"kind":"call","x":0}`:     `unknown field "x"`,
	frameOf("call", `{}`) + `{}`:            "not a lobby message",
	frameOf("call", `null`):                 "want an object",
	frameOf("call", `{"rounds":1}`):         `unknown field "rounds"`,
	frameOf("call", `{"round":-1}`):         "round: -1 is outside 0..63",
	frameOf("stall", `{"round":64}`):        "round: 64 is outside",
	frameOf("begin", `{"secrets":[]}`):      "secrets: 0 is outside",
	frameOf("ended", `{"status":"won"}`):    `"won" is not a way to end`,
	frameOf("progress", `{"done":1}`):       "done: 1 is outside 0..0",
	frameOf("signal", `{"member":16}`):      "member: 16 is outside",
	frameOf("challenge", `{"chainId":"1"}`): "is not a felt",

	frameOf("call", `{"round":1,"Round":2}`):                             "twice",
	frameOf("welcome", `{"member":2,"game":"a","settings":{"seats":2}}`): "2 is the host",
}

func frameOf(kind, body string) string {
	return `{"version":1,"kind":"` + kind + `","body":` + body + `}`
}

func TestRefusals(t *testing.T) {
	for frame, want := range refused {
		_, err := DecodeFromHost([]byte(frame))
		assert.ErrorContains(t, err, want, frame)
	}
	_, err := DecodeFromMember([]byte(frameOf("quit", `{"reason":"`+strings.Repeat("a", MaxFromMember)+`"}`)))
	assert.ErrorContains(t, err, "over the limit")
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples(f) {
		frame, err := Encode(m)
		require.NoError(f, err)
		f.Add(frame)
	}
	for frame := range refused {
		f.Add([]byte(frame))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		for _, types := range []map[string]reflect.Type{fromHost, fromMember} {
			m, err := decode(frame, MaxFromMember, types)
			if err != nil {
				continue
			}
			once, err := Encode(m)
			require.NoError(t, err)
			m, err = decode(once, MaxFromHost, types)
			require.NoError(t, err)
			twice, err := Encode(m)
			require.NoError(t, err)
			require.Equal(t, once, twice)
		}
		if to, packet, err := SplitPacket(frame); err == nil {
			require.LessOrEqual(t, len(packet), netplay.MaxPacket)
			require.Equal(t, frame, AppendPacket(nil, to, packet))
		}
	})
}

func TestAHelloCannotBeMovedOrChanged(t *testing.T) {
	challenge := Challenge{chain, terms.NewFelt(5)}
	hello := NewHello(challenge, "room", keys[0], Hello{Ticket: "t"})
	require.NoError(t, hello.Check(challenge, "room"))
	assert.ErrorIs(t, hello.Check(challenge, "other"), terms.ErrBadSignature)
	assert.ErrorIs(t, hello.Check(Challenge{chain, chain}, "room"), terms.ErrBadSignature)
	for _, change := range []func(*Hello){
		func(h *Hello) { h.Ticket = "u" }, func(h *Hello) { h.Key = keys[1].Public() }, func(h *Hello) { h.Account = chain },
		func(h *Hello) { h.Netplay[0]++ }, func(h *Hello) { h.UDP = true },
	} {
		changed := hello
		change(&changed)
		assert.ErrorIs(t, changed.Check(challenge, "room"), terms.ErrBadSignature)
	}
}

func TestARosterIsChecked(t *testing.T) {
	require.NoError(t, roster(t).Check(chain, agreed))
	for want, change := range map[string]func(*Roster){
		"1 joins for 2 seats":   func(r *Roster) { r.Seats = r.Seats[:1] },
		"another seat":          func(r *Roster) { r.Seats[1] = r.Seats[0] },
		"seat 1: the signature": func(r *Roster) { r.Seats[1].Join.Commitments[3] = chain },
		"netplay key of seat 0": func(r *Roster) { r.Seats[0].Netplay = r.Seats[1].Netplay },
		"referee's netplay key": func(r *Roster) { r.Host.Key[0]++ },
	} {
		r := roster(t)
		change(&r)
		assert.ErrorContains(t, r.Check(chain, agreed), want)
	}
	assert.NotEqual(t, SessionID(chain, agreed.ID(), 0), SessionID(chain, agreed.ID(), 1))
}

var links = map[string]string{
	"http://127.0.0.1:7420/play/#a.b":                "ws://127.0.0.1:7420/rooms/a/socket",
	"\ufeff HTTPS://example.test/games/play#a.b\r\n": "wss://example.test/games/rooms/a/socket",
	"http://[::1]:1/play/?utm_source=chat#a.B-_9":    "ws://[::1]:1/rooms/a/socket",
	"": "", "example.test/play/#a.hush": "", "ftp://example.test/play/#a.hush": "", "http:///play/#a.hush": "",
	"http://example.test/#a.hush": "", "http://example.test/play/": "", "http://example.test/play/#hush": "",
	"http://example.test/play/#../a.hush": "", "http://me@example.test/play/#a.hush": "", "http://example.test/play/#a.hush%": "",
}

func TestLinks(t *testing.T) {
	for text, socket := range links {
		link, err := ParseLink(text)
		if socket == "" {
			require.ErrorContains(t, err, "want the whole link", text)
			assert.NotContains(t, err.Error(), "hush")
		} else {
			require.NoError(t, err, text)
			assert.Equal(t, socket, link.Socket())
		}
	}
}

func FuzzLink(f *testing.F) {
	for text := range links {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if link, err := ParseLink(text); err == nil {
			again, err := ParseLink(link.String())
			require.NoError(t, err)
			require.Equal(t, link, again)
		}
	})
}
