package datagram

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
)

var key = bytes.Repeat([]byte{7}, KeySize)

func TestTheFormatIsAsDocumented(t *testing.T) {
	data := NewSealer(0x0a0b0c0d, key).Seal(nil, Header{Kind: Send, To: 0x0102, Sequence: 9}, []byte("hi"))
	require.Equal(t, "81"+"05"+"0102"+"0a0b0c0d"+"0000000000000009"+"6869"+"d25f0ea79bc6a821de20fa2a548d5e2b", hex.EncodeToString(data))
}

func TestTheLargestPacketFitsTheSmallestIPv6MTU(t *testing.T) {
	const ipv6, udp = 40, 8
	sealer := NewSealer(1, key)
	data := sealer.Seal(nil, Header{Kind: Send}, make([]byte, netplay.MaxPacket))
	require.LessOrEqual(t, ipv6+udp+len(data), 1280)
	_, _, ok := Parse(data)
	require.True(t, ok)
	_, _, ok = Parse(sealer.Seal(nil, Header{Kind: Send}, make([]byte, netplay.MaxPacket+1)))
	require.False(t, ok)
}

func TestEveryBitIsSealed(t *testing.T) {
	sealer := NewSealer(1, key)
	data := sealer.Seal(nil, Header{Kind: Send, To: 2, Sequence: 3}, []byte("packet"))
	require.True(t, sealer.Verify(data))
	require.False(t, NewSealer(1, make([]byte, KeySize)).Verify(data))
	for bit := range 8 * len(data) {
		changed := bytes.Clone(data)
		changed[bit/8] ^= 1 << (bit % 8)
		require.False(t, sealer.Verify(changed), "bit %d", bit)
		require.False(t, sealer.Verify(data[:bit/8]), "cut at %d", bit/8)
	}
}

func FuzzParse(f *testing.F) {
	for kind := range Deliver + 2 {
		for _, size := range []int{0, NonceSize} {
			f.Add(NewSealer(1, key).Seal(nil, Header{Kind: kind, To: 6, Sequence: 5}, make([]byte, size)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if header, body, ok := Parse(data); ok {
			require.LessOrEqual(t, len(body), netplay.MaxPacket)
			again := NewSealer(header.Ticket, key).Seal(nil, header, body)
			require.Equal(t, data[:len(data)-tagSize], again[:len(again)-tagSize])
		}
	})
}
