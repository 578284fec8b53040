package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/deploy"
)

func (a *app) demoOnChain(ctx context.Context, g game, registration deploy.Registration, seed uint64) (*demoReport, error) {
	ledger, err := a.connect(ctx, deploying)
	if err != nil {
		return nil, err
	}
	defer ledger.close()
	if err := ledger.requireAccount(); err != nil {
		return nil, err
	}
	a.progress.Say("deploying what %v lacks of %s, and opening a match", ledger, g.Name)
	table, err := deploy.OpenTurnTable(ctx, ledger.turns(), g.Game(), registration, demoTable(seed))
	if err != nil {
		return nil, err
	}
	result := &demoReport{Game: g.Name, OnChain: true, Seed: seed, Match: table.Match().Terms.ID(), Key: registration.Game().Key}
	err = a.demoRounds(ctx, ledger, g, result, func(folder *home.Folder) (demoRound, error) {
		n := len(table.Match().Rounds)
		played, err := a.demoTurns(ctx, ledger, g, table, folder, seed)
		if err != nil {
			err = fmt.Errorf("round %d: %w", n, err)
		}
		return played, err
	})
	if err != nil {
		return nil, err
	}
	first := result.Rounds[0].Transcript
	result.next = slices.Insert(result.next, 1, a.command("prove", first, "-o", "proof.json"))
	return result, nil
}

// demoTurns plays one round, with a transaction for each turn. What it saves is rebuilt from the chain's events.
func (a *app) demoTurns(ctx context.Context, ledger *connection, g game, table *deploy.TurnTable, folder *home.Folder, seed uint64) (demoRound, error) {
	start := time.Now()
	deal, err := table.Begin(ctx)
	if err != nil {
		return demoRound{}, err
	}
	planned, err := playBots(ctx, g, deal, seed)
	if err != nil {
		return demoRound{}, err
	}
	_, rows, err := g.Game().Load(planned)
	if err != nil {
		return demoRound{}, err
	}
	begun := len(ledger.sent)
	for tick, over := 0, false; !over && tick < len(rows); tick++ {
		inputs := make([][]int64, deal.Players)
		for seat := range inputs {
			inputs[seat] = rows[tick][seat*len(g.Input):][:len(g.Input)]
		}
		if over, err = table.Step(ctx, inputs); err != nil {
			return demoRound{}, fmt.Errorf("turn %d: %w", tick, err)
		}
	}
	seconds, match := time.Since(start).Seconds(), table.Match()
	gas, _ := ledgers.Total(ledger.sent[begun:])

	// This also checks each turn's state against the native one.
	transcript, err := ledger.turns().Transcript(ctx, match.Terms.ID(), deal.Round, g.Game(), deal.Setup)
	if err != nil {
		return demoRound{}, err
	} else if len(match.Rounds) <= deal.Round {
		return demoRound{}, fmt.Errorf("it is not over after %s, as it should be; the chain may have been reorganised", count(len(rows), "turn"))
	}
	path, err := folder.SaveTranscript(ctx, deal.Round, transcript)
	a.progress.Say("round %d: played %s on chain, %s", deal.Round, count(len(rows), "turn"), verdict(match.Rounds[deal.Round].Winner))
	return demoRound{Seconds: seconds, Transcript: path, TurnGas: gas / uint64(len(rows))}, err
}
