package courtapi

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// IsLoopback reports whether a host's name or address can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// ParseURL returns the one spelling of a Court's address, which must be HTTPS
// unless it is on loopback. A bare host means HTTPS.
func ParseURL(text string) (string, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		return "", errors.New("a Court's address is a scheme and a host, with nothing after it, such as https://court.example.com")
	case u.Scheme != "https" && (u.Scheme != "http" || !IsLoopback(u.Hostname())):
		return "", fmt.Errorf("a Court is reached over HTTPS, unless it is on loopback: %s://%s is not", u.Scheme, u.Host)
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}

// NewTransport returns a transport to a Court. With PEM certificates, it
// trusts those in place of the system's. With a proxy's URL, it goes through that.
func NewTransport(certificates, proxy string) (*http.Transport, error) {
	t := &http.Transport{ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 4, DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext}
	if proxy != "" {
		through, err := url.Parse(proxy)
		if err != nil {
			return nil, errors.New("the proxy's address does not parse")
		}
		t.Proxy = http.ProxyURL(through)
	}
	if certificates != "" {
		t.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !t.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(certificates)) {
			return nil, errors.New("the certificate authority's file holds no PEM certificate")
		}
	}
	return t, nil
}
