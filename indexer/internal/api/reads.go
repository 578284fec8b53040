package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

type response[T any] struct{ Body T }

// get adds a route that reads.
func get[I, O any](s *Server, path, id, summary string, read func(context.Context, *I) (O, error)) {
	operation := huma.Operation{Method: http.MethodGet, Path: prefix + path, OperationID: id, Summary: summary}
	huma.Register(s.api, operation, func(ctx context.Context, in *I) (*response[O], error) {
		ctx, cancel := context.WithTimeout(ctx, s.config.Limits.Query)
		defer cancel()
		out, err := read(ctx, in)
		return &response[O]{out}, withStatus(err)
	})
}

func (s *Server) addReads() {
	s.addGames(s.config.Index)
	s.addMatches(s.config.Index)
	s.addTurns(s.config.Index)
	s.addEntities(s.config.Index)
	s.addPlayers(s.config.Index)
}

func (s *Server) addGames(index model.Reader) {
	type games struct {
		Name text `query:"name" doc:"Only the games of this name."`
		Paged
	}
	get(s, "/games", "listGames", "List games, newest first",
		func(ctx context.Context, in *games) (model.Page[model.Game], error) {
			return index.Games(ctx, in.Name.string, in.paging())
		})

	type game struct {
		Address terms.Felt `path:"address"`
	}
	get(s, "/games/{address}", "getGame", "Get a game, with its description and its systems' costs",
		func(ctx context.Context, in *game) (model.Game, error) {
			return s.config.Transcripts.Game(ctx, in.Address)
		})

	type stats struct {
		OfGame
		Interval string `query:"interval" enum:"minute,hour,day" default:"hour" doc:"The length of a bucket."`
		Buckets  int    `query:"buckets" minimum:"1" maximum:"1500" default:"24"`
	}
	get(s, "/stats", "getStats", "Get totals, and a series that ends with the latest event",
		func(ctx context.Context, in *stats) (model.Stats, error) {
			return index.Stats(ctx, in.Game.Felt, in.Interval, in.Buckets)
		})
}

func (s *Server) addMatches(index model.Reader) {
	type matches struct {
		OfGame
		Status  deploy.Status `query:"status"`
		Player  filter        `query:"player" doc:"Only the matches that this key has joined."`
		Account filter        `query:"account" doc:"Only the matches in which this account has vouched for a seat."`
		Paged
	}
	get(s, "/matches", "listMatches", "List matches, newest first",
		func(ctx context.Context, in *matches) (model.Page[model.Match], error) {
			picked := model.MatchFilter{Game: in.Game.Felt, Status: in.Status, Player: in.Player.Felt, Account: in.Account.Felt}
			return index.Matches(ctx, picked, in.paging())
		})
	get(s, "/matches/{instance}", "getMatch", "Get a match, with its terms",
		func(ctx context.Context, in *InMatch) (model.Match, error) { return index.Match(ctx, in.Instance) })

	type list struct {
		InMatch
		Paged
	}
	get(s, "/matches/{instance}/rounds", "listRounds", "List the rounds that have started",
		func(ctx context.Context, in *list) (model.Page[model.Round], error) {
			return index.Rounds(ctx, in.Instance, in.paging())
		})
	get(s, "/matches/{instance}/rounds/{round}", "getRound", "Get a round",
		func(ctx context.Context, in *InRound) (model.Round, error) {
			return index.Round(ctx, in.Instance, in.Round)
		})
	get(s, "/matches/{instance}/transactions", "listTransactions", "List the Starknet transactions that changed a match",
		func(ctx context.Context, in *list) (model.Page[model.Transaction], error) {
			return index.Transactions(ctx, in.Instance, in.paging())
		})
}

func (s *Server) addTurns(index model.Reader) {
	type turns struct {
		InRound
		Paged
	}
	get(s, "/matches/{instance}/rounds/{round}/turns", "listTurns", "List the turns of a round on chain, newest first",
		func(ctx context.Context, in *turns) (model.Page[model.Turn], error) {
			return index.Turns(ctx, in.Instance, in.Round, in.paging())
		})

	type turn struct {
		InRound
		Tick int `path:"tick" minimum:"0" maximum:"2147483647" doc:"The ticks that run before the turn."`
	}
	get(s, "/matches/{instance}/rounds/{round}/turns/{tick}", "getTurn", "Get a turn, with its inputs and what it changed",
		func(ctx context.Context, in *turn) (model.Turn, error) {
			return index.Turn(ctx, in.Instance, in.Round, in.Tick)
		})
}

func (s *Server) addEntities(index model.Reader) {
	type entities struct {
		InMatch
		Kind text `query:"kind" doc:"Only the entities of this kind, such as Players."`
		Paged
	}
	get(s, "/matches/{instance}/entities", "listEntities", "List entities, with their posted components; on chain, with all as they are now",
		func(ctx context.Context, in *entities) (model.Page[model.Entity], error) {
			return index.Entities(ctx, in.Instance, in.Kind.string, in.paging())
		})

	type entity struct {
		InMatch
		ID world.ID `path:"id" minimum:"0" doc:"Entity 0 holds the resources."`
	}
	get(s, "/matches/{instance}/entities/{id}", "getEntity", "Get an entity",
		func(ctx context.Context, in *entity) (model.Entity, error) {
			return index.Entity(ctx, in.Instance, in.ID)
		})

	type components struct {
		InMatch
		Entity optional[world.ID] `query:"entity" minimum:"0" doc:"Only this entity's."`
		Name   text               `query:"name" doc:"Only this component, such as components.Position."`
		Round  optional[int]      `query:"round" minimum:"0" maximum:"63" doc:"Only as this round left them."`
		Paged
	}
	get(s, "/matches/{instance}/components", "listComponents", "List the components as each round left them, oldest first",
		func(ctx context.Context, in *components) (model.Page[model.Component], error) {
			picked := model.HistoryFilter{Entity: in.Entity.pointer(), Name: in.Name.string, Round: in.Round.pointer()}
			return index.Components(ctx, in.Instance, picked, in.paging())
		})
}

func (s *Server) addPlayers(index model.Reader) {
	type players struct {
		OfGame
		Paged
	}
	get(s, "/players", "listPlayers", "List players, the last seen first",
		func(ctx context.Context, in *players) (model.Page[model.Player], error) {
			return index.Players(ctx, in.Game.Felt, in.paging())
		})
	get(s, "/leaderboard", "getLeaderboard", "Rank players by matches won, then by rounds won",
		func(ctx context.Context, in *players) (model.Page[model.Player], error) {
			return index.Leaderboard(ctx, in.Game.Felt, in.paging())
		})

	type player struct {
		Key terms.Felt `path:"key" doc:"The player's public key."`
		OfGame
	}
	get(s, "/players/{key}", "getPlayer", "Get a player's record",
		func(ctx context.Context, in *player) (model.Player, error) {
			return index.Player(ctx, in.Game.Felt, in.Key)
		})
}
