package node

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/NethermindEth/starknet.go/account"
	"github.com/NethermindEth/starknet.go/curve"
	"github.com/NethermindEth/starknet.go/hash"
	"github.com/NethermindEth/starknet.go/rpc"
	"github.com/NethermindEth/starknet.go/utils"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// maxCalldata is the most felts that a network takes in one transaction.
const maxCalldata = 5000

// A Step is one transaction: a class to declare, or else calls to make.
type Step struct {
	Declare *class.Class
	Calls   []Call
	MostGas uint64 // if not zero, the most L2 gas that the calls may take
}

// Deployment returns the call that deploys a class through the Universal Deployer, and the address
// that the contract gets, whoever sends it.
func Deployment(class, salt Felt, constructor []Felt) (address Felt, call Call) {
	// The newer deployer's address in starknet.go is not devnet's. The older one is everywhere.
	options := utils.UDCOptions{Salt: felts.Juno(salt), OriginIndependent: true, UDCVersion: utils.UDCCairoV0}
	udc, _, _ := utils.BuildUDCCalldata(felts.Juno(class), felts.AllJuno(constructor), &options) // fails only without a class or a version
	call = Call{To: felts.FromJuno(udc.ContractAddress), Function: udc.FunctionName}
	for _, f := range udc.CallData {
		call.Data = append(call.Data, felts.FromJuno(f))
	}
	return felts.FromJuno(utils.PrecomputeAddressForUDC(felts.Juno(class), felts.Juno(salt), felts.AllJuno(constructor), utils.UDCCairoV0, nil)), call
}

// A transaction is signed, and never changes.
type transaction struct {
	hash   Felt
	nonce  uint64
	offer  offer
	method string // that sends it
	param  string // its name in that request
	body   any
}

// sign makes a step into a transaction. One with no offer is only a query, which no node will run for real.
func (s *Sender) sign(ctx context.Context, step Step, nonce uint64, o offer) (*transaction, error) {
	options := &utils.TxnOptions{Tip: rpc.U64(fmt.Sprintf("%#x", o.tip)), UseQueryBit: o == offer{}}
	tx := &transaction{nonce: nonce, offer: o}
	build := s.buildInvoke
	if step.Declare != nil {
		build = s.buildDeclare
	}
	signature, err := build(ctx, tx, step, options)
	if err != nil {
		return nil, err
	}
	key, err := terms.ParseFelt(s.account.Key.Export())
	if err != nil || key.IsZero() {
		return nil, fmt.Errorf("account %v has no private key", s.account.Address)
	}
	sigR, sigS, err := curve.SignFelts(felts.Juno(tx.hash), felts.Juno(key))
	*signature = []*felt.Felt{sigR, sigS}
	return tx, err
}

// buildInvoke fills in the transaction, and returns the place for its signature.
func (s *Sender) buildInvoke(_ context.Context, tx *transaction, step Step, options *utils.TxnOptions) (*[]*felt.Felt, error) {
	if len(step.Calls) == 0 {
		return nil, errors.New("a transaction needs a call or a class")
	}
	calls := make([]rpc.FunctionCall, len(step.Calls))
	for i, c := range step.Calls {
		calls[i] = rpc.FunctionCall{ContractAddress: felts.Juno(c.To), EntryPointSelector: felts.Juno(felts.Selector(c.Function)), Calldata: felts.AllJuno(c.Data)}
	}
	calldata := account.FmtCallDataCairo2(calls)
	if len(calldata) > maxCalldata {
		return nil, fmt.Errorf("a transaction has %d felts of calldata, over the limit of %d: split it", len(calldata), maxCalldata)
	}
	body := utils.BuildInvokeTxn(felts.Juno(s.account.Address), felts.Juno(terms.NewFelt(tx.nonce)), calldata, tx.offer.bounds(), options)
	digest, err := hash.TransactionHashInvokeV3(body, felts.Juno(s.node.chain))
	if err != nil {
		return nil, err
	}
	tx.hash, tx.body, tx.method, tx.param = felts.FromJuno(digest), body, "starknet_addInvokeTransaction", "invoke_transaction"
	return &body.Signature, nil
}

// buildDeclare is like buildInvoke. It does without starknet.go's builder, which wants the CASM.
func (s *Sender) buildDeclare(ctx context.Context, tx *transaction, step Step, options *utils.TxnOptions) (*[]*felt.Felt, error) {
	if len(step.Calls) > 0 {
		return nil, errors.New("a transaction cannot both declare a class and make calls")
	}
	sierra, err := step.Declare.Sierra()
	if err != nil {
		return nil, err
	}
	compiled, err := s.node.compiledHash(ctx, step.Declare)
	if err != nil {
		return nil, err
	}
	body := &struct {
		rpc.DeclareTxnV3
		ClassHash *struct{} `json:"class_hash,omitempty"` // hides the inner one: it is hashed, but not sent
		Class     any       `json:"contract_class"`
	}{Class: sierra, DeclareTxnV3: rpc.DeclareTxnV3{
		Type:                  rpc.TransactionTypeDeclare,
		Version:               options.TxnVersion(),
		SenderAddress:         felts.Juno(s.account.Address),
		Nonce:                 felts.Juno(terms.NewFelt(tx.nonce)),
		ClassHash:             felts.Juno(step.Declare.Hash),
		CompiledClassHash:     felts.Juno(compiled),
		ResourceBounds:        tx.offer.bounds(),
		Tip:                   options.Tip,
		PayMasterData:         felts.AllJuno(nil),
		AccountDeploymentData: felts.AllJuno(nil),
		NonceDataMode:         rpc.DAModeL1,
		FeeMode:               rpc.DAModeL1,
	}}
	digest, err := hash.TransactionHashDeclareV3(&body.DeclareTxnV3, felts.Juno(s.node.chain))
	if err != nil {
		return nil, err
	}
	tx.hash, tx.body, tx.method, tx.param = felts.FromJuno(digest), body, "starknet_addDeclareTransaction", "declare_transaction"
	return &body.Signature, nil
}

// compiledHash returns the hash that the chain wants today: Blake2s from Starknet 0.14.1, Poseidon before.
func (n *Node) compiledHash(ctx context.Context, c *class.Class) (Felt, error) {
	head, err := n.header(ctx, latest)
	if err != nil {
		return Felt{}, err
	}
	var v [3]int
	if _, err := fmt.Sscanf(head.Version, "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return Felt{}, fmt.Errorf("node %s: %.20q is not a Starknet version", n.name, n.quote(head.Version))
	}
	if slices.Compare(v[:], []int{0, 14, 1}) < 0 {
		return c.CompiledPoseidon, nil
	}
	return c.CompiledBlake, nil
}
