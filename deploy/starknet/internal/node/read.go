package node

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/tickproof/tickproof/internal/felts"
)

// What a node may not have.
var (
	ErrNoBlock    = errors.New("no such accepted block")
	ErrNoContract = errors.New("no contract is deployed there")
	ErrNoReceipt  = errors.New("not in an accepted block")
)

// Tags of blocks. The latest is the last accepted one.
const (
	latest       = "latest"
	preConfirmed = "pre_confirmed"
)

// A Block is an accepted block. Its time is in Unix seconds.
type Block struct {
	Number uint64 `json:"block_number"`
	Hash   Felt   `json:"block_hash"`
	Time   int64  `json:"timestamp"`
}

// id names the block by its hash if it has one, so that a reorg cannot put another in its place.
func (b Block) id() params {
	if b.Hash.IsZero() {
		return params{"block_number": b.Number}
	}
	return params{"block_hash": felts.Juno(b.Hash)}
}

type header struct {
	Block
	Status  string `json:"status"`
	Version string `json:"starknet_version"`
}

func accepted(status string) bool { return status == "ACCEPTED_ON_L2" || status == "ACCEPTED_ON_L1" }

// Head returns the latest accepted block.
func (n *Node) Head(ctx context.Context) (Block, error) {
	h, err := n.header(ctx, latest)
	return h.Block, err
}

// Block returns an accepted block, or [ErrNoBlock].
func (n *Node) Block(ctx context.Context, number uint64) (Block, error) {
	h, err := n.header(ctx, Block{Number: number}.id())
	if err != nil {
		return Block{}, fmt.Errorf("block %d: %w", number, err)
	}
	return h.Block, nil
}

func (n *Node) header(ctx context.Context, id any) (header, error) {
	var h header
	err := n.request(ctx, &h, "starknet_getBlockWithTxHashes", params{"block_id": id})
	if codeOf(err) == codeNoBlock || err == nil && !accepted(h.Status) {
		return header{}, ErrNoBlock
	}
	return h, err
}

// A Call names a contract's function and its arguments.
type Call struct {
	To       Felt
	Function string
	Data     []Felt
}

// Call runs a function without a transaction, at the latest accepted block unless one is given.
// Its error may be [ErrNoContract], [ErrNoBlock] or a [*Revert].
func (n *Node) Call(ctx context.Context, c Call, at ...Block) ([]Felt, error) {
	var id any = latest
	if len(at) > 0 {
		id = at[0].id()
	}
	var result []Felt
	err := n.request(ctx, &result, "starknet_call", params{"block_id": id, "request": params{
		"contract_address":     felts.Juno(c.To),
		"entry_point_selector": felts.Juno(felts.Selector(c.Function)),
		"calldata":             felts.AllJuno(c.Data),
	}})
	switch code, data := refused(err); code {
	case codeNoContract:
		return nil, fmt.Errorf("%v: %w", c.To, ErrNoContract)
	case codeNoBlock:
		return nil, fmt.Errorf("call of %s: %w", c.Function, ErrNoBlock)
	case codeNoFunction:
		return nil, &Revert{Reason: noFunction}
	case codeContractError:
		return nil, &Revert{Reason: reason(innermost(data))}
	}
	return result, err
}

// ClassAt returns the class of the contract at an address, or [ErrNoContract].
func (n *Node) ClassAt(ctx context.Context, address Felt) (Felt, error) {
	return n.classAt(ctx, address, latest)
}

// AwaitContract returns nil once an accepted block has a contract at the address. It waits only
// for one that is pre-confirmed, and otherwise returns [ErrNoContract].
func (n *Node) AwaitContract(ctx context.Context, address Felt) error {
	return n.Await(ctx, func() (bool, error) {
		if _, err := n.classAt(ctx, address, preConfirmed); err != nil {
			return false, err
		}
		_, err := n.ClassAt(ctx, address)
		if errors.Is(err, ErrNoContract) {
			return false, nil
		}
		return true, err
	})
}

// Await asks until what was pre-confirmed is in a block, or there is an error, for as long as a transaction may take.
func (n *Node) Await(ctx context.Context, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, n.limits.send, fmt.Errorf("not accepted within %v", n.limits.send))
	defer cancel()
	for pauses := newPauses(time.Second); ; {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := sleep(ctx, pauses.NextBackOff()); err != nil {
			return fmt.Errorf("another transaction is pre-confirmed: %w", err)
		}
	}
}

func (n *Node) classAt(ctx context.Context, address Felt, tag string) (Felt, error) {
	var class Felt
	err := n.request(ctx, &class, "starknet_getClassHashAt", params{"block_id": tag, "contract_address": felts.Juno(address)})
	if codeOf(err) == codeNoContract {
		return Felt{}, fmt.Errorf("%v: %w", address, ErrNoContract)
	}
	return class, err
}

// Declared reports whether an accepted block has declared the class.
func (n *Node) Declared(ctx context.Context, class Felt) (bool, error) {
	return n.declared(ctx, class, latest)
}

func (n *Node) declared(ctx context.Context, class Felt, tag string) (bool, error) {
	err := n.request(ctx, new(struct{}), "starknet_getClass", params{"block_id": tag, "class_hash": felts.Juno(class)})
	if codeOf(err) == codeNoClass {
		return false, nil
	}
	return err == nil, err
}

// A Receipt tells of a transaction in an accepted block. Its fee is in FRI, 10^-18 STRK.
type Receipt struct {
	Transaction Felt
	Block       uint64
	L2Gas       uint64
	Fee         *big.Int
}

// Receipt returns a transaction's receipt, along with a [*Revert] if it reverted.
// For one that is unknown or only pre-confirmed, it returns [ErrNoReceipt].
func (n *Node) Receipt(ctx context.Context, transaction Felt) (Receipt, error) {
	o, err := n.outcome(ctx, transaction)
	if err != nil {
		return Receipt{}, err
	}
	if !o.final() {
		return Receipt{}, fmt.Errorf("transaction %v: %w", transaction, ErrNoReceipt)
	}
	return o.receipt(transaction)
}

// An outcome is a receipt as a node sends it. It is zero for a transaction that has not run.
type outcome struct {
	Finality  string `json:"finality_status"`
	Execution string `json:"execution_status"`
	Reason    string `json:"revert_reason"`
	Block     uint64 `json:"block_number"`
	BlockHash Felt   `json:"block_hash"`
	Fee       struct {
		Amount Felt `json:"amount"`
	} `json:"actual_fee"`
	Resources struct {
		L2Gas uint64 `json:"l2_gas"`
	} `json:"execution_resources"`
}

func (n *Node) outcome(ctx context.Context, transaction Felt) (outcome, error) {
	var o outcome
	err := n.request(ctx, &o, "starknet_getTransactionReceipt", params{"transaction_hash": felts.Juno(transaction)})
	if codeOf(err) == codeNoTransaction {
		return outcome{}, nil
	}
	return o, err
}

// final reports whether the transaction's block can be read. A node calls the block after its latest
// accepted too, while that has no hash yet and no read sees it.
func (o outcome) final() bool { return accepted(o.Finality) && !o.BlockHash.IsZero() }

func (o outcome) receipt(transaction Felt) (Receipt, error) {
	r := Receipt{transaction, o.Block, o.Resources.L2Gas, felts.Big(o.Fee.Amount)}
	if o.Execution != "SUCCEEDED" {
		return r, &Revert{Reason: reason(o.Reason), Receipt: &r}
	}
	return r, nil
}
