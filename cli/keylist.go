package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/internal/guard"
)

type keyList struct {
	Dir   string     `json:"folder"`
	Keys  []keyEntry `json:"keys"`
	Error string     `json:"error,omitempty"`
}

type keyEntry struct {
	circuits.KeyInfo
	Checked bool `json:"checked"` // against the circuit, beyond its checksums
}

// survey lists a home's keys, with the problems that their checksums show.
func (a *app) survey(ctx context.Context, h home.Home) (keyList, error) {
	a.progress.Begin("reading key files")
	infos, err := guard.Wait(ctx, h.Keys().List)
	list := keyList{Dir: h.Keys().Dir, Keys: []keyEntry{}}
	for _, info := range infos {
		list.Keys = append(list.Keys, keyEntry{KeyInfo: info})
	}
	return list, err
}

// check tests keys against the circuit that their game has today. What is wrong with them goes in the entry.
func (a *app) check(ctx context.Context, h home.Home, e *keyEntry, circuit *circuits.Circuit) error {
	switch {
	case e.Problem != "":
		return nil
	case e.Circuit != circuit.Hash():
		e.outdate()
		return nil
	case !e.VerifyOnly: // listing has checked a verifying key's points
		if err := h.Keys().Check(ctx, circuit, e.Key, a.progress.Report); spoilt(err) {
			e.Problem = err.Error()
		} else if err != nil {
			return err
		}
	}
	e.Checked = true
	return nil
}

func (e *keyEntry) outdate() {
	e.Checked = true
	e.Problem = fmt.Sprintf("%s: %v: it is for another version of %s, which alone can use it. "+
		"Keep it for as long as that version is deployed, since new keys settle none of its rounds", e.Path, circuits.ErrStaleKey, e.Game)
}

// conclude returns the list, and an error that names each bad file with its remedy.
func (a *app) conclude(list keyList) (report, error) {
	var problems []string
	for _, e := range list.Keys {
		if e.Problem != "" {
			problems = append(problems, e.Problem+".\n"+a.remedy(e.KeyInfo))
		}
	}
	if list.Error = strings.Join(problems, "\n\n"); list.Error != "" {
		return list, errors.New(list.Error)
	}
	return list, nil
}

func (l keyList) writeText(w io.Writer) {
	if len(l.Keys) == 0 {
		fmt.Fprintf(w, "There are no keys in %s\n", l.Dir)
		return
	}
	fmt.Fprintf(w, "Keys in %s\n\n", l.Dir)
	rows, development := []string{"game\tchunk\tcircuit\tkey\tsize\tkind\tstate"}, false
	for _, e := range l.Keys {
		rows, development = append(rows, e.row()), development || e.Development
	}
	columns(w, rows...)
	if development {
		fmt.Fprintf(w, "\nDevelopment keys are made by one party: %s.\n", developmentWarning)
	}
}

func (e keyEntry) row() string {
	bits, key, kind := "?", "?", "?"
	if e.Game != "" { // else both files are too damaged to say
		bits, key, kind = fmt.Sprintf("2^%d", e.Bits), short(e.Key), fmt.Sprintf("ceremony %s of %d+%d", short(e.Ceremony.Hash), e.Ceremony.Contributions[0], e.Ceremony.Contributions[1])
	}
	if e.Development {
		kind = "development"
	}
	if e.VerifyOnly {
		kind += ", verifies only"
	}
	state := "checksums agree"
	if e.Problem != "" {
		state = "unusable"
	} else if e.Checked {
		state = "checked"
	}
	size := fmt.Sprintf("%.1f MB", float64(e.Size)/1e6)
	return strings.Join([]string{cmp.Or(e.Game, "?"), bits, pairName(e.KeyInfo), key, size, kind, state}, "\t")
}

// pairName returns what `keys remove` takes.
func pairName(keys circuits.KeyInfo) string {
	if keys.Number == 0 {
		return short(keys.Circuit)
	}
	return fmt.Sprintf("%s.%d", short(keys.Circuit), keys.Number)
}

type removedKeys struct {
	Removed circuits.KeyInfo `json:"removed"`
}

func (r removedKeys) writeText(w io.Writer) { fmt.Fprintf(w, "Removed %s\n", r.Removed.Path) }
