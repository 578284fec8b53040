package terms

import (
	"crypto/hmac"
	"crypto/sha256"
)

// ChallengeMessage is what a key signs to enter a host's lobby. The nonce is the host's. The
// context is a hash of all that the signature must not be moved away from, such as the room.
// No ledger takes this message.
func ChallengeMessage(chain, nonce Felt, context Hash) Message {
	return Message{chain, structure{"Challenge", []member{feltMember("nonce", "felt", nonce), hashMember("context", context)}}}
}

// NetplayMessage is what a player or a referee signs to say which key authenticates its
// packets in a match. No ledger takes this message.
func NetplayMessage(chain Felt, match MatchID, key Hash) Message {
	return newMessage(chain, match, "Netplay", hashMember("key", key))
}

// NetplaySeed returns the seed of the key that authenticates this key's packets. It follows from
// the private key, so a player who comes back has the same one. Keep it as secret as that.
func (k PrivateKey) NetplaySeed(chain Felt) [32]byte {
	scalar, tag := k.scalar(), shortString("tickproof.netplay")
	mac := hmac.New(sha256.New, scalar[:])
	mac.Write(tag.number[:])
	mac.Write(chain.number[:])
	return [32]byte(mac.Sum(nil))
}
