package host

import (
	"context"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/room"
	"github.com/tickproof/tickproof/netplay/relay"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/world"
)

// NewUnproved returns a host of a game that is registered under another game's keys. Its signed rounds wait for ever.
func NewUnproved(ctx context.Context, options Options, game world.Definition) (*Host, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	keys := options.Games[0].Keys
	address, err := options.Ledger.Register(ctx, deploy.Registration{Description: description, Key: keys.VerifyingKey()})
	if err != nil {
		return nil, err
	}
	return open(ctx, options, []room.Game{{Rules: game, Description: description, Address: address, Key: keys.VerifyingKey().Hash(), ChunkBits: circuits.MaxBits}})
}

// Queue returns the host's.
func (h *Host) Queue() *prover.Queue { return h.house.Queue }

// RelayStats returns the relay's counters.
func (h *Host) RelayStats() relay.Stats { return h.house.Relay.Stats() }
