package starknet

import (
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// A position is a block, and how many of the games' events in it have been read. JSON-RPC 0.9
// gives an event no index of its own.
type position struct {
	block uint64
	read  uint64
	hash  terms.Felt
}

func (p position) cursor() deploy.Cursor {
	return deploy.Cursor(fmt.Sprintf("%d-%d-%v", p.block, p.read, p.hash))
}

func parseCursor(cursor deploy.Cursor) (p position, err error) {
	var hash string
	if _, err = fmt.Sscanf(string(cursor), "%d-%d-%s", &p.block, &p.read, &hash); err == nil {
		p.hash, err = terms.ParseFelt(hash)
	}
	if err != nil || p.cursor() != cursor {
		return position{}, fmt.Errorf("%.100q: %w", cursor, deploy.ErrBadCursor)
	}
	return p, nil
}
