package model

import (
	"context"
	"errors"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The size of a page.
const (
	DefaultLimit = 50
	MaxLimit     = 500
)

// The length of a series.
const (
	DefaultBuckets = 24
	MaxBuckets     = 1500
)

// A Reader's refusals, to be matched with [errors.Is].
var (
	ErrNotFound = errors.New("not found")
	ErrBadQuery = errors.New("the query is not valid")
)

// A Page is part of a list.
type Page[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next"` // the cursor of the next page; nil after the last
}

// Paging picks a page. The zero value is the first.
type Paging struct {
	Cursor string
	Limit  int
}

// A MatchFilter picks matches. A zero field picks all.
type MatchFilter struct {
	Game    terms.Felt
	Status  deploy.Status
	Player  terms.Felt // a key that has joined
	Account terms.Felt // that has vouched for a seat
}

// A HistoryFilter picks the values that a match's components have had. A nil or empty field picks all.
type HistoryFilter struct {
	Entity *world.ID
	Name   string
	Round  *int
}

// A Reader answers from an index. It is safe for concurrent use. A zero game address means every game.
// A list that is filtered by an unknown game is empty.
type Reader interface {
	// Games lists the newest first.
	Games(ctx context.Context, name string, page Paging) (Page[Game], error)
	Game(ctx context.Context, address terms.Felt) (Game, error)

	// Matches lists the newest first.
	Matches(ctx context.Context, filter MatchFilter, page Paging) (Page[Match], error)
	Match(ctx context.Context, instance terms.Felt) (Match, error)
	Rounds(ctx context.Context, instance terms.Felt, page Paging) (Page[Round], error)
	Round(ctx context.Context, instance terms.Felt, round int) (Round, error)
	Transactions(ctx context.Context, instance terms.Felt, page Paging) (Page[Transaction], error)

	// Turns lists a round's, newest first. One that is proved has none.
	Turns(ctx context.Context, instance terms.Felt, round int, page Paging) (Page[Turn], error)
	Turn(ctx context.Context, instance terms.Felt, round, tick int) (Turn, error)

	// Entities lists a match's by ID, of one kind or of all.
	Entities(ctx context.Context, instance terms.Felt, kind string, page Paging) (Page[Entity], error)
	Entity(ctx context.Context, instance terms.Felt, id world.ID) (Entity, error)

	// Components lists a match's components as each round left them, oldest first.
	Components(ctx context.Context, instance terms.Felt, filter HistoryFilter, page Paging) (Page[Component], error)

	// Players lists the last seen first.
	Players(ctx context.Context, game terms.Felt, page Paging) (Page[Player], error)
	Player(ctx context.Context, game, key terms.Felt) (Player, error)

	// Leaderboard ranks players by matches won, then by rounds won.
	Leaderboard(ctx context.Context, game terms.Felt, page Paging) (Page[Player], error)

	// Stats has a series of so many buckets, each of a "minute", an "hour" or a "day".
	// The zero values give [DefaultBuckets] hours. The game must be registered.
	Stats(ctx context.Context, game terms.Felt, interval string, buckets int) (Stats, error)
}
