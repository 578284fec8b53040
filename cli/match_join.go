package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

func (a *app) keyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "key",
		Short: "Print the public key of this home's player, making it if need be",
		Long: "Print the public key of this home's player or referee, and make it if there is none.\n" +
			"The private key stays in the home, in a file that only its owner can read. A home is one player.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			h, err := a.home()
			if err != nil {
				return nil, err
			}
			key, made, err := h.MakePlayer(ctx)
			if err != nil {
				return nil, err
			}
			a.warnIfShared(h.PlayerFile(), "a private key")
			return playerReport{key.Public(), h.PlayerFile(), made}, nil
		}),
	}
}

type playerReport struct {
	Key  terms.PublicKey `json:"key"`
	File string          `json:"file"`
	Made bool            `json:"made"`
}

func (p playerReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%v\n\nThat is your public key. The private one is in %s: keep it to yourself, and keep a copy.\n", p.Key, p.File)
	fmt.Fprintln(w, "Next, whoever runs `match open` gives the public key as a --seat, or as the --referee.")
}

func (m *match) join(ctx context.Context) error {
	key, seat, err := m.seated()
	if err != nil {
		return err
	}
	_, circuit, err := m.vet(ctx)
	if err != nil {
		return err
	}
	join, err := key.Join(m.ledger.Chain(), m.Terms)
	if err != nil {
		return err
	}
	if slices.Equal(join.Commitments, m.Seats[seat].Commitments) {
		m.say("You have already joined, as player %d. Nothing was sent.\n%s", seat, m.trust(circuit))
		return nil
	}
	account := m.Terms.Seats[seat].Account
	if !account.IsZero() {
		if join.Voucher, err = m.dir.Voucher(seat); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the account %v must first vouch for your key, with `%s`", account, m.command("vouch"))
		} else if err != nil {
			return err
		}
	}
	err = m.ledger.send(ctx, func() error { return m.ledger.Join(ctx, join) })
	if errors.Is(err, deploy.ErrNotVouched) {
		return fmt.Errorf("%s: %w; it is not the signature of %v for this match", m.dir.VoucherFile(seat), err, account)
	}
	m.say("You have joined as player %d. The game's description and the rounds' setups are the ones that you have.\n%s", seat, m.trust(circuit))
	return err
}

// trust says whose verifying key decides the match.
func (m *match) trust(circuit *circuits.Circuit) string {
	if m.game.OnChain() {
		return "Its contracts are those of your own systems. The match is played " + onChainMode + "."
	}
	text := fmt.Sprintf("Rounds are judged by the verifying key %v.\n", m.Terms.Key)
	if _, err := m.ledger.home.Keys().Find(circuit.Hash(), m.Terms.Key); err == nil {
		text += "It is the one in your home."
	} else {
		text += fmt.Sprintf("It is not one of your home's: you are trusting whoever deployed the game %v.", m.id.Game)
	}
	if m.game.Development {
		return text + "\nThe keys are development keys: " + developmentWarning + "."
	}
	return text + "\nOnly the deployer's word says that no one party made it, until you check its ceremony: " +
		m.app.command("ceremony", "verify", "FILE", "--key", m.Terms.Key.String())
}

type vouchOptions struct {
	seat      number
	signature text
	typedData bool
}

func (a *app) vouchCommand() *cobra.Command {
	o := vouchOptions{seat: number{most: terms.MaxSeats - 1}}
	cmd := a.move("vouch", "Let a seat's key play in your account's name", reading, func(m *match, _ context.Context) error { return m.vouch(o) })
	cmd.Long = "Write the voucher that a seat opened as KEY:ACCOUNT needs before it joins. It is signed with the\n" +
		"account's key from the environment or the network. For an account in a wallet, have that sign\n" +
		"what --typed-data prints, and give its answer as --signature."
	cmd.Flags().Var(&o.seat, "seat", "the seat, if the match has several that it could be")
	cmd.Flags().BoolVar(&o.typedData, "typed-data", false, "print the SNIP-12 message for a wallet to sign")
	cmd.Flags().Var(&o.signature, "signature", "a wallet's signature, as hex or decimal `felts` with commas between")
	return cmd
}

func (m *match) vouch(o vouchOptions) (err error) {
	var account network.Account
	if o.signature == "" && !o.typedData {
		if account, err = m.app.account(m.ledger.network); err != nil {
			return err
		} else if account.Address.IsZero() {
			return fmt.Errorf("vouching needs the account: %s; for a wallet, give --typed-data", network.AccountAdvice)
		}
	}
	seat, err := m.vouchedSeat(o.seat, account.Address)
	if err != nil {
		return err
	}
	s := m.Terms.Seats[seat]
	message := terms.VouchMessage(m.ledger.Chain(), m.id, s.Key)
	var voucher []terms.Felt
	switch {
	case o.signature != "":
		if voucher, err = parseSignature(string(o.signature)); err != nil {
			return misuse("--signature: %w", err)
		}
	case o.typedData:
		m.typedData, err = json.Marshal(message)
		m.say("Have the wallet of %v sign this, and give its answer to this command as --signature:\n\n%s", s.Account, m.typedData)
		return err
	default:
		signature := account.Key.SignAs(account.Address, message)
		voucher = []terms.Felt{signature.R, signature.S}
	}
	m.say("The account %v vouches for player %d, whose key is %v.", s.Account, seat, s.Key)
	return m.wrote(m.dir.SaveVoucher(seat, voucher))
}

// parseSignature reads a list of felts as a wallet gives it: some answer in hex, and some in decimal.
func parseSignature(list string) (signature []terms.Felt, err error) {
	for part := range strings.SplitSeq(list, ",") {
		part = strings.Trim(part, " \n[]\"")
		if decimal, ok := new(big.Int).SetString(part, 10); ok {
			part = fmt.Sprintf("%#x", decimal)
		}
		felt, err := terms.ParseFelt(part)
		if err != nil {
			return nil, err
		}
		signature = append(signature, felt)
	}
	return signature, nil
}

// vouchedSeat returns the one seat that fits the flag and the account, either of which may be unset.
func (m *match) vouchedSeat(flag number, account terms.Felt) (int, error) {
	var seats []int
	for i, s := range m.Terms.Seats {
		if !s.Account.IsZero() && (account.IsZero() || account == s.Account) && (!flag.set || int(flag.value) == i) {
			seats = append(seats, i)
		}
	}
	switch {
	case len(seats) == 0:
		return 0, fmt.Errorf("there is no such seat for this account to vouch for; `%s` shows each seat's account", m.command("status"))
	case len(seats) > 1:
		return 0, misuse("%s each need a voucher; give --seat", players(seats))
	}
	return seats[0], nil
}
