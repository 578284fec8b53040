package udp

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func addresses(texts ...string) (parsed []netip.AddrPort) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParseAddrPort(text))
	}
	return parsed
}

func offerOf(user string, local ...netip.AddrPort) signal {
	return signal{Kind: offer, User: user, Password: strings.Repeat("p", 32), Local: local}
}

func TestMalformedSignalsAreRefused(t *testing.T) {
	longest := addresses("[2001:db8:aaaa:bbbb:cccc:dddd:eeee:ffff]:65535")
	good := string(offerOf("user", slices.Repeat(longest, maxCandidates)...).encode())
	_, ok := parseSignal([]byte(good))
	require.True(t, ok)
	for name, text := range map[string]string{
		"empty":         "",
		"cut":           good[:len(good)-1],
		"too long":      good + strings.Repeat(" ", MaxSignal),
		"newer":         strings.Replace(good, `"version":1`, `"version":2`, 1),
		"unknown kind":  strings.Replace(good, offer, "other", 1),
		"a name":        strings.Replace(good, longest[0].String(), "printer.local:5000", 1),
		"no credential": string(offerOf("").encode()),
		"a colon":       string(offerOf("us:er").encode()),
		"too many":      string(offerOf("user", slices.Repeat(longest, maxCandidates+1)...).encode()),
	} {
		_, ok := parseSignal([]byte(text))
		require.False(t, ok, name)
	}
}

// This only filters a list: no agent runs and nothing is sent.
func TestWhichAddressesMayBeTried(t *testing.T) {
	loopback := []string{"127.0.0.1:5000", "[::1]:5000"}
	routed := []string{"192.168.0.7:5000", "203.0.113.7:5000", "[2001:db8::7]:5000", "[fd00::7]:5000"}
	never := []string{
		"0.0.0.0:5000", "[::]:5000", "255.255.255.255:5000", "224.0.0.251:5353", "[ff02::fb]:5353", "169.254.0.7:5000",
		"[::ffff:169.254.0.7]:5000", "[fe80::7]:5000", "[2001:db8::7%eth0]:5000", "203.0.113.7:53", "127.0.0.1:53", "203.0.113.7:0",
	}
	all := append(addresses(slices.Concat(loopback, routed, never)...), netip.AddrPort{})
	for f, want := range map[*finder][]string{{loopback: true}: loopback, {}: routed} {
		for _, s := range []signal{{Local: all}, {Public: all}} {
			var tried []string
			for _, candidate := range f.candidates(s) {
				tried = append(tried, addressOf(candidate).String())
			}
			require.Equal(t, want, tried)
		}
	}
}

func TestAFloodOfSignalsCostsFewAttemptsAndLittleTraffic(t *testing.T) {
	for self := range 2 {
		onInternet(t, twoHomes, func(t *testing.T, n *internet) {
			bystander, checks := netip.AddrPortFrom(publicIP(1), 5000), 0
			n.block(func(_, to netip.AddrPort) bool {
				if to == bystander {
					checks++
				}
				return false
			})
			mesh := n.dial(n.options(self, 0))
			mesh.Connect(1 - self)
			for i := range 1000 {
				mesh.Signal(1-self, offerOf(fmt.Sprint("user", i), bystander).encode())
				mesh.Signal(1-self, signal{Kind: ready}.encode())
				time.Sleep(10 * time.Millisecond)
			}
			n.block(nil)
			require.Positive(t, n.attemptCount())
			require.LessOrEqual(t, n.attemptCount(), 6)
			require.Less(t, checks, 100)
		})
	}
}

func FuzzSignal(f *testing.F) {
	f.Add(offerOf("user", addresses("127.0.0.1:5000", "[::ffff:192.0.2.1]:5000", "[fe80::1%a]:1")...).encode())
	f.Add(signal{Kind: answer, Offer: "user", User: "else", Password: "word", Public: addresses("192.0.2.1:5000")}.encode())
	f.Add(signal{Kind: ready}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		s, ok := parseSignal(data)
		if !ok {
			return
		}
		for _, loopback := range []bool{false, true} {
			candidates := finder{loopback: loopback}.candidates(s)
			require.LessOrEqual(t, len(candidates), maxCandidates)
			for _, candidate := range candidates {
				address := addressOf(candidate)
				require.True(t, address.IsValid())
				require.Equal(t, loopback, address.Addr().IsLoopback())
			}
		}
	})
}
