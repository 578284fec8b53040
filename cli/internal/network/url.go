package network

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// CheckURL refuses what cannot be a node's URL.
func CheckURL(rpc string) error {
	if u, err := url.Parse(rpc); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return errors.New("want a URL that starts with http:// or https://, such as http://127.0.0.1:5050")
	}
	return nil
}

// Origin returns a URL's scheme and host. The rest may hold an API key.
func Origin(rpc string) string {
	u, err := url.Parse(rpc)
	if err != nil || u.Host == "" {
		return "URL"
	}
	return u.Scheme + "://" + u.Host
}

// Hide cuts each mention of the URL in a text down to its [Origin], even one that is quoted or cut short.
func Hide(text, rpc string) string {
	u, err := url.Parse(rpc)
	if err != nil || u.Host == "" {
		return text
	}
	mention, err := regexp.Compile(`(?i)\w+:/+(\S*@)?` + regexp.QuoteMeta(u.Host) + `([/?#]([^\s"]*[^\s":;,\]])?)?`)
	if err != nil { // the host is not UTF-8
		return strings.ReplaceAll(text, rpc, "URL")
	}
	text = mention.ReplaceAllLiteralString(text, Origin(rpc))
	// A server's reply may quote a part alone. One that is too short for a key may be any word.
	const shortestKey = 12
	for part := range strings.FieldsFuncSeq(u.User.String()+u.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=:", r) }) {
		if len(part) >= shortestKey {
			text = strings.ReplaceAll(text, part, "...")
		}
	}
	return text
}
