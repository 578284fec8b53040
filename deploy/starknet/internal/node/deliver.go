package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/tickproof/tickproof/internal/felts"
)

// A delivery sees one signed transaction through. Only those bytes are ever sent, so it runs at most once.
type delivery struct {
	*Sender
	tx *transaction

	mayBeIn  bool          // a copy may have reached the network
	resendAt time.Time     // if it is still unseen by then
	interval time.Duration // until the resend after that
	lost     error         // what befell the last copy, if the node never answered it
	refusal  error         // of the last copy, unless it was about the nonce
	giveUpAt time.Time     // if it is still refused and unseen by then
	stranded time.Time     // since when the account's nonce has been below its own
}

// deliver sends a transaction and waits until it is accepted. It calls ran once the transaction is
// pre-confirmed. It returns errNonceTaken only with proof that the transaction can never land.
func (s *Sender) deliver(ctx context.Context, tx *transaction, ran func()) (Receipt, error) {
	d := delivery{Sender: s, tx: tx, interval: s.node.limits.resend}
	d.submit(ctx)
	for pauses := newPauses(time.Second); ; {
		o, err := s.node.outcome(ctx, tx.hash)
		switch {
		case o.final() && err == nil:
			return o.receipt(tx.hash)
		case err != nil:
		case o.Finality != "":
			d.mayBeIn, d.refusal = true, nil
			ran()
		case d.refusal != nil && !d.mayBeIn:
			return Receipt{}, d.refusal
		default:
			err = d.chase(ctx)
		}
		if err == nil {
			err = sleep(ctx, pauses.NextBackOff())
		}
		if errors.Is(err, errNonceTaken) {
			return Receipt{}, err
		}
		if err != nil && d.lost != nil {
			err = fmt.Errorf("%w; sending it met with: %s", err, d.lost.Error())
		}
		if err != nil {
			return Receipt{}, fmt.Errorf("transaction %v may yet land, so look it up before sending another: %w", tx.hash, err)
		}
	}
}

// submit sends the transaction. Whatever the node says, only a receipt tells what became of it.
func (d *delivery) submit(ctx context.Context) {
	err := d.node.retry(ctx, d.tx.method, func(ctx context.Context) error {
		err := d.node.attempt(ctx, new(struct{}), d.tx.method, params{d.tx.param: d.tx.body})
		d.mayBeIn, d.lost = d.mayBeIn || !turnedAway(err), nil
		if err != nil && !turnedAway(err) && codeOf(err) == 0 && ctx.Err() == nil {
			d.lost = err
			return nil // look for the receipt before sending again
		}
		return err
	})
	d.resendAt, d.interval = time.Now().Add(d.interval), min(2*d.interval, time.Minute)

	code := codeOf(err)
	if lacksFunds(err) {
		err = fmt.Errorf("account %v has too little STRK: it must hold %s to send this transaction; fund it",
			d.account.Address, d.tx.offer.strk())
	}
	err = d.explain(err)
	if err == nil || code == codeDuplicate || code == codeUnderpriced || errors.Is(err, errNonceTaken) {
		// Something has the nonce. It may be this very transaction, which a provider sent twice.
		d.mayBeIn, d.refusal = true, nil
		return
	}
	if d.refusal == nil {
		d.giveUpAt = time.Now().Add(d.node.limits.doubt)
	}
	d.refusal = err
}

// turnedAway reports whether an attempt surely left the transaction out.
func turnedAway(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code < 500 && status.code != http.StatusRequestTimeout
	}
	code := codeOf(err)
	return throttled(err) || code > codeNotWritten && code != codeUnexpected || code == codeInvalidParams
}

// chase acts on a transaction that has no receipt: it is on its way, or dropped, or beaten to its nonce.
func (d *delivery) chase(ctx context.Context) error {
	next, err := d.nonce(ctx, preConfirmed)
	if err != nil {
		return err
	}
	if next >= d.tx.nonce {
		d.stranded = time.Time{}
	}
	if next > d.tx.nonce {
		return d.checkRival(ctx)
	}
	if d.refusal != nil && time.Now().After(d.giveUpAt) {
		return d.refusal
	}
	if next < d.tx.nonce {
		return d.awaitEarlier(next)
	}
	if time.Now().After(d.resendAt) {
		d.submit(ctx)
	}
	return nil
}

// awaitEarlier gives an earlier transaction that was dropped too some time to go first. After a
// reorg nobody may be sending it, and waiting on would hold up every other send of the account.
func (d *delivery) awaitEarlier(next uint64) error {
	if d.stranded.IsZero() {
		d.stranded = time.Now()
	}
	if time.Since(d.stranded) < d.node.limits.doubt {
		return nil
	}
	return fmt.Errorf("its nonce is %d, and the account's has gone back to %d, as after a reorg", d.tx.nonce, next)
}

// checkRival returns errNonceTaken if an accepted block holds another transaction with our nonce.
// A spent nonce and a missing receipt would prove nothing: behind one URL, some nodes lag.
func (d *delivery) checkRival(ctx context.Context) error {
	next, err := d.nonce(ctx, latest)
	if err != nil || next <= d.tx.nonce {
		return err
	}
	var holder Felt
	err = d.node.walkBack(ctx, func(transactions []included) bool {
		passed := false
		for _, tx := range transactions {
			if nonce := felts.Big(tx.Nonce).Uint64(); tx.Sender == d.account.Address && nonce <= d.tx.nonce {
				passed = true
				if nonce == d.tx.nonce {
					holder = tx.Hash
				}
			}
		}
		return !passed
	})
	if err == nil && !holder.IsZero() && holder != d.tx.hash {
		return errNonceTaken
	}
	return err
}

// included is a transaction in a block.
type included struct {
	Hash   Felt  `json:"transaction_hash"`
	Sender Felt  `json:"sender_address"`
	Nonce  Felt  `json:"nonce"`
	Tip    *Felt `json:"tip"`
}

// walkBack visits accepted blocks from the latest, until visit returns false. It ends early at a
// block that the node lacks, and goes no further back than a send can last.
func (n *Node) walkBack(ctx context.Context, visit func([]included) bool) error {
	const maxBlocks = 1000
	var id any = latest
	for range maxBlocks {
		var block struct {
			Number       uint64     `json:"block_number"`
			Status       string     `json:"status"`
			Transactions []included `json:"transactions"`
		}
		err := n.request(ctx, &block, "starknet_getBlockWithTxs", params{"block_id": id})
		if err != nil && codeOf(err) != codeNoBlock {
			return err
		}
		if !accepted(block.Status) || !visit(block.Transactions) || block.Number == 0 {
			break
		}
		id = Block{Number: block.Number - 1}.id()
	}
	return nil
}
