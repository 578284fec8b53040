package starknet

// OnChainGame is OnChain for a game with no circuit.
var OnChainGame = onChain
