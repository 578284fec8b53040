//go:build unix

package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These give a file the version 99.

func newerText(t *testing.T, path string) { rewrite(t, path, `(format"?(: ?| = ))\d+`, "${1}99") }

func newerTables(statement string) func(*testing.T, string) {
	return func(t *testing.T, path string) { query(t, path, statement) }
}

// newerHead is for a key's or a ceremony's file, whose head is a line, the version, a length, that many bytes and a checksum.
func newerHead(lengthBytes int) func(*testing.T, string) {
	return func(t *testing.T, path string) {
		data := contents(t, path)
		version := bytes.IndexByte(data, '\n') + 1
		binary.BigEndian.PutUint16(data[version:], 99)
		end := version + 2 + lengthBytes
		end += int(binary.BigEndian.Uint16(data[end-2:]))
		sum := sha256.Sum256(data[:end])
		copy(data[end:], sum[:])
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}
}

func TestANewerFileIsNamedAndLeftAlone(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		p.write("exported.keys", string(p.bundle()))
		p.run("ceremony", "init", "--beacon", "b", "-o", "begun.ceremony")
		signed := expected[matchReport](p, "signed")
		const listen = " --listen 127.0.0.1:0"
		for _, c := range []struct {
			file, command string
			change        func(*testing.T, string)
		}{
			{"program.json", "deploy", newerText},
			{"tickproof.deployments.json", "deploy", newerText},
			{"tickproof.toml", "deploy --network stored", newerText},
			{"setup.json", "match open new --setup setup.json --seat " + signed.Terms.Seats[0].Key.String() + " --seat " + signed.Terms.Seats[1].Key.String(), newerText},
			{"proof.json", "verify proof.json", newerText},
			{"abandoned/round-0.json", "replay abandoned/round-0.json", newerText},
			{"signed/match.json", "match status signed", newerText},
			{"signed/round-0.secret-0.json", "match secret signed --home one", newerText},
			{"signed/round-0.signature-0.json", "match sign signed --home one", newerText},
			{"signed/round-0.signature-1.json", "settle signed", newerText},
			{"vouched/voucher-0.json", "match join vouched --home one", newerText},
			{"one/player.key", "match key --home one", newerText},
			{"one/signed/" + signed.Match.Instance.String() + "/round-0.json", "match sign signed --home one", newerText},
			{"home/referee.key", "host --referee --no-worker" + listen, newerText},
			{"home/matches/rooms/*.json", "host --no-worker" + listen, newerText},
			{"home/keys/*/verifying.key", "keys make", newerHead(2)},
			{"home/keys/*/proving.key", "settle signed", newerHead(2)},
			{"exported.keys", "keys import exported.keys", newerHead(2)},
			{"begun.ceremony", "ceremony contribute begun.ceremony --name one", newerHead(4)},
			{"home/ledger.db", "deploy", newerTables("INSERT INTO tickproof_ledger_version (version_id, is_applied) VALUES (99, 1)")},
			{"home/index/*.db", "serve" + listen, newerTables("INSERT INTO tickproof_index_version (version_id, is_applied) VALUES (99, 1)")},
			{"home/queue.db", "jobs", newerTables("INSERT INTO tickproof_queue_version VALUES (99)")},
		} {
			path := only(t, p.path(c.file))
			old := contents(t, path)
			c.change(t, path)
			newer := contents(t, path)
			message := p.fails(strings.Fields(c.command)...)
			assert.Regexp(t, filepath.Base(path)+`: .*\b99\b.*\b\d+\b.*upgrade`, message, c.file)
			assert.NotContains(t, message, "keys remove", c.file)
			assert.True(t, bytes.Equal(newer, contents(t, path)), "%s was changed", c.file)
			require.NoError(t, os.WriteFile(path, old, 0o600))
		}
	})
}
