package node

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/NethermindEth/starknet.go/rpc"

	"github.com/tickproof/tickproof/internal/felts"
)

const (
	// maxL2Gas is Starknet's published limit for a transaction, which spares declarations. The gateway
	// refuses a bound much above it, by a margin that differs between versions.
	maxL2Gas = 1_100_000_000
	// The tip is the median of this many blocks' tips, and is kept for this long.
	tipBlocks = 3
	tipLife   = time.Minute
)

// A quote is a node's estimate for a transaction with no tip.
type quote struct {
	L1Gas     Felt `json:"l1_gas_consumed"`
	L1Price   Felt `json:"l1_gas_price"`
	L2Gas     Felt `json:"l2_gas_consumed"`
	L2Price   Felt `json:"l2_gas_price"`
	DataGas   Felt `json:"l1_data_gas_consumed"`
	DataPrice Felt `json:"l1_data_gas_price"`
	Fee       Felt `json:"overall_fee"`
}

// sane reports whether the numbers fit a transaction's bounds, with their margin.
func (q quote) sane() bool {
	bits := func(f Felt) int { return felts.Big(f).BitLen() }
	return max(bits(q.L1Gas), bits(q.L2Gas), bits(q.DataGas)) < 63 && max(bits(q.L1Price), bits(q.L2Price), bits(q.DataPrice)) < 127
}

// tip is the usual tip, but never more than the gas itself costs: in a quiet block, one stranger sets the median.
func (q quote) tip(usual uint64) uint64 {
	if price := felts.Big(q.L2Price); price.IsUint64() {
		return min(usual, price.Uint64())
	}
	return usual
}

func (q quote) estimate(usualTip uint64) Estimate {
	tips := new(big.Int).Mul(felts.Big(q.L2Gas), new(big.Int).SetUint64(q.tip(usualTip)))
	return Estimate{L2Gas: felts.Big(q.L2Gas).Uint64(), Fee: tips.Add(tips, felts.Big(q.Fee))}
}

// An offer is the most that a transaction may use and pay.
type offer struct {
	l1, l2, data resource
	tip          uint64
}

type resource struct {
	amount uint64
	price  *big.Int
}

// offer adds half to every amount and price.
//
// Two prices also get a little noise, which costs nothing, as only the going price is charged.
// Without it, two processes that sent the same calls with the same nonce would make one
// transaction, and each would take it for its own.
func (q quote) offer(usualTip uint64, step Step) (offer, error) {
	margin := func(amount, price Felt, noise uint32) resource {
		a, p := felts.Big(amount).Uint64(), felts.Big(price)
		p.Add(p, new(big.Int).Rsh(p, 1))
		return resource{a + a/2, p.Add(p, big.NewInt(int64(noise)))}
	}
	o := offer{
		l1:   margin(q.L1Gas, q.L1Price, rand.Uint32()),
		data: margin(q.DataGas, q.DataPrice, rand.Uint32()),
		l2:   margin(q.L2Gas, q.L2Price, 0),
		tip:  q.tip(usualTip),
	}
	if step.Declare != nil {
		return o, nil
	}
	limit := cmp.Or(step.MostGas, maxL2Gas)
	if needed := felts.Big(q.L2Gas).Uint64(); needed > limit {
		return offer{}, fmt.Errorf("a transaction needs %d L2 gas, over the limit of %d", needed, limit)
	}
	o.l2.amount = min(o.l2.amount, limit)
	return o, nil
}

func (o offer) bounds() *rpc.ResourceBoundsMapping {
	bound := func(r resource) rpc.ResourceBounds {
		if r.price == nil {
			r.price = new(big.Int)
		}
		return rpc.ResourceBounds{MaxAmount: rpc.U64(fmt.Sprintf("%#x", r.amount)), MaxPricePerUnit: rpc.U128(fmt.Sprintf("%#x", r.price))}
	}
	return &rpc.ResourceBoundsMapping{L1Gas: bound(o.l1), L2Gas: bound(o.l2), L1DataGas: bound(o.data)}
}

// strk returns what an account must hold to make the offer.
func (o offer) strk() string {
	total := new(big.Int)
	for _, r := range []resource{o.l1, o.l2, o.data, {o.l2.amount, new(big.Int).SetUint64(o.tip)}} {
		total.Add(total, new(big.Int).Mul(new(big.Int).SetUint64(r.amount), r.price))
	}
	return new(big.Rat).SetFrac(total, big.NewInt(1e18)).FloatString(6) + " STRK"
}

type tipCache struct {
	sync.Mutex
	tip  uint64
	read time.Time
}

// usualTip returns the median tip of recent transactions, in FRI for each unit of L2 gas.
func (n *Node) usualTip(ctx context.Context) (uint64, error) {
	n.tips.Lock()
	tip, fresh := n.tips.tip, time.Since(n.tips.read) < tipLife
	n.tips.Unlock()
	if fresh {
		return tip, nil
	}
	var tips []uint64
	blocks := 0
	err := n.walkBack(ctx, func(transactions []included) bool {
		for _, tx := range transactions {
			if tx.Tip != nil {
				tips = append(tips, felts.Big(*tx.Tip).Uint64())
			}
		}
		blocks++
		return blocks < tipBlocks
	})
	if err != nil {
		return 0, err
	}
	if len(tips) > 0 { // after empty blocks, the last tip stands
		slices.Sort(tips)
		tip = tips[(len(tips)-1)/2]
	}
	n.tips.Lock()
	defer n.tips.Unlock()
	n.tips.tip, n.tips.read = tip, time.Now()
	return tip, nil
}
