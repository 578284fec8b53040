package starknet

import (
	"errors"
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

	// The transaction of the last event read in the block, if any. A devnet's block hashes do not
	// cover their transactions, so there only this tells one chain from another.
	transaction terms.Felt
}

func (p position) cursor() deploy.Cursor {
	return deploy.Cursor(fmt.Sprintf("%d-%d-%v-%v", p.block, p.read, p.hash, p.transaction))
}

func parseCursor(cursor deploy.Cursor) (p position, err error) {
	var hash, transaction string
	_, err = fmt.Sscanf(string(cursor), "%d-%d-%66s-%66s", &p.block, &p.read, &hash, &transaction)
	err = errors.Join(err, p.hash.UnmarshalText([]byte(hash)), p.transaction.UnmarshalText([]byte(transaction)))
	if err != nil || p.cursor() != cursor {
		return position{}, fmt.Errorf("%.160q: %w", cursor, deploy.ErrBadCursor)
	}
	return p, nil
}
