package host

import (
	"context"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/room"
	"github.com/tickproof/tickproof/host/internal/settle"
	"github.com/tickproof/tickproof/netplay/relay"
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
	h, err := open(options, []room.Game{{Rules: game, Description: description, Address: address, Keys: keys, ChunkBits: circuits.MaxBits}})
	if err == nil {
		h.house.Settler = never{}
	}
	return h, err
}

type never struct{}

func (never) Settle(ctx context.Context, _ settle.Job) error {
	<-ctx.Done()
	return ctx.Err()
}

// RelayStats returns the relay's counters.
func (h *Host) RelayStats() relay.Stats { return h.house.Relay.Stats() }
