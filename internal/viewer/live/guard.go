package live

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// boundKey finds, in a request's context, the address that the hub's own listener is bound to.
type boundKey struct{}

var (
	errHost   = errors.New("the viewer does not answer to this host name; open it by its IP address, or add the name to Config.Hosts")
	errOrigin = errors.New("the viewer does not answer pages from other sites")
)

// admit refuses what a page from another site could have a browser send. Such a page either
// names its own site as the Origin, or has made its own Host resolve to this machine.
func (h *Hub) admit(r *http.Request) error {
	host := hostOf(r.Host)
	ip, err := netip.ParseAddr(host)
	own := err == nil && ip.Unmap() == ipOf(contextAddr(r, http.LocalAddrContextKey))
	listed := slices.ContainsFunc(h.config.Hosts, func(name string) bool { return hostOf(name) == host })
	if !own && !listed && !isLoopbackName(host) {
		return errHost
	}
	for _, origin := range r.Header.Values("Origin") {
		if u, err := url.Parse(origin); err != nil || u.Scheme != "http" && u.Scheme != "https" || !strings.EqualFold(u.Host, r.Host) {
			return errOrigin
		}
	}
	return nil
}

// isLocal reports whether a request is known to come from this machine, to a server that no other can reach.
func isLocal(r *http.Request) bool {
	if bound := contextAddr(r, boundKey{}); bound != "" && !ipOf(bound).IsLoopback() {
		return false
	}
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-Ip") != ""
	return !proxied && isLoopbackName(hostOf(r.Host)) &&
		ipOf(r.RemoteAddr).IsLoopback() && ipOf(contextAddr(r, http.LocalAddrContextKey)).IsLoopback()
}

func isLoopbackName(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.Unmap().IsLoopback()
}

// hostOf returns a host in lower case, without its port or brackets.
func hostOf(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}

// ipOf returns the IP address of a socket, or the zero address if it has none.
func ipOf(addr string) netip.Addr {
	socket, _ := netip.ParseAddrPort(addr)
	return socket.Addr().Unmap().WithZone("")
}

func contextAddr(r *http.Request, key any) string {
	if addr, ok := r.Context().Value(key).(net.Addr); ok {
		return addr.String()
	}
	return ""
}
