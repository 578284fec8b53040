package auth

// A Window takes each of a sender's packets once. It remembers the last 64
// sequence numbers of the newest epoch, and refuses anything older.
type Window struct {
	epoch  uint32
	newest uint64
	seen   uint64 // bit i is for newest-i
}

// An Age says how a packet stands to those before it.
type Age uint8

// The ages.
const (
	Replayed Age = iota // it was taken before, or is too old to tell
	Late                // a newer one overtook it
	Newest
	Resumed // it is the first of an epoch
)

// Take notes a packet, and returns its age.
func (w *Window) Take(epoch uint32, sequence uint64) Age {
	switch {
	case w.seen == 0 || epoch > w.epoch:
		*w = Window{epoch, sequence, 1}
		return Resumed
	case epoch < w.epoch:
		return Replayed
	case sequence > w.newest:
		w.newest, w.seen = sequence, w.seen<<(sequence-w.newest)|1
		return Newest
	}
	bit := uint64(1) << (w.newest - sequence)
	if bit == 0 || w.seen&bit != 0 {
		return Replayed
	}
	w.seen |= bit
	return Late
}

// Epoch returns the sender's newest epoch, if any packet has come.
func (w *Window) Epoch() (epoch uint32, ok bool) { return w.epoch, w.seen != 0 }
