package terms_test

import (
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// described has a field of each role. Its inputs take 124 bits a tick, so two ticks share a word.
var described = &world.Description{
	Name: "described", Seats: 2,
	Fields: []world.Field{
		{Path: "Gravity", Role: world.RoleConstant, Min: -8, Max: 7},
		{Path: "X", Role: world.RoleVariable, Min: -1, Max: 2, Posted: true},
		{Path: "Y", Role: world.RoleVariable, Max: 9},
		{Path: "Rand", Role: world.RoleRandom, Max: 1<<32 - 1},
	},
	Input: []world.Field{{Path: "Buttons", Role: world.RoleInput, Max: 1<<62 - 1}},
}

func word(n uint64) fr.Element { return fr.NewElement(n) }

func asHash(e fr.Element) terms.Hash { return e.Bytes() }

func TestStateHash(t *testing.T) {
	hash := must(terms.StateHash(described, []int64{-3, 1, 9, 0}))
	require.Equal(t, asHash(digest.Native(word(5), word(2|9<<2))), hash)
	require.Equal(t, "0x208b05368890f3306ff9bcd39984aa12013691214765f1da60df212669b1c4cf", hash.String())
	require.Equal(t, hash, must(terms.StateHash(described, []int64{-3, 1, 9, 77})), "the seed is left out")

	_, err := terms.StateHash(described, []int64{-3, 3, 9, 0})
	require.EqualError(t, err, "X: 3 is outside -1..2")
	_, err = terms.StateHash(described, nil)
	require.EqualError(t, err, "0 values for 4 fields")
}

func TestTranscriptHash(t *testing.T) {
	inputs := [][]int64{{1, 2}, {3, 4}, {5, 6}}
	require.Equal(t, "0x02cd842dcfac53f5ef4b8cc850bc70470c291648b241431511fbf968f7fe6622", must(terms.TranscriptHash(described, inputs)).String())

	seen := map[terms.Hash]bool{}
	idle := []int64{0, 0}
	transcripts := [][][]int64{
		nil, {idle}, {idle, idle}, {idle, idle, idle}, inputs, inputs[:2], append(slices.Clone(inputs), idle),
		{idle, {1, 2}}, {{1, 2}}, {{1, 2}, idle}, {{2, 1}}, {{3, 4}, {1, 2}},
	}
	for _, transcript := range transcripts {
		seen[must(terms.TranscriptHash(described, transcript))] = true
	}
	require.Len(t, seen, len(transcripts))

	_, err := terms.TranscriptHash(described, [][]int64{idle, {0, -1}})
	require.ErrorContains(t, err, "tick 1: Buttons: -1 is outside")
}

type round struct {
	start   terms.Hash
	seed    uint32
	chain   []terms.Statement
	outcome terms.Outcome
}

// honest is a round of three chunks that seat 1 wins at tick 30.
func honest() round {
	link := digest.Native(digest.Native(word(100), word(7)), digest.Native(word(0), word(0)))
	result := digest.Native(word(2+1), word(30<<16|2))
	return round{
		start: asHash(word(100)), seed: 7,
		chain: []terms.Statement{
			{From: asHash(link), To: terms.Hash{1}, Transcript: terms.Hash{11}},
			{From: terms.Hash{1}, To: terms.Hash{2}, Transcript: terms.Hash{12}},
			{From: terms.Hash{2}, Transcript: terms.Hash{13}, Result: asHash(result)},
		},
		outcome: terms.Outcome{Winner: 1, Ticks: 30, Transcript: terms.Hash{13}, Posted: []int64{2}},
	}
}

func (r round) check() error { return terms.CheckChain(described, r.start, r.seed, r.chain, r.outcome) }

func TestCheckChain(t *testing.T) {
	require.NoError(t, honest().check())
	for name, c := range map[string]struct {
		want   error
		change func(*round)
	}{
		"no chunks":            {terms.ErrWrongStart, func(r *round) { r.chain = nil }},
		"other start":          {terms.ErrWrongStart, func(r *round) { r.start[31]++ }},
		"start plus the order": {terms.ErrWrongStart, func(r *round) { r.start = hashOf(bn254Order); r.start[31] += 100 }},
		"other seed":           {terms.ErrWrongStart, func(r *round) { r.seed++ }},
		"first dropped":        {terms.ErrWrongStart, func(r *round) { r.chain = r.chain[1:] }},
		"middle dropped":       {terms.ErrBrokenChain, func(r *round) { r.chain = slices.Delete(r.chain, 1, 2) }},
		"last dropped":         {terms.ErrNotOver, func(r *round) { r.chain = r.chain[:2] }},
		"goes on after": {terms.ErrNotOver, func(r *round) {
			r.chain = append(r.chain, terms.Statement{Transcript: terms.Hash{13}, Result: r.chain[2].Result})
		}},
		"earlier transcript":  {terms.ErrWrongTranscript, func(r *round) { r.outcome.Transcript = r.chain[1].Transcript }},
		"other winner":        {terms.ErrWrongResult, func(r *round) { r.outcome.Winner = 0 }},
		"draw":                {terms.ErrWrongResult, func(r *round) { r.outcome.Winner = world.Nobody }},
		"other ticks":         {terms.ErrWrongResult, func(r *round) { r.outcome.Ticks++ }},
		"winner carries over": {terms.ErrWrongResult, func(r *round) { r.outcome.Ticks--; r.outcome.Winner += 1 << 16 }},
		"negative winner":     {terms.ErrWrongResult, func(r *round) { r.outcome.Winner = -2 }},
		"other value":         {terms.ErrWrongResult, func(r *round) { r.outcome.Posted[0] = 1 }},
		"value out of range":  {terms.ErrWrongResult, func(r *round) { r.outcome.Posted[0] += 4 }},
		"extra value":         {terms.ErrWrongResult, func(r *round) { r.outcome.Posted = []int64{2, 0} }},
	} {
		forged := honest()
		c.change(&forged)
		require.ErrorIs(t, forged.check(), c.want, name)
	}
}
