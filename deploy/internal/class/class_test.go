package class

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/NethermindEth/starknet.go/hash"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/internal/class/cairo"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/world"
)

func zipped(t testing.TB, text string) []byte {
	var data bytes.Buffer
	zipper := gzip.NewWriter(&data)
	zipper.Comment = "so that the bytes differ from Write's"
	_, err := zipper.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	return data.Bytes()
}

func position(t *testing.T) *Class {
	c, err := Component(world.TypeFor[components.Position](), nil)
	require.NoError(t, err)
	return c
}

func TestSierraIsAFreshCopyWithTheStatedHash(t *testing.T) {
	c := position(t)
	require.Equal(t, "components.Position", c.Name)
	for range 2 {
		sierra, err := c.Sierra()
		require.NoError(t, err)
		require.Equal(t, c.Hash, felts.FromJuno(hash.ClassHash(sierra)))
		sierra.SierraProgram[0].SetUint64(99)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	good, err := fs.ReadFile(embedded, library+"/components_position"+Extension)
	require.NoError(t, err)
	for want, data := range map[string][]byte{
		"not a class file: gzip: invalid header":                       []byte("version https://git-lfs.github.com/spec/v1"),
		"not a class file: unexpected EOF":                             good[:len(good)/2],
		"not a class file: it lacks a version":                         zipped(t, "{}"),
		"not a class file: it unzips to more than 16 MB":               zipped(t, strings.Repeat(" ", maxFile+1)),
		"its format is 2, and this one reads 1; upgrade tickproof":     zipped(t, `{"hash": "of another sort", "name": 1, "version": 2}`),
		`not a class file: "12" is not a felt: want 0x and up to 64 h`: zipped(t, `{"version": 1, "hash": "12"}`),
	} {
		_, err := Read(fstest.MapFS{"x.class.gz": {Data: data}}, "x.class.gz")
		require.ErrorContains(t, err, "x.class.gz: ")
		require.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version": 1, "hash": "0x1", "sierra": {"sierra_program": ["0x1"], "abi": []}}`)
	f.Add(`{"version": 2}`)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parse(zipped(t, text)); err == nil {
			require.False(t, c.Hash.IsZero())
			sierra, err := c.Sierra()
			require.NotEqual(t, sierra == nil, err == nil)
		}
	})
}

func TestAFileIsRewrittenOnlyForNewContent(t *testing.T) {
	c, path := position(t), filepath.Join(t.TempDir(), "new", "x"+Extension)
	read := func() []byte {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return data
	}
	require.NoError(t, c.Write(path))
	text, err := unzip(read())
	require.NoError(t, err)
	rezipped := zipped(t, string(text))
	require.NoError(t, os.WriteFile(path, rezipped, 0o600))
	require.NoError(t, c.Write(path))
	require.Equal(t, rezipped, read())

	c.Source = "another"
	require.NoError(t, c.Write(path))
	back, err := ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, c, back)

	newer := zipped(t, `{"version": 2}`)
	require.NoError(t, os.WriteFile(path, newer, 0o600))
	require.ErrorIs(t, c.Write(path), ErrNewer)
	require.Equal(t, newer, read())
}

func TestAClassIsUsedOnlyForItsOwnSource(t *testing.T) {
	const cure = "in the game's module, run `go generate ./...` and then `tickproof compile`, and build again"
	own := world.TypeFor[components.Position]() // a game's, with the library's name
	own.Members[2].Type.Name = "int16"
	dir := t.TempDir()
	_, err := Component(own, os.DirFS(dir))
	require.EqualError(t, err, "components.Position has no compiled contract; "+cure)

	c, path := position(t), filepath.Join(dir, "components_position"+Extension)
	require.NoError(t, c.Write(path))
	_, err = Component(own, os.DirFS(dir))
	require.EqualError(t, err, "components.Position: its compiled contract is stale, since the type or tickproof has changed; "+cure)

	text, err := cairo.Contract(own)
	require.NoError(t, err)
	c.Source = moduleSource("components_position", text).Digest()
	require.NoError(t, c.Write(path))
	found, err := Component(own, os.DirFS(dir))
	require.NoError(t, err)
	require.Equal(t, c, found)
}

func TestADigestCoversEveryCrateButNotLineEndings(t *testing.T) {
	dir := t.TempDir()
	digest := func(name, text string) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		s, err := Project("x", "x::X", filepath.Join(dir, "x"))
		if err != nil {
			return err.Error()
		}
		return s.Digest()
	}
	require.Contains(t, digest("x/cairo_project.toml", "[crate_roots]\nshared = \"../shared\"\n"), "no such file")
	first := digest("shared/deep/part.cairo", "mod a;\n")
	require.Len(t, first, 64)
	require.Equal(t, first, digest("shared/deep/part.cairo", "mod a;\r\n"))
	require.Equal(t, first, digest("shared/README.md", "notes"))
	require.NotEqual(t, first, digest("shared/deep/part.cairo", "mod b;\n"))
}
