package ocisim

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
)

// Tunnel is an HTTPS proxy that answers for every host with the simulator and
// forwards nothing. The oracle/oci provider needs it, because its work request
// client ignores CLIENT_HOST_OVERRIDES.
type Tunnel struct {
	proxy, origin *httptest.Server
}

// StartTunnel serves a Tunnel on loopback until its Close.
func (c *Cloud) StartTunnel() *Tunnel {
	t := &Tunnel{origin: httptest.NewTLSServer(c.Server)}
	t.proxy = httptest.NewServer(http.HandlerFunc(t.connect))
	return t
}

// Env returns the variables that the oracle/oci provider needs besides the cloud's.
func (t *Tunnel) Env() map[string]string {
	return map[string]string{
		"HTTPS_PROXY": t.proxy.URL, "https_proxy": t.proxy.URL,
		"NO_PROXY": "", "no_proxy": "",
		"accept_local_certs": "true",
	}
}

// Close stops the tunnel.
func (t *Tunnel) Close() {
	t.origin.CloseClientConnections()
	t.origin.Close()
	t.proxy.Close()
}

func (t *Tunnel) connect(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "this proxy only tunnels", http.StatusMethodNotAllowed)
		return
	}
	origin, err := new(net.Dialer).DialContext(r.Context(), "tcp", t.origin.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = origin.Close() }()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	// Either side ends the tunnel by hanging up, so a failed write is no news.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(client, origin)
		_ = client.Close()
	}()
	_, _ = io.Copy(origin, client)
}
