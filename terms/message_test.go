package terms_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/NethermindEth/starknet.go/typeddata"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

// walletHash is the hash that starknet.go gives typed data.
func walletHash(t *testing.T, data []byte, signer terms.Felt) terms.Felt {
	t.Helper()
	var typed typeddata.TypedData
	require.NoError(t, json.Unmarshal(data, &typed))
	return fromJuno(must(typed.GetMessageHash(signer.String())))
}

func TestMessagesAreSNIP12(t *testing.T) {
	match := terms.MatchID{Game: terms.NewFelt(0xa), Instance: terms.NewFelt(0xb)}
	signer := first.Public().Felt
	for _, c := range []struct {
		name, members, values string
		message               terms.Message
		pinned                string
	}{
		{
			"Seat", `{"name": "seat", "type": "u128"}, {"name": "commitments", "type": "felt*"}`,
			`"seat": 1, "commitments": ["0x7", "0x8"]`,
			terms.SeatMessage(chain, match, 1, []terms.Felt{terms.NewFelt(7), terms.NewFelt(8)}),
			"0x015f67f473749c90f8c4e3b9a8dc15129f4be15d5020532c3cc2c3ffadd1d5b9",
		}, {
			"Vouch", `{"name": "key", "type": "felt"}`, `"key": "0xc"`,
			terms.VouchMessage(chain, match, terms.PublicKey{Felt: terms.NewFelt(0xc)}),
			"0x00e361a04ac187888d0acab19d943623349eccd64d55de8845e003c3fdcbe735",
		}, {
			"Ask", `{"name": "round", "type": "u128"}`, `"round": 2`,
			terms.AskMessage(chain, match, 2),
			"0x03ec930b95915558e0f80be278ee369d36fb2f6229aa21fe226a8f52256b0d4c",
		}, {
			"Transcript", `{"name": "round", "type": "u128"}, {"name": "seed", "type": "u128"}, {"name": "transcript", "type": "u256"}`,
			`"round": 2, "seed": 4294967295, "transcript": {"low": "0x2833e84879b9709143e1f593f0000001", "high": "0x30644e72e131a029b85045b68181585d"}`,
			terms.TranscriptMessage(chain, match, 2, 1<<32-1, hashOf(bn254Order)),
			"0x00bc6ca7b8b0c8440a514bba281710356dca99ba011094012e4b91b0e2452b39",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			written := fmt.Appendf(nil, `{
				"types": {
					"StarknetDomain": [
						{"name": "name", "type": "shortstring"}, {"name": "version", "type": "shortstring"},
						{"name": "chainId", "type": "shortstring"}, {"name": "revision", "type": "shortstring"}
					],
					%[1]q: [{"name": "game", "type": "ContractAddress"}, {"name": "instance", "type": "felt"}, %[2]s]
				},
				"primaryType": %[1]q,
				"domain": {"name": "tickproof", "version": "1", "chainId": "SN_SEPOLIA", "revision": "1"},
				"message": {"game": "0xa", "instance": "0xb", %[3]s}
			}`, c.name, c.members, c.values)
			hash := c.message.Hash(signer)
			require.Equal(t, walletHash(t, written, signer), hash)
			require.Equal(t, walletHash(t, must(json.Marshal(c.message)), signer), hash)
			require.Equal(t, c.pinned, hash.String())
		})
	}
}

func TestTypedDataNamesTheChainAsAWalletDoes(t *testing.T) {
	message := terms.VouchMessage(chain, terms.MatchID{}, first.Public())
	require.Contains(t, string(must(json.Marshal(message))), `"chainId":"0x534e5f5345504f4c4941"`)
}

func TestNetworkMessagesAreSNIP12(t *testing.T) {
	match, signer := terms.MatchID{Game: terms.NewFelt(0xa), Instance: terms.NewFelt(0xb)}, first.Public().Felt
	for _, message := range []terms.Message{
		terms.ChallengeMessage(chain, terms.NewFelt(7), hashOf(bn254Order)), terms.NetplayMessage(chain, match, hashOf(bn254Order)),
	} {
		require.Equal(t, walletHash(t, must(json.Marshal(message)), signer), message.Hash(signer))
	}
}

func TestANetplaySeedFollowsFromTheKeyAndTheChain(t *testing.T) {
	seed := first.NetplaySeed(chain)
	require.Equal(t, seed, must(terms.ParsePrivateKey(first.Export())).NetplaySeed(chain))
	require.NotEqual(t, seed, first.NetplaySeed(terms.NewFelt(1)))
	require.NotEqual(t, seed, terms.NewPrivateKey().NetplaySeed(chain))
}

func TestTranscriptMessageHasEveryBitOfTheHash(t *testing.T) {
	seen := map[terms.Felt]bool{}
	hashes := []terms.Hash{{}, hashOf(starkPrime), hashOf(bn254Order)}
	for bit := range 256 {
		var h terms.Hash
		h[bit/8] = 1 << (bit % 8)
		hashes = append(hashes, h)
	}
	for _, h := range hashes {
		seen[terms.TranscriptMessage(chain, terms.MatchID{}, 0, 0, h).Hash(terms.Felt{})] = true
	}
	require.Len(t, seen, len(hashes))
}
