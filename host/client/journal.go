package client

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// journalFormat is the version of the journals that this package writes, and the newest that it reads.
const journalFormat = 1

// A journal is what a player remembers of a match. As text, each entry starts a line and ends with
// a semicolon, so that one which a crash cut short is skipped and spoils no later one:
//
//	format 1;
//	accepted;                         the terms
//	begin EPOCH ROUND;                a session starts
//	i EPOCH TICK VALUE...;            the player's input, before it is sent
//	signed ROUND WINNER TICKS HASH;   before the signature is made
type journal struct {
	accepted bool
	epoch    uint32 // of the latest session; 0 before the first
	round    int
	played   [][]int64 // in that round
	signed   map[int]result
}

// A result is how a round ended.
type result struct {
	winner world.Winner
	ticks  int
	hash   terms.Hash
}

func appendAccepted(text []byte) []byte {
	return fmt.Appendf(text, "\nformat %d;\naccepted;", journalFormat)
}

func appendBegin(text []byte, epoch uint32, round int) []byte {
	return fmt.Appendf(text, "\nformat %d;\nbegin %d %d;", journalFormat, epoch, round)
}

func appendInput(text []byte, epoch uint32, tick int, values []int64) []byte {
	text = strconv.AppendUint(append(text, "\ni "...), uint64(epoch), 10)
	text = strconv.AppendInt(append(text, ' '), int64(tick), 10)
	for _, value := range values {
		text = strconv.AppendInt(append(text, ' '), value, 10)
	}
	return append(text, ';')
}

func appendSigned(text []byte, round int, r result) []byte {
	return fmt.Appendf(text, "\nsigned %d %d %d %v;", round, int(r.winner), r.ticks, r.hash)
}

func parseJournal(text []byte) (journal, error) {
	j := journal{signed: map[int]result{}}
	for n, line := range strings.Split(string(text), "\n") {
		entry, whole := strings.CutSuffix(strings.TrimSpace(line), ";")
		if !whole {
			continue
		}
		if err := j.apply(strings.Split(entry, " ")); err != nil {
			return journal{}, fmt.Errorf("%w: line %d: %w", matchfile.ErrJournal, n+1, err)
		}
	}
	return j, nil
}

func (j *journal) apply(words []string) error {
	damaged := fmt.Errorf("%.40q is damaged, so what this player has signed is not known", strings.Join(words, " "))
	kind, words := words[0], words[1:]
	var hash terms.Hash
	if last := len(words) - 1; kind == "signed" && last >= 0 {
		if hash.UnmarshalText([]byte(words[last])) != nil {
			return damaged
		}
		words = words[:last]
	}
	n := make([]int64, len(words))
	for i, word := range words {
		var err error
		if n[i], err = strconv.ParseInt(word, 10, 64); err != nil {
			return damaged
		}
	}
	switch {
	case kind == "format" && len(n) == 1:
		if n[0] > journalFormat {
			return record.Newer(n[0], journalFormat)
		}
	case kind == "accepted" && len(n) == 0:
		j.accepted = true
	case kind == "begin" && len(n) == 2 && n[0] > 0 && n[0] < 1<<31 && n[1] >= 0 && n[1] < terms.MaxRounds:
		if int(n[1]) != j.round {
			j.played = nil
		}
		j.epoch, j.round = uint32(n[0]), int(n[1])
	case kind == "i" && len(n) >= 2:
		// A session that was replaced may write on for a moment, but nobody takes its packets.
		if n[0] == int64(j.epoch) && n[1] == int64(len(j.played)) {
			j.played = append(j.played, n[2:])
		}
	case kind == "signed" && len(n) == 3:
		if _, earlier := j.signed[int(n[0])]; !earlier {
			j.signed[int(n[0])] = result{world.Winner(n[1]), int(n[2]), hash}
		}
	default:
		return damaged
	}
	return nil
}
