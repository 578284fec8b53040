package store

import (
	"database/sql"
	"encoding"
	"encoding/json"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func orNull(n int64) any {
	if n == 0 {
		return nil
	}
	return n
}

func feltOrNull(f terms.Felt) any {
	if f.IsZero() {
		return nil
	}
	return f.String()
}

func seatOrNull(winner world.Winner) any {
	if winner == world.Nobody {
		return nil
	}
	return int64(winner)
}

func jsonList[N int | int64](numbers []N) string {
	text, _ := json.Marshal(append([]N{}, numbers...)) // numbers always encode
	return string(text)
}

// asText scans a felt or a hash. NULL is 0.
type asText struct{ into encoding.TextUnmarshaler }

var zeroText = terms.Hash{}.String()

func (t asText) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil {
		return err
	}
	if !text.Valid {
		text.String = zeroText
	}
	return t.into.UnmarshalText([]byte(text.String))
}

// asJSON scans JSON. NULL changes nothing.
type asJSON struct{ into any }

func (j asJSON) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.into)
}
