package visit

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

type game = world.Game[starter.State, starter.Setup, components.Command]

func variant(change func(*game)) *game {
	own := &starter.Game
	g := &game{Name: own.Name, Setups: own.Setups, Start: own.Start, Tick: own.Tick, Draw: own.Draw, Controls: own.Controls}
	change(g)
	return g
}

// A recital is a host that says its lines, whatever it is told.
type recital chan protocol.Message

func (r recital) connect(context.Context, string) (client.Socket, error) { return r, nil }

func (r recital) Read(ctx context.Context) ([]byte, bool, error) {
	select {
	case line := <-r:
		frame, err := protocol.Encode(line)
		return frame, true, err
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
}

func (recital) Write(context.Context, []byte, bool) error { return nil }
func (recital) Close()                                    {}

// enter visits a room until it has a problem or a scene. With no answer, the host cannot be reached.
func enter(t *testing.T, g *game, answer protocol.Message) (v *Visit, scene []byte) {
	lines := make(recital, 2)
	lines <- protocol.Challenge{Chain: terms.NewFelt(1), Nonce: terms.NewFelt(2)}
	lines <- answer
	v = Begin(t.Context(), client.Options{
		Link: "http://127.0.0.1/play/#room.ticket", Games: []world.Definition{g},
		Connect: func(ctx context.Context, url string) (client.Socket, error) {
			if answer == nil {
				return nil, errors.New("refused")
			}
			return lines.connect(ctx, url)
		},
	}, func(bool) string { return "{}" })
	require.Eventually(t, func() bool {
		v.Update(time.Now())
		scene = v.Scene()
		return scene != nil || v.Report().Problem != nil
	}, time.Minute, time.Millisecond)
	return v, scene
}

func welcome(t *testing.T, member int) protocol.Welcome {
	description, err := starter.Game.Describe()
	require.NoError(t, err)
	return protocol.Welcome{Member: member, Game: "starter", Fingerprint: description.Fingerprint, Settings: protocol.Settings{Seats: 2}}
}

func TestALobbyShowsTheGameOnceAndItsHelp(t *testing.T) {
	v, scene := enter(t, &starter.Game, welcome(t, 1))
	require.Contains(t, string(scene), "Board.Heights[0][0]")
	require.Nil(t, v.Scene(), "nothing has changed")
	report := v.Report()
	require.Equal(t, []any{client.Waiting, 1, 2}, []any{report.Phase, report.Seat, len(report.Seats)})
	require.NotEmpty(t, report.Help)
}

func TestASpectatorNeedsNoControls(t *testing.T) {
	v, scene := enter(t, variant(func(g *game) { g.Controls = nil }), welcome(t, 3))
	require.NotNil(t, scene)
	require.Nil(t, v.Report().Problem)
	require.Equal(t, -1, v.Report().Seat)
}

func TestEachProblemHasItsKind(t *testing.T) {
	newer := welcome(t, 0)
	newer.Fingerprint = "other"
	for _, c := range []struct {
		kind, text string
		game       *game
		answer     protocol.Message
	}{
		{"controls", "starter has no Controls", variant(func(g *game) { g.Controls = nil }), welcome(t, 0)},
		{"draw", "starter has no Draw", variant(func(g *game) { g.Draw = nil }), welcome(t, 3)},
		{"other", "the game panicked: oops", variant(func(g *game) { g.Draw = func(*starter.State) world.Scene { panic("oops") } }), welcome(t, 0)},
		{"game", "another version", &starter.Game, newer},
		{"full", "no place", &starter.Game, protocol.Refused{Code: protocol.RoomFull, Reason: "no place"}},
		{"refused", "not today", &starter.Game, protocol.Refused{Reason: "not today"}},
		{"unreachable", "127.0.0.1", &starter.Game, nil},
	} {
		t.Run(c.kind, func(t *testing.T) {
			v, scene := enter(t, c.game, c.answer)
			require.Nil(t, scene)
			require.Equal(t, c.kind, v.Report().Problem.Kind)
			require.Contains(t, v.Report().Problem.Text, c.text)
		})
	}
}
