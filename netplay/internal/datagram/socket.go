package datagram

import (
	"net"
	"net/netip"
)

// ReadSize holds any UDP datagram. Some systems fail a read into less.
const ReadSize = 1 << 16

// A Socket reads and writes datagrams by address.
type Socket interface {
	ReadFromUDPAddrPort(buffer []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(data []byte, to netip.AddrPort) (int, error)
}

// SocketOf returns a connection as a Socket, which for a *net.UDPConn does not allocate.
func SocketOf(conn net.PacketConn) Socket {
	if socket, ok := conn.(Socket); ok {
		return socket
	}
	return adapter{conn}
}

type adapter struct{ conn net.PacketConn }

func (a adapter) ReadFromUDPAddrPort(buffer []byte) (int, netip.AddrPort, error) {
	n, from, err := a.conn.ReadFrom(buffer)
	address, _ := from.(*net.UDPAddr)
	return n, address.AddrPort(), err
}

func (a adapter) WriteToUDPAddrPort(data []byte, to netip.AddrPort) (int, error) {
	return a.conn.WriteTo(data, net.UDPAddrFromAddrPort(to))
}
