package components

// Command is a player's input for one turn of a board or strategy game, in 8 bytes. What its
// values mean is up to the game, which may narrow them where it uses the component, as in
// `range:"Opcode=0..2 Flags=0"`. The zero Command should mean doing nothing.
type Command struct {
	Opcode   uint8  // what to do
	Flags    uint8  // how
	Entity   uint16 // the target entity
	Position uint32 // the target position; on a grid, x is the low 16 bits and y the high
}
