// Package chunk makes the circuit that proves a run of ticks, and its witness.
//
// A chunk is one copy of a program's Setup and Open templates, many of its Tick, one of its
// Close, a budget of rows for each table, and the hashes that make the public inputs.
package chunk
