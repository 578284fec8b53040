// Package node talks to a Starknet node over JSON-RPC 0.9 or 0.10. It knows nothing about games.
//
//   - Connect: [Dial].
//   - Read accepted state: [Node.Head], [Node.Block], [Node.Call], [Node.ClassAt], [Node.Declared],
//     [Node.Events], [Node.Receipt].
//   - Write, exactly once: [Node.Sender], then [Sender.Invoke] and [Sender.Declare]; [Deployment].
//   - Ask the price: [Sender.Estimate].
//   - Learn why a contract refused: [Revert].
//   - Drive a devnet: [Node.Predeployed], [Node.Mine], [Node.Advance].
//
// Every wait ends with its context, or else at a limit: 10 seconds to dial, 2 minutes for one reply,
// 5 minutes for a request with its retries, and 10 minutes for a transaction once its turn has come.
// No error shows more of the node's URL than its scheme and host.
package node
