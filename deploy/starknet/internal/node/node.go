package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/NethermindEth/starknet.go/client"

	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// Felt is an element of Starknet's field.
type Felt = terms.Felt

// A Node is a connection to a Starknet node. It is safe for concurrent use.
type Node struct {
	client    *client.Client
	transport *http.Transport
	name      string            // scheme and host
	secrets   *strings.Replacer // hides the rest of the URL
	limits    limits
	dialing   bool
	chain     Felt
	devnet    bool
	tips      tipCache
}

type limits struct {
	dial    time.Duration
	reply   time.Duration // for one attempt; a node compiles a class before it answers
	request time.Duration // for all attempts
	send    time.Duration // from a transaction's turn until it is accepted
	resend  time.Duration // before an unseen transaction is first sent again
	doubt   time.Duration // to watch for a transaction that is refused or stranded, and may yet get in
}

var defaultLimits = limits{
	dial:    10 * time.Second,
	reply:   2 * time.Minute,
	request: 5 * time.Minute,
	send:    10 * time.Minute,
	resend:  2 * time.Second,
	doubt:   30 * time.Second,
}

var supportedVersion = regexp.MustCompile(`^0\.(9|10)(\.|$)`)

// Dial connects to the node at an HTTP or HTTPS URL, and checks its version.
func Dial(ctx context.Context, rawURL string) (*Node, error) { return dial(ctx, rawURL, defaultLimits) }

func dial(ctx context.Context, rawURL string, limits limits) (*Node, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not a node's URL: want http:// or https:// and a host, such as http://127.0.0.1:5050")
	}
	n := &Node{
		transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 32,
			IdleConnTimeout:     time.Minute,
		},
		name:    u.Scheme + "://" + u.Host,
		secrets: secretsOf(u),
		limits:  limits,
		dialing: true,
	}
	n.client, err = client.DialOptions(ctx, u.String(), client.WithHTTPClient(&http.Client{Transport: statusCheck{n.transport}}))
	if err != nil {
		return nil, fmt.Errorf("node %s: %s", n.name, n.quote(err.Error()))
	}
	if err := n.greet(ctx); err != nil {
		n.Close()
		return nil, err
	}
	n.dialing = false
	return n, nil
}

func (n *Node) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, n.limits.dial, fmt.Errorf("no answer within %v", n.limits.dial))
	defer cancel()
	var version string
	if err := n.request(ctx, &version, "starknet_specVersion", nil); err != nil {
		return fmt.Errorf("%w; check that the URL is a running Starknet node's", err)
	}
	if !supportedVersion.MatchString(version) {
		return fmt.Errorf("node %s speaks JSON-RPC %.20q: want 0.9 or 0.10, which many nodes serve at /rpc/v0_9 or /rpc/v0_10",
			n.name, n.quote(version))
	}
	if err := n.request(ctx, &n.chain, "starknet_chainId", nil); err != nil {
		return err
	}
	// Providers turn an unknown method away in many ways, so any answer but a result means no.
	err := n.request(ctx, new(struct{}), "devnet_getConfig", nil)
	if ctx.Err() != nil {
		return err
	}
	n.devnet = err == nil
	return nil
}

// Close lets go of idle connections.
func (n *Node) Close() { n.transport.CloseIdleConnections() }

// Chain returns the chain's id.
func (n *Node) Chain() Felt { return n.chain }

// Devnet reports whether the node is a starknet-devnet.
func (n *Node) Devnet() bool { return n.devnet }

// Mainnet reports whether the chain's id is mainnet's, even on a devnet.
func (n *Node) Mainnet() bool { return string(felts.Big(n.chain).Bytes()) == "SN_MAIN" }

// secretsOf hides every part of a URL that is long enough to be an API key, which a node may echo.
func secretsOf(u *url.URL) *strings.Replacer {
	const shortestKey = 8
	password, _ := u.User.Password()
	parts := append(strings.Split(u.Path+"/"+u.EscapedPath(), "/"), u.User.Username(), password)
	parts = append(parts, strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' || r == '=' })...)
	for _, values := range u.Query() {
		parts = append(parts, values...)
	}
	var pairs []string
	for _, part := range parts {
		if len(part) >= shortestKey && part != "starknet" {
			pairs = append(pairs, part, "...")
		}
	}
	return strings.NewReplacer(pairs...)
}

// quote makes a node's words fit for an error.
func (n *Node) quote(text string) string { return oneLine(n.secrets.Replace(text)) }
