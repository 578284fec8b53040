package page

import (
	"archive/zip"
	"bytes"
	"fmt"
	"syscall/js"
	"time"

	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/terms"
)

// A store is the browser's storage, through the page's scripts.
type store struct {
	tab js.Value
	key terms.PublicKey
}

func (s store) Keep(match terms.MatchID, name string, data []byte) error {
	return stored(await(s.tab.Call("keep", matchfile.FolderName(match), name, toArray(data))))
}

func (s store) Remember(match terms.MatchID, entry []byte) error {
	return stored(catch(func() { s.journal(match).Call("append", string(entry)) }))
}

func (s store) Recall(match terms.MatchID) (text []byte, err error) {
	err = stored(catch(func() { text = []byte(s.journal(match).Call("read").String()) }))
	return text, err
}

// journal is by key too, as two tabs may hold two seats of a match.
func (s store) journal(match terms.MatchID) js.Value {
	return s.tab.Call("journal", match.Instance.String()+" "+s.key.String())
}

func stored(err error) error {
	if err != nil {
		return fmt.Errorf("this browser cannot store the match: %w; free some space for this site, and reload the page", err)
	}
	return nil
}

// zipFiles packs an array of {folder, name, data, saved}.
func zipFiles(files js.Value) js.Value {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := range files.Length() { // nothing fails, as it is all in memory
		file := files.Index(i)
		part, _ := archive.CreateHeader(&zip.FileHeader{
			Name: file.Get("folder").String() + "/" + file.Get("name").String(), Method: zip.Deflate,
			Modified: time.UnixMilli(int64(file.Get("saved").Float())),
		})
		_, _ = part.Write(fromArray(file.Get("data")))
	}
	_ = archive.Close()
	return toArray(packed.Bytes())
}
