package world

import (
	"encoding/json"
	"fmt"
)

// A Winner is a seat, counted from 0, or [Nobody]. In JSON it is a number or null.
type Winner int

// Nobody wins a draw.
const Nobody Winner = -1

func (w Winner) String() string {
	if w == Nobody {
		return "nobody"
	}
	return fmt.Sprintf("player %d", int(w))
}

// MarshalJSON writes the seat, or null.
func (w Winner) MarshalJSON() ([]byte, error) {
	if w == Nobody {
		return []byte("null"), nil
	}
	return json.Marshal(int(w))
}

// UnmarshalJSON reads a seat, or null.
func (w *Winner) UnmarshalJSON(data []byte) error {
	var seat *uint16
	if err := json.Unmarshal(data, &seat); err != nil {
		return fmt.Errorf("a winner is a seat from 0, or null: %w", err)
	}
	if *w = Nobody; seat != nil {
		*w = Winner(*seat)
	}
	return nil
}
