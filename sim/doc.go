// Package sim is the deterministic ground that games stand on.
//
//   - For fixed-point numbers, use a [Scale], with [MulDiv], [Clamp] and [Length].
//   - For random numbers, keep a [Rand] in the state.
//   - For collisions, use a [Box]; for a map's walls, [Boxes].
//   - To make a seldom-taken path cheap to prove, call [Rare].
//   - To read and write recorded rounds, use [ReadTranscript] and [Transcript.WriteFile].
//   - To check a round against its recorded state hashes, use [Transcript.Replay].
package sim
