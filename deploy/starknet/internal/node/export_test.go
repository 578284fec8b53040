package node

import (
	"context"
	"time"
)

func DialWithin(ctx context.Context, url string, d time.Duration) (*Node, error) {
	l := defaultLimits
	l.dial = d
	return dial(ctx, url, l)
}

func (n *Node) ResendAfter(d time.Duration)  { n.limits.resend = d }
func (n *Node) LimitReply(d time.Duration)   { n.limits.reply = d }
func (n *Node) LimitRequest(d time.Duration) { n.limits.request = d }
func (n *Node) LimitSend(d time.Duration)    { n.limits.send = d }
func (n *Node) LimitDoubt(d time.Duration)   { n.limits.doubt = d }
