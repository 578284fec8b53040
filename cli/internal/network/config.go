// Package network says which Starknet node to use, and as which account. None of its errors
// shows a key, or more of a URL than its scheme and host.
package network

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/internal/record"
)

// ConfigFile is the name of the file that names networks.
const ConfigFile = "tickproof.toml"

// A Network is a node, and perhaps an account on its chain.
type Network struct {
	RPC     string `toml:"rpc"`
	Account string `toml:"account"`
	KeyFile string `toml:"key_file"`
}

type config struct {
	Format   int                `toml:"format"`
	Networks map[string]Network `toml:"networks"`
}

// Named returns the network of that name, in any letter case, from a configuration file.
// A key file's path counts from that file's folder.
func Named(path, name string) (Network, error) {
	data, err := record.Load(path)
	if err != nil {
		return Network{}, err
	}
	networks, err := parse(data)
	if err != nil {
		return Network{}, fmt.Errorf("%s: %w", path, err)
	}
	n, found := networks[strings.ToLower(name)]
	if !found {
		return Network{}, fmt.Errorf("%s: there is no [networks.%.40s]; it names %q", path, name, slices.Sorted(maps.Keys(networks)))
	}
	if n.KeyFile != "" && !filepath.IsAbs(n.KeyFile) && !strings.HasPrefix(n.KeyFile, homePrefix) {
		n.KeyFile = filepath.Join(filepath.Dir(path), n.KeyFile)
	}
	return n, nil
}

func parse(data []byte) (map[string]Network, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var c config
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&c)
	if c.Format > record.Format {
		return nil, record.Newer(int64(c.Format), record.Format)
	} else if err != nil {
		return nil, explain(err)
	}
	networks := map[string]Network{}
	for _, name := range slices.Sorted(maps.Keys(c.Networks)) {
		if _, twice := networks[strings.ToLower(name)]; twice {
			return nil, fmt.Errorf("networks.%.40s is there twice, in different letter cases; keep one", name)
		}
		if err := c.Networks[name].validate(); err != nil {
			return nil, fmt.Errorf("networks.%.40s: %w", name, err)
		}
		networks[strings.ToLower(name)] = c.Networks[name]
	}
	return networks, nil
}

// explain gives the place of an error, but not the text there, which may be a secret.
func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: the key %.40q is unknown; a [networks.NAME] has rpc, account and key_file, and never a key itself",
			line, strings.Join(first.Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		return fmt.Errorf(`line %d, column %d: it is malformed or repeated; under [networks.NAME], write each setting once, as in rpc = "URL"`, line, column)
	}
	return errors.New("a network or a setting is there twice, or is misplaced; write each once, under its [networks.NAME]")
}

func (n Network) validate() error {
	if err := CheckURL(n.RPC); err != nil {
		return fmt.Errorf("rpc: %w", err)
	}
	if n.Account != "" {
		if _, err := parseAddress(n.Account); err != nil {
			return fmt.Errorf("account: %w", err)
		}
	}
	if err := checkKeyPath(n.KeyFile); err != nil {
		return fmt.Errorf("key_file: %w", err)
	}
	return nil
}
