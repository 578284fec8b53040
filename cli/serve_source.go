package cli

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
)

// How often a ledger is asked for new events. A public node may charge for each request.
const (
	localPoll  = 250 * time.Millisecond
	publicPoll = 2 * time.Second
)

// A source is the ledger that `serve` follows.
type source struct {
	deploy.Ledger
	io.Closer
	home        home.Home
	name, place string
	identity    string // tells it from every other ledger of this home
	public      bool
	from        uint64
	poll        time.Duration
}

func (a *app) openSource(ctx context.Context, from number, need access) (*source, error) {
	file, n, err := a.chosenLedger()
	if err != nil {
		return nil, err
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	if n.RPC != "" {
		return a.dialSource(ctx, h, n.RPC, from)
	} else if from.set {
		return nil, misuse("--from-block is for a Starknet node; give --rpc or --network too")
	}
	if file == "" {
		need = deploying // so that the dashboard can be opened before the first match
	}
	ledger, err := a.openFile(ctx, cmp.Or(file, h.Ledger()), need, nil)
	if err != nil {
		return nil, err
	}
	return &source{Ledger: ledger.Unwrap(), Closer: ledger, home: h, name: ledger.Name, place: ledger.Place, identity: ledger.Name, poll: localPoll}, nil
}

// dialSource dials twice, as the block to start from depends on the chain.
func (a *app) dialSource(ctx context.Context, h home.Home, rpc string, from number) (*source, error) {
	probe, err := ledgers.Dial(ctx, rpc, network.Account{}, nil)
	if err != nil {
		return nil, err
	}
	_ = probe.Close() // it was only read
	s := &source{home: h, name: probe.Name, place: probe.Place, identity: probe.Name, from: from.value, poll: publicPoll}
	if s.public = !strings.HasPrefix(probe.Name, "devnet "); !s.public {
		_, host, _ := strings.Cut(probe.Place, "://")
		s.identity, s.poll = "devnet "+host+strings.TrimPrefix(probe.Name, "devnet"), localPoll // every devnet has the same chain id
	} else if !from.set {
		if s.from, err = earliestBlock(a.manifestPath(), probe.Name); err != nil {
			return nil, err
		}
	}
	ledger, err := starknet.Dial(ctx, rpc, starknet.Options{FromBlock: s.from})
	s.Ledger, s.Closer = ledger, ledger
	return s, err
}

func earliestBlock(path, chain string) (uint64, error) {
	recorded, err := manifest.Read(path)
	deployments := recorded.All(chain)
	if len(deployments) == 0 {
		return 0, err
	}
	return slices.MinFunc(deployments, func(a, b manifest.Deployment) int { return cmp.Compare(a.Block, b.Block) }).Block, nil
}

// A database is where an index is. Only shown may be printed.
type database struct{ dsn, shown string }

var (
	unfitForAName = regexp.MustCompile(`[^\w.]+`)
	likeSettings  = regexp.MustCompile(`(?i)(^|\s)(host|dbname|user|password)\s*=|^postgres(ql)?:|^[^/\\]+:[^/\\]*@`)
)

func (s *source) ownDatabase() (database, error) {
	path := s.home.Index(unfitForAName.ReplaceAllString(s.identity, "-"))
	return database{path, path}, os.MkdirAll(filepath.Dir(path), 0o755)
}

// chosenDatabase returns that of the flag or the environment, or else the zero database.
// Its errors quote nothing, as a URL that is malformed may have its password anywhere.
func (a *app) chosenDatabase(flag text) (database, error) {
	dsn, name := string(flag), "--db"
	if dsn == "" {
		dsn, name = os.Getenv(dbVariable), "$"+dbVariable
	}
	if !strings.Contains(dsn, "://") && !likeSettings.MatchString(dsn) {
		return database{dsn, dsn}, nil
	}
	u, err := url.Parse(dsn)
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" || !strings.HasPrefix(dsn[len(u.Scheme):], "://") ||
		strings.Contains(u.EscapedPath()+u.RawQuery+u.EscapedFragment(), "@") {
		return database{}, misuse("%s: want a file's path, or postgres://USER:PASSWORD@HOST/DATABASE with any of @ : / ? # %% in the password percent-encoded", name)
	}
	return database{u.Scheme + dsn[len(u.Scheme):], u.Scheme + "://" + u.Host + u.EscapedPath()}, nil
}
