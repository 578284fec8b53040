package sqldb

import "strings"

// The rows in one statement. PostgreSQL pays for each round trip, and SQLite for long lists of parameters.
var (
	postgresChunks = []int{256, 32, 4, 1}
	sqliteChunks   = []int{8, 1}
)

// Rows are waiting to be inserted into one table.
type Rows struct {
	into, conflict string
	width          int
	values         []any
}

// NewRows takes a table with its columns, such as "seats (id, wins)", and an ON CONFLICT clause or "".
func NewRows(into, conflict string) *Rows {
	return &Rows{into: into, conflict: conflict, width: strings.Count(into, ",") + 1}
}

// Add adds a row.
func (r *Rows) Add(values ...any) { r.values = append(r.values, values...) }

// Len returns the number of rows that are waiting.
func (r *Rows) Len() int { return len(r.values) / r.width }

// Insert inserts the rows, and empties them.
func (t *Tx) Insert(tables ...*Rows) error {
	// Any failure ends the transaction, so SQLite need keep no journal to undo one statement.
	chunks, insert := sqliteChunks, "INSERT OR FAIL INTO "
	if t.postgres {
		chunks, insert = postgresChunks, "INSERT INTO "
	}
	for _, r := range tables {
		rest := r.values
		for _, rows := range chunks {
			size := rows * r.width
			if len(rest) < size {
				continue
			}
			query := insert + r.into + " VALUES " + Tuple(r.width) + strings.Repeat(","+Tuple(r.width), rows-1) + " " + r.conflict
			for ; len(rest) >= size; rest = rest[size:] {
				if _, err := t.Exec(query, rest[:size]...); err != nil {
					return err
				}
			}
		}
		clear(r.values)
		r.values = r.values[:0]
	}
	return nil
}

// Tuple returns n parameters in brackets. There must be at least one.
func Tuple(n int) string { return "(?" + strings.Repeat(",?", n-1) + ")" }
