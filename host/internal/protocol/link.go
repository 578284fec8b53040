package protocol

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// word is the form of a room's id and of a ticket.
var word = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// A Link admits its holder to a seat, or to watch.
type Link struct {
	Base   string // the host's URL, such as https://example.com/games
	Room   string // 1 to 64 letters, digits, - or _
	Ticket string // the same; it is a secret
}

// String returns BASE/play/#ROOM.TICKET. A browser sends no server the fragment.
func (l Link) String() string {
	return strings.TrimRight(l.Base, "/") + "/play/#" + l.Room + "." + l.Ticket
}

// ParseLink reads what [Link.String] returns. Its errors do not quote the text.
func ParseLink(text string) (Link, error) {
	const want = "want the whole link that the host gave, http://HOST/play/#ROOM.TICKET"
	u, err := url.Parse(strings.Trim(text, "\ufeff \t\r\n"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return Link{}, errors.New(want)
	}
	path, isPage := strings.CutSuffix(strings.TrimSuffix(u.Path, "/"), "/play")
	if !isPage {
		return Link{}, errors.New("it is not to a play page; " + want)
	}
	room, ticket, _ := strings.Cut(u.Fragment, ".")
	if !word.MatchString(room) || !word.MatchString(ticket) {
		return Link{}, errors.New("it has no room and ticket after a #; " + want)
	}
	base := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(path, "/")}
	return Link{base.String(), room, ticket}, nil
}

// Socket returns the URL of the room's WebSocket, BASE/rooms/ROOM/socket.
func (l Link) Socket() string {
	return "ws" + strings.TrimPrefix(strings.TrimRight(l.Base, "/"), "http") + "/rooms/" + l.Room + "/socket"
}
