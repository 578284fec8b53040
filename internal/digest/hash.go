package digest

// Where a number of ticks starts in the word that it shares with the random stream or the winner.
const (
	RandomBits = 32
	WinnerBits = 16
)

// A Hasher builds hashes from a two-to-one compression. W's zero value must be the word 0.
type Hasher[W any] func(left, right W) W

// Tree hashes words as a binary tree, the left half the larger. A game fixes the number of
// words, so no length is needed; and a circuit pays nothing for a subtree of literals.
func (compress Hasher[W]) Tree(words []W) (root W) {
	switch len(words) {
	case 0:
		return root
	case 1:
		return words[0]
	}
	half := (len(words) + 1) / 2
	return compress(compress.Tree(words[:half]), compress.Tree(words[half:]))
}

// State hashes a state, given the Tree of its constants.
func (compress Hasher[W]) State(constants W, variables []W) W {
	return compress(constants, compress.Tree(variables))
}

// Log hashes the inputs so far: the chain over every full word, and the word being filled.
func (compress Hasher[W]) Log(chain, pending W) W { return compress(chain, pending) }

// Link hashes all that one chunk hands to the next. counters is random + ticks·2^RandomBits.
func (compress Hasher[W]) Link(state, counters, log W) W {
	return compress(compress(state, counters), log)
}

// Transcript hashes the inputs with their number.
func (compress Hasher[W]) Transcript(log, ticks W) W { return compress(log, ticks) }

// Result hashes how a round ended. counters is the winner's ID + ticks·2^WinnerBits.
func (compress Hasher[W]) Result(posted []W, counters W) W {
	return compress(compress.Tree(posted), counters)
}
