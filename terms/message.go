package terms

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/NethermindEth/juno/core/crypto"
)

// A Message is SNIP-12 typed data, revision 1. Its JSON is what a wallet asks for.
type Message struct {
	chain Felt
	body  structure
}

// SeatMessage is what a key signs to take its seat. The instance id stands for the terms.
func SeatMessage(chain Felt, match MatchID, seat int, commitments []Felt) Message {
	return newMessage(chain, match, "Seat", numberMember("seat", int64(seat)),
		member{Name: "commitments", Type: "felt*", hash: poseidon(commitments...), value: append([]Felt{}, commitments...)})
}

// VouchMessage is what an account signs to let a key play one match in its name.
func VouchMessage(chain Felt, match MatchID, key PublicKey) Message {
	return newMessage(chain, match, "Vouch", feltMember("key", "felt", key.Felt))
}

// AskMessage is what a player signs to ask the others for a round's secrets.
func AskMessage(chain Felt, match MatchID, round int) Message {
	return newMessage(chain, match, "Ask", numberMember("round", int64(round)))
}

// TranscriptMessage is what players and referees sign to say which inputs a round had.
func TranscriptMessage(chain Felt, match MatchID, round int, seed uint32, transcript Hash) Message {
	return newMessage(chain, match, "Transcript", numberMember("round", int64(round)), numberMember("seed", int64(seed)),
		hashMember("transcript", transcript))
}

func newMessage(chain Felt, match MatchID, name string, members ...member) Message {
	head := []member{feltMember("game", "ContractAddress", match.Game), feltMember("instance", "felt", match.Instance)}
	return Message{chain, structure{name, append(head, members...)}}
}

// Hash returns what the signer signs. An account is named by its address, and a bare key by its public key.
func (m Message) Hash(signer Felt) Felt {
	return poseidon(shortString("StarkNet Message"), m.domain().hash(), signer, m.body.hash())
}

// MarshalJSON writes the types, the domain and the message.
func (m Message) MarshalJSON() ([]byte, error) {
	domain := m.domain()
	return json.Marshal(map[string]any{
		"types":       map[string][]member{domain.name: domain.members, m.body.name: m.body.members},
		"primaryType": m.body.name,
		"domain":      domain.values(),
		"message":     m.body.values(),
	})
}

func (m Message) domain() structure {
	const name = "tickproof"
	// SNIP-12 reads a short string of digits as a number, so "1" is 1 and not 0x31.
	one := func(field string) member {
		return member{Name: field, Type: "shortstring", hash: NewFelt(1), value: "1"}
	}
	return structure{"StarknetDomain", []member{
		{Name: "name", Type: "shortstring", hash: shortString(name), value: name},
		one("version"),
		// A wallet compares this with its own chain's id as text, which has no leading zeros.
		{Name: "chainId", Type: "shortstring", hash: m.chain, value: fmt.Sprintf("%#x", new(big.Int).SetBytes(m.chain.number[:]))},
		one("revision"),
	}}
}

type structure struct {
	name    string
	members []member
}

type member struct {
	Name string `json:"name"`
	Type string `json:"type"`

	hash       Felt   // what the member adds to its structure's hash
	value      any    // the same for JSON
	definition string // of its type, if that is a structure; no message has two
}

func feltMember(name, kind string, f Felt) member {
	return member{Name: name, Type: kind, hash: f, value: f}
}

func numberMember(name string, n int64) member {
	return member{Name: name, Type: "u128", hash: integer(n), value: strconv.FormatUint(uint64(n), 10)}
}

func hashMember(name string, h Hash) member {
	low, high := h.Split()
	u256 := structure{"u256", []member{feltMember("low", "u128", low), feltMember("high", "u128", high)}}
	return member{Name: name, Type: u256.name, hash: u256.hash(), value: u256.values(), definition: u256.signature()}
}

// signature returns the text whose hash is the structure's type hash.
func (s structure) signature() string {
	var members []string
	var definitions string
	for _, m := range s.members {
		members = append(members, fmt.Sprintf("%q:%q", m.Name, m.Type))
		definitions += m.definition
	}
	return fmt.Sprintf("%q(%s)%s", s.name, strings.Join(members, ","), definitions)
}

func (s structure) hash() Felt {
	typeHash := crypto.StarknetKeccak([]byte(s.signature()))
	felts := []Felt{{typeHash.Bytes()}}
	for _, m := range s.members {
		felts = append(felts, m.hash)
	}
	return poseidon(felts...)
}

func (s structure) values() map[string]any {
	values := make(map[string]any, len(s.members))
	for _, m := range s.members {
		values[m.Name] = m.value
	}
	return values
}
