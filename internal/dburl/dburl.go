// Package dburl reads where the index or the queue is to be kept. No error of it can show a password.
package dburl

import (
	"errors"
	"strings"
)

var (
	errKind = errors.New("database must be the path of an SQLite file, or postgres://user:password@host/name")

	// ErrMalformed quotes nothing: in a malformed URL, any part might be the password.
	ErrMalformed = errors.New("the database's URL is not valid: want postgres://user:password@host:port/name?option=value, " +
		"with any @, /, ?, # or % within a part percent-encoded, and any file that it names readable")
)

// Cut tells a PostgreSQL URL, of which it returns what follows the scheme, from a file's path.
// Its error goes after words such as "the queue's".
func Cut(dsn string) (rest string, isPostgres bool, err error) {
	scheme, rest, isURL := strings.Cut(dsn, "://")
	switch scheme = strings.ToLower(scheme); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return rest, true, nil
	case isURL || dsn == "" || strings.Contains(scheme, "password=") || strings.HasPrefix(scheme, "postgres:"):
		return "", false, errKind
	}
	return "", false, nil
}

// Parse reads what [Cut] returns, with pgx's or pgxpool's ParseConfig.
func Parse[Config any](rest string, parse func(string) (*Config, error)) (*Config, error) {
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, ErrMalformed
	}
	config, err := parse("postgres://" + rest)
	if err != nil {
		return nil, ErrMalformed
	}
	return config, nil
}
