package room

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const (
	recordKind = "room"

	// maxPlan leaves a record, and an offer, room for all that is added later.
	maxPlan = record.MaxBytes / 2
)

// ErrTooLarge refuses a plan that a record could not hold.
var ErrTooLarge = fmt.Errorf("setups: written out, they take more than %d MiB; play fewer rounds", maxPlan>>20)

// A Plan is the match that a room is for.
type Plan struct {
	Seats    []terms.Seat      `json:"seats"` // a seat with no key goes to whoever shows its ticket first
	Referee  terms.PublicKey   `json:"referee,omitzero"`
	Accounts bool              `json:"accounts,omitempty"` // whether a player may bring one
	Settings protocol.Settings `json:"settings"`
	Setups   []json.RawMessage `json:"setups"`
	Periods  terms.Deadlines   `json:"periods"` // JoinBy counts from the offer
}

// A Result is how a round ended.
type Result struct {
	Transcript terms.Hash   `json:"transcript"`
	Winner     world.Winner `json:"winner"`
	Ticks      int          `json:"ticks"`
}

// A Record is what a room keeps on disk, besides its match's folder.
type Record struct {
	ID      string     `json:"id"`
	Secret  terms.Hash `json:"secret"` // the tickets and the host's netplay key follow from it
	Created time.Time  `json:"created"`
	Chain   terms.Felt `json:"chainId"`
	Game    string     `json:"game"`
	Address terms.Felt `json:"address"`
	Plan

	Terms   *terms.Terms            `json:"terms,omitempty"`
	Match   terms.MatchID           `json:"match,omitzero"`
	Host    protocol.Certificate    `json:"host,omitzero"`
	Accepts map[int]protocol.Accept `json:"accepts"` // by seat
	Started bool                    `json:"started"` // on the ledger

	// A round begins once, and gets one result. So the referee signs one transcript of it at most.
	Begun   int            `json:"begun"`
	Played  map[int]Result `json:"played"`
	Settled []Result       `json:"settled"`

	Stopped string          `json:"stopped,omitempty"` // why
	End     *protocol.Ended `json:"end,omitempty"`
	Ended   time.Time       `json:"ended,omitzero"`
}

// Create writes a new room's record.
func Create(house *House, game Game, plan Plan) (*Room, error) {
	var id [12]byte
	rand.Read(id[:])
	first := Record{
		ID: hex.EncodeToString(id[:]), Created: time.Now().UTC(), Chain: house.Ledger.Chain(), Game: game.Description.Name, Address: game.Address,
		Plan: plan, Accepts: map[int]protocol.Accept{}, Played: map[int]Result{},
	}
	rand.Read(first.Secret[:])
	if data, err := record.Encode(recordKind, first); err != nil || len(data) > maxPlan {
		return nil, ErrTooLarge
	}
	if err := house.write(first); err != nil {
		return nil, err
	}
	return Restore(house, game, first), nil
}

// Load reads every record. It passes over a damaged one, which must not keep the others from settling.
func Load(house *House) (records []Record, err error) {
	entries, err := os.ReadDir(house.Folder())
	for _, entry := range entries {
		id, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if !isRecord {
			continue
		}
		var read Record
		problem := record.Read(house.recordFile(id), recordKind, &read)
		switch {
		case errors.Is(problem, record.ErrNewer):
			return nil, problem
		case problem == nil && (read.ID != id || !read.sound()):
			problem = fmt.Errorf("%s: its parts do not fit together", house.recordFile(id))
		}
		if problem != nil {
			house.Log.Error("a room's file is passed over; `tickproof settle` can still settle its match's folder", "error", problem)
			continue
		}
		records = append(records, read)
	}
	return records, err
}

// sound reports whether a room can rely on the record's lengths and pointers.
func (r Record) sound() bool {
	seats := len(r.Seats)
	if seats < protocol.MinSeats || seats > protocol.MaxSeats || r.Settings.Seats != seats || r.Accepts == nil || r.Played == nil {
		return false
	}
	if r.Terms == nil {
		return len(r.Accepts) == 0 && !r.Started
	}
	return r.Terms.Validate() == nil && r.Terms.ID() == r.Match && len(r.Terms.Seats) == seats && len(r.Terms.Starts) == len(r.Setups)
}

func (r Record) accepted() bool { return len(r.Accepts) == len(r.Seats) }

func (r Record) derive(use string, index int) [32]byte {
	mac := hmac.New(sha256.New, r.Secret[:])
	fmt.Fprintf(mac, "%s %d", use, index)
	return [32]byte(mac.Sum(nil))
}

func (r Record) ticket(index int) string {
	secret := r.derive("ticket", index)
	return base64.RawURLEncoding.EncodeToString(secret[:18])
}

// save changes the record, unless the change cannot be written.
func (r *Room) save(change func(*Record)) error {
	next := r.record
	next.Seats, next.Accepts, next.Played = slices.Clone(next.Seats), maps.Clone(next.Accepts), maps.Clone(next.Played)
	change(&next)
	if err := r.house.write(next); err != nil {
		return err
	}
	r.record = next
	return nil
}

// Folder returns the folder of the records.
func (h *House) Folder() string { return filepath.Join(h.Dir, "rooms") }

func (h *House) recordFile(id string) string { return filepath.Join(h.Folder(), id+".json") }

func (h *House) write(r Record) error {
	return synced(h.Folder(), record.Write(h.recordFile(r.ID), recordKind, r, 0o600))
}

func (h *House) folder(match terms.MatchID) matchdir.Dir {
	return matchdir.Dir(filepath.Join(h.Dir, matchfile.FolderName(match)))
}

func (r *Room) folder() matchdir.Dir { return r.house.folder(r.record.Match) }

// synced follows an atomic write, which syncs the file but not its name.
func synced(folder string, written error) error {
	if written != nil || runtime.GOOS == "windows" { // which cannot sync a folder
		return written
	}
	dir, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
