package protocol

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tickproof/tickproof/internal/strict"
	"github.com/tickproof/tickproof/netplay"
)

// Version is in every message. A host and its members must have the same.
const Version = 1

// The size in bytes of the largest frame in each direction.
const (
	MaxFromHost   = 4 << 20 // an offer holds every round's setup
	MaxFromMember = 16 << 10
)

// ErrVersion refuses a message of another version.
var ErrVersion = errors.New("the host and the player must run the same release of tickproof")

// A Message is one of this package's message types, by value.
type Message interface {
	// check refuses numbers and lengths that no room could have.
	check() error
}

var (
	fromHost = kinds(Challenge{}, Welcome{}, Lobby{}, Offer{}, Roster{}, Call{}, Stall{}, Begin{}, Signed{},
		Progress{}, Settled{}, Ended{}, Refused{}, Signal{})
	fromMember = kinds(Hello{}, Accept{}, Secret{}, Ask{}, Signature{}, Quit{}, Signal{})
)

func kinds(messages ...Message) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, m := range messages {
		types[kindOf(m)] = reflect.TypeOf(m)
	}
	return types
}

func kindOf(m Message) string { return strings.ToLower(reflect.TypeOf(m).Name()) }

type envelope[Body any] struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Body    Body   `json:"body"`
}

// Encode returns a message's text frame.
func Encode(m Message) ([]byte, error) {
	return json.Marshal(envelope[Message]{Version, kindOf(m), m})
}

// DecodeFromHost reads a text frame that a member received. It checks no signature.
func DecodeFromHost(frame []byte) (Message, error) { return decode(frame, MaxFromHost, fromHost) }

// DecodeFromMember reads a text frame that a host received. It checks no signature.
func DecodeFromMember(frame []byte) (Message, error) { return decode(frame, MaxFromMember, fromMember) }

func decode(frame []byte, limit int, types map[string]reflect.Type) (Message, error) {
	if len(frame) > limit {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", len(frame), limit)
	}
	// The version is read by itself first, as a later one may differ in all else.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(frame, &head); err != nil {
		return nil, fmt.Errorf("not a lobby message: %w", err)
	}
	if head.Version != Version {
		return nil, fmt.Errorf("lobby protocol %d is not %d: %w", head.Version, Version, ErrVersion)
	}
	var e envelope[json.RawMessage]
	if err := unmarshal(frame, &e); err != nil {
		return nil, fmt.Errorf("not a lobby message: %w", err)
	}
	kind, known := types[e.Kind]
	if !known {
		return nil, fmt.Errorf("%.40q is not a kind of message that may come from there", e.Kind)
	}
	body := reflect.New(kind)
	if err := unmarshal(e.Body, body.Interface()); err != nil {
		return nil, strict.At(e.Kind, err)
	}
	m := body.Elem().Interface().(Message)
	if err := m.check(); err != nil {
		return nil, strict.At(e.Kind, err)
	}
	return m, nil
}

// unmarshal reads one object that has no key twice, and none that the struct lacks.
func unmarshal(data []byte, into any) error {
	if _, err := strict.Members(data); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// AppendPacket appends the binary frame by which a member sends a netplay packet.
func AppendPacket(frame []byte, to netplay.Set, packet []byte) []byte {
	return append(binary.BigEndian.AppendUint16(frame, uint16(to)), packet...)
}

// SplitPacket reads what [AppendPacket] wrote. The packet is a part of the frame.
func SplitPacket(frame []byte) (to netplay.Set, packet []byte, err error) {
	if len(frame) < 3 || len(frame) > 2+netplay.MaxPacket {
		return 0, nil, fmt.Errorf("a binary frame of %d bytes: want 3 to %d", len(frame), 2+netplay.MaxPacket)
	}
	return netplay.Set(binary.BigEndian.Uint16(frame)), frame[2:], nil
}
