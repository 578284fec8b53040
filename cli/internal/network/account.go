package network

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// The variables that give an account. They come before a network's own settings.
const (
	AccountVariable = "TICKPROOF_ACCOUNT"
	KeyVariable     = "TICKPROOF_ACCOUNT_KEY"
	KeyFileVariable = "TICKPROOF_ACCOUNT_KEY_FILE"
)

// AccountAdvice says how to give an account.
const AccountAdvice = "set $" + AccountVariable + " to its address, and $" + KeyFileVariable + " to a file that holds its private key"

const homePrefix = "~/"

// An Account pays for transactions, and may vouch for a player. The zero Account is none.
type Account struct {
	Address terms.Felt
	Key     terms.PrivateKey
	KeyFile string // where the key was read, if not in the environment
}

// LoadAccount returns the account of the environment and the network, or the zero Account if they give none.
func (n Network) LoadAccount() (a Account, err error) {
	address, key, file := cmp.Or(os.Getenv(AccountVariable), n.Account), os.Getenv(KeyVariable), os.Getenv(KeyFileVariable)
	if key != "" && file != "" {
		return a, fmt.Errorf("both $%s and $%s are set; unset one", KeyVariable, KeyFileVariable)
	}
	if err := checkKeyPath(file); err != nil {
		return a, fmt.Errorf("$%s: %w", KeyFileVariable, err)
	}
	file = cmp.Or(file, n.KeyFile)
	switch hasKey := key != "" || file != ""; {
	case address == "" && !hasKey:
		return a, nil
	case address == "":
		return a, fmt.Errorf("the account has a key but no address; set $%s", AccountVariable)
	case !hasKey:
		return a, fmt.Errorf("the account has an address but no key; set $%s or $%s", KeyFileVariable, KeyVariable)
	}
	if a.Address, err = parseAddress(address); err != nil {
		return Account{}, fmt.Errorf("$%s: %w", AccountVariable, err)
	}
	source := "$" + KeyVariable
	if key == "" {
		if key, a.KeyFile, err = readKey(file); err != nil {
			return Account{}, fmt.Errorf("the account's key file: %w", err)
		}
		source = a.KeyFile
	}
	if a.Key, err = terms.ParsePrivateKey(key); err != nil {
		return Account{}, fmt.Errorf("%s: %w", source, err)
	}
	return a, nil
}

func readKey(file string) (key, path string, err error) {
	if rest, inHome := strings.CutPrefix(file, homePrefix); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", "", err
		}
		file = filepath.Join(home, rest)
	}
	data, err := record.Load(file)
	return string(data), file, err
}

func parseAddress(text string) (terms.Felt, error) {
	address, err := terms.ParseFelt(strings.TrimSpace(text))
	if err != nil || address.IsZero() {
		return address, errors.New("it is not an address: want 0x and up to 64 hex digits")
	}
	return address, nil
}

var likeAKey = regexp.MustCompile(`(?i)^\s*(0x[0-9a-f]+|[0-9a-f]{32,})\s*$`)

// checkKeyPath keeps a key that stands in place of its path out of the error about a missing file.
func checkKeyPath(path string) error {
	if likeAKey.MatchString(path) {
		return errors.New("it looks like a key; put the key in a file of its own, and give that file's path")
	}
	return nil
}
