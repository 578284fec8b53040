package transcripts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

// A match's folder is named by the start of its instance id.
const nameLength = len("0x") + 16

var folderName = regexp.MustCompile(`^0x[0-9a-f]{16}$`)

// coarsest is the resolution of the coarsest file system's clock.
const coarsest = 2 * time.Second

// A Folder stores the transcripts that lie at ID/round-N.json under a path, which need not exist yet.
//
// It asks the index about a match only when its folder appears or one of its rounds changes, and
// reads a file only when that has changed. So a scan that finds nothing new costs one query, and
// a stat of the path and of each transcript that is still wanted.
type Folder struct {
	path   string
	keeper *Keeper
	log    *slog.Logger

	mutex   sync.Mutex
	listed  time.Time            // the path's time of change when it was listed
	names   map[string]string    // of the matches' folders, by their lower case
	due     map[string]bool      // those to ask the index about
	wanted  map[wantedFile]stamp // each as it was when it was last refused
	noticed int64
}

type wantedFile struct {
	instance terms.Felt
	round    int
	hash     terms.Hash // which a reorg can change
}

type stamp struct{ size, changed int64 }

// NewFolder reads nothing yet.
func NewFolder(path string, keeper *Keeper, log *slog.Logger) *Folder {
	return &Folder{path: path, keeper: keeper, log: log, due: map[string]bool{}, wanted: map[wantedFile]stamp{}, noticed: -1}
}

// Watch scans after each change to the index, and at least once a period, until the context ends.
func (f *Folder) Watch(ctx context.Context, period time.Duration) {
	for logged := ""; ctx.Err() == nil; {
		changed := f.keeper.index.Changed()
		if err := f.Scan(ctx); err == nil {
			logged = ""
		} else if changed = nil; ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			f.log.Warn("the transcripts' folder could not be scanned", "error", err)
		}
		select {
		case <-changed:
		case <-time.After(period):
		case <-ctx.Done():
		}
	}
}

// Scan stores what is new since the last scan. A file that is refused is logged, and is no error.
func (f *Folder) Scan(ctx context.Context) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := f.list(); err != nil {
		return err
	}
	if err := f.readNotices(ctx); err != nil {
		return err
	}
	for name := range f.due {
		if err := f.want(ctx, name); err != nil {
			return err
		}
		delete(f.due, name)
	}
	var problem error
	for file := range f.wanted {
		if err := f.take(ctx, file); err != nil {
			problem = err
		}
	}
	return problem
}

func (f *Folder) list() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.ModTime().Equal(f.listed) {
		return nil
	} else if err != nil {
		return err
	}
	settledDown := time.Since(info.ModTime()).Abs() > coarsest // or else a later change could leave the same time
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	names := map[string]string{}
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); folderName.MatchString(name) {
			if names[name] = entry.Name(); f.names[name] == "" {
				f.due[name] = true
			}
		}
	}
	maps.DeleteFunc(f.wanted, func(file wantedFile, _ stamp) bool { return names[nameOf(file.instance)] == "" })
	if f.names = names; settledDown {
		f.listed = info.ModTime()
	}
	return nil
}

func nameOf(instance terms.Felt) string { return instance.String()[:nameLength] }

func (f *Folder) readNotices(ctx context.Context) error {
	for f.noticed >= 0 {
		notices, err := f.keeper.index.Notices(ctx, f.noticed, model.MaxLimit)
		if errors.Is(err, store.ErrNoticesGone) {
			break
		} else if err != nil || len(notices) == 0 {
			return err
		}
		for _, n := range notices {
			if f.noticed = n.ID; (n.Kind == "settled" || n.Kind == "transcript") && f.names[nameOf(n.Instance)] != "" {
				f.due[nameOf(n.Instance)] = true
			}
		}
	}
	last, err := f.keeper.index.LastNotice(ctx)
	if err != nil {
		return err
	}
	f.noticed = last
	for name := range f.names {
		f.due[name] = true
	}
	return nil
}

// want notes the settled rounds of a folder's match that have no transcript.
func (f *Folder) want(ctx context.Context, name string) error {
	instances, err := f.keeper.index.Instances(ctx, name)
	if err != nil {
		return err
	}
	for _, instance := range instances {
		rounds, err := f.keeper.index.Rounds(ctx, instance, model.Paging{Limit: terms.MaxRounds})
		if err != nil && !errors.Is(err, model.ErrNotFound) {
			return err
		}
		for _, r := range rounds.Items {
			if r.Settlement == nil || r.Posting == nil {
				continue
			}
			file := wantedFile{instance, r.Round, r.Posting.Transcript}
			if _, known := f.wanted[file]; r.Settlement.HasTranscript {
				delete(f.wanted, file)
			} else if !known {
				f.wanted[file] = stamp{}
			}
		}
	}
	return nil
}

func (f *Folder) take(ctx context.Context, file wantedFile) error {
	path := filepath.Join(f.path, f.names[nameOf(file.instance)], fmt.Sprintf("round-%d.json", file.round))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil // it may yet come
	}
	now := stamp{info.Size(), info.ModTime().UnixNano()}
	if now == f.wanted[file] {
		return nil
	}
	var unread error
	err = f.keeper.Put(ctx, file.instance, file.round, func() (data []byte, _ error) {
		data, unread = readFile(path)
		return data, unread
	})
	switch {
	case err == nil, errors.Is(err, model.ErrNotFound), errors.Is(err, ErrNotSettled): // the last two after a reorg
		delete(f.wanted, file)
	case unread != nil, errors.Is(err, ErrMalformed), errors.Is(err, ErrOtherRound), errors.Is(err, ErrNoRules), guard.Panicked(err):
		f.wanted[file] = now
		f.log.Warn("a transcript was passed over", "file", path, "reason", err)
	default:
		return err
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(file, sim.MaxTranscriptBytes+1))
}
