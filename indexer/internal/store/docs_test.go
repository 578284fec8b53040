package store_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/indextest"
)

func schemaPage(t *testing.T) string {
	page, err := os.ReadFile("../../../docs/schema.md")
	require.NoError(t, err)
	return string(page)
}

func TestTheDocumentedQueriesAnswerAlikeOnEachEngine(t *testing.T) {
	examples, events := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(schemaPage(t), -1), stream(20)
	require.NotEmpty(t, examples)
	answers := map[string][]string{}
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		indextest.Fill(t, indextest.Open(t, dsn), events)
		for _, example := range examples {
			query := example[1]
			rows := indextest.Rows(t, indextest.SQL(t, dsn), query)
			require.NotEmpty(t, rows, query)
			if answers[query] != nil {
				require.Equal(t, answers[query], rows, query)
			}
			answers[query] = rows
		}
	})
}

func TestTheViewsSayWhatTheReaderDoes(t *testing.T) {
	events := stream(20)
	o, rounds, values, latest := newOracle(events), 0, 0, 0
	for _, s := range o.matches {
		rounds += s.Rounds
		for _, c := range s.components {
			if values += len(c.Values); c.Round == s.Rounds-1 {
				latest += len(c.Values)
			}
		}
	}
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		indextest.Fill(t, indextest.Open(t, dsn), events)
		db := indextest.SQL(t, dsn)
		for from, want := range map[string]int{"matches": len(o.matches), "results": rounds, "components": values, "components WHERE latest": latest} {
			require.Len(t, indextest.Rows(t, db, "SELECT * FROM "+from), want, from)
		}
		s := queries{oracle: o}.decidedDuel()
		require.Equal(t, []string{s.Seats[s.Winner].Key.String()}, indextest.Rows(t, db, "SELECT winner FROM matches WHERE instance = '"+s.Instance.String()+"'"))
	})
}

func TestEveryColumnIsDocumented(t *testing.T) {
	dsn, page := indextest.SQLite(t), schemaPage(t)
	indextest.Open(t, dsn)
	for _, row := range indextest.Rows(t, indextest.SQL(t, dsn), `SELECT s.name, c.name FROM sqlite_schema s, pragma_table_info(s.name) c
		WHERE s.name NOT IN ('tickproof_index_version', 'sqlite_sequence')`) {
		table, column, _ := strings.Cut(row, "|")
		require.Regexp(t, "(?m)^\\| `"+table+"` \\|.*`"+column+"`", page)
	}
}
