//go:build full && linux

package prover_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/internal/testlog"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/prover/internal/queuetest"
)

const childVariable = "TICKPROOF_PROVER_CHILD"

// A role is what a child process does: it proves if it has keys, and else settles.
type role struct {
	Database string
	Lease    time.Duration
	Keys     string // the store's folder
	Bits     int
	Ledger   string // a file or a node's URL
}

func init() { actAsChild = act }

func act() {
	var r role
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &r) != nil {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	err := r.run(ctx)
	if stop(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (r role) run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stdout, nil))
	queue, err := prover.Open(ctx, r.Database, prover.Options{Log: log, Lease: r.Lease})
	for err != nil && ctx.Err() == nil { // as a supervisor would, while the database restarts
		time.Sleep(100 * time.Millisecond)
		queue, err = prover.Open(ctx, r.Database, prover.Options{Log: log, Lease: r.Lease})
	}
	if err != nil {
		return err
	}
	if r.Keys != "" {
		keys := storedGame(r.Keys, r.Bits).keys
		log.Info("ready")
		return errors.Join(queue.Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{keys}}), queue.Close())
	}
	var ledger deploy.Ledger
	if strings.HasPrefix(r.Ledger, "http") {
		ledger = must(starknet.Dial(ctx, r.Ledger, starknet.Options{}))
	} else {
		ledger = must(embedded.Open(ctx, r.Ledger))
	}
	log.Info("ready")
	return errors.Join(queue.Settle(ctx, ledger, prover.SettleOptions{Poll: time.Second}), queue.Close())
}

// storedGame has keys that other processes can load.
func storedGame(dir string, bits int) game {
	program := dash().program
	circuit := must(program.Circuit(bits))
	return game{program, circuit, must(circuits.KeyStore{Dir: dir}.Keys(context.Background(), circuit, nil))}
}

// A process can be killed and started again.
type process struct {
	t       testing.TB
	command func() *exec.Cmd
	running *exec.Cmd
	log     testlog.Buffer
}

func startProcess(t testing.TB, command func() *exec.Cmd) *process {
	p := &process{t: t, command: command}
	p.start()
	t.Cleanup(func() {
		if _ = p.signal(syscall.SIGQUIT); t.Failed() {
			log, _, _ := strings.Cut(p.log.String(), "SIGQUIT")
			t.Logf("%s ends its log with:\n%s", p.running.Path, log[max(len(log)-4000, 0):])
		}
	})
	return p
}

func (p *process) start() {
	p.running = p.command()
	if p.running.SysProcAttr == nil {
		p.running.SysProcAttr = &syscall.SysProcAttr{}
	}
	p.running.SysProcAttr.Pdeathsig = syscall.SIGKILL
	p.running.Stdout, p.running.Stderr = &p.log, &p.log
	require.NoError(p.t, p.running.Start())
}

// signal waits for the process to end, and returns how it did.
func (p *process) signal(signal syscall.Signal) error {
	return errors.Join(p.running.Process.Signal(signal), p.running.Wait())
}

func (p *process) awaitReady() {
	queuetest.Until(p.t, "a process is ready", func() bool { return strings.Contains(p.log.String(), "msg=ready") })
}

// spawn runs this test program in a role, through any command that is given.
func spawn(t testing.TB, r role, through ...string) *process {
	return startProcess(t, func() *exec.Cmd {
		args := slices.Concat(through, []string{must(os.Executable())})
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), childVariable+"="+string(must(json.Marshal(r))))
		return cmd
	})
}

// A server is a PostgreSQL of the test's own.
type server struct {
	*process
	url string
}

func startServer(t testing.TB) *server {
	found := must(filepath.Glob("/usr/lib/postgresql/*/bin/initdb"))
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, must(filepath.EvalSymlinks(onPath)))
	}
	if len(found) == 0 {
		pgtest.Missing(t, "PostgreSQL is not installed: source .ci/postgres")
	}
	bin, dir, password := filepath.Dir(found[len(found)-1]), must(os.MkdirTemp("", "tickproof-postgres")), rand.Text()
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644))
	var user *syscall.Credential
	if os.Getuid() == 0 { // which PostgreSQL refuses to run as
		const nobody = 65534
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(t, os.Chown(dir, nobody, nobody))
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append([]string{"-D", "data"}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		return cmd
	}
	output, err := command("initdb", "-U", "tickproof", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--locale", "C", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)

	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	require.NoError(t, listener.Close())
	s := &server{url: "postgres://tickproof:" + password + "@127.0.0.1:" + port + "/postgres?sslmode=disable"}
	s.process = startProcess(t, func() *exec.Cmd {
		return command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "", "-c", "fsync=off")
	})
	s.await()
	return s
}

func (s *server) await() {
	queuetest.Until(s.t, "PostgreSQL answers", func() bool {
		conn, err := pgx.Connect(s.t.Context(), s.url)
		return err == nil && conn.Close(s.t.Context()) == nil
	})
}
