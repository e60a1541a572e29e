package court

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
)

// relay is a mail server that takes a letter only after STARTTLS and a login, by the mechanisms that it names.
type relay struct {
	mechanisms []string
	loggedIn   bool
	to         []string
	letter     []byte
}

func (r *relay) NewSession(*smtp.Conn) (smtp.Session, error) { return r, nil }
func (r *relay) AuthMechanisms() []string                    { return r.mechanisms }
func (r *relay) Reset()                                      {}
func (r *relay) Logout() error                               { return nil }

func (r *relay) check(_, user, password string) error {
	r.loggedIn = user == "court@example.com" && password == "p@ss"
	if !r.loggedIn {
		return smtp.ErrAuthFailed
	}
	return nil
}

func (r *relay) Auth(mechanism string) (sasl.Server, error) {
	switch {
	case !slices.Contains(r.mechanisms, mechanism):
		return nil, smtp.ErrAuthUnknownMechanism
	case mechanism == sasl.Plain:
		return sasl.NewPlainServer(r.check), nil
	}
	return &loginServer{relay: r}, nil
}

type loginServer struct {
	relay *relay
	said  []string
}

func (l *loginServer) Next(response []byte) (challenge []byte, done bool, err error) {
	if response != nil {
		l.said = append(l.said, string(response))
	}
	if len(l.said) < 2 {
		return []byte([]string{"Username:", "Password:"}[len(l.said)]), false, nil
	}
	return nil, true, l.relay.check("", l.said[0], l.said[1])
}

func (r *relay) Mail(string, *smtp.MailOptions) error {
	if !r.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (r *relay) Rcpt(to string, _ *smtp.RcptOptions) error {
	r.to = append(r.to, to)
	return nil
}

func (r *relay) Data(letter io.Reader) (err error) {
	r.letter, err = io.ReadAll(letter)
	return err
}

func TestMailWithSTARTTLSAndALogin(t *testing.T) {
	borrowed := httptest.NewTLSServer(http.NotFoundHandler()) // for its certificate, which is good for loopback
	borrowed.Close()
	trusted := x509.NewCertPool()
	trusted.AddCert(borrowed.Certificate())
	invitation := courtapi.Invitation{Email: "ann@example.com", Token: "abc", Purpose: "Café\r\n.\r\nRCPT TO:<x@example.com>"}

	for name, c := range map[string]struct {
		mechanisms, password string
		local, noTLS         bool
		roots                *x509.CertPool
		failure              string
	}{
		"PLAIN":                       {mechanisms: "LOGIN PLAIN", password: "p%40ss", roots: trusted},
		"only LOGIN and XOAUTH2":      {mechanisms: "LOGIN XOAUTH2", password: "p%40ss", roots: trusted},
		"a relay on this machine":     {mechanisms: "LOGIN", password: "p%40ss", local: true},
		"a wrong password":            {mechanisms: "LOGIN", password: "guess", roots: trusted, failure: "logging in"},
		"no mechanism for a password": {mechanisms: "XOAUTH2", password: "p%40ss", roots: trusted, failure: "XOAUTH2"},
		"an unknown certificate":      {mechanisms: "PLAIN", password: "p%40ss", roots: x509.NewCertPool(), failure: "certificate"},
		"no STARTTLS":                 {mechanisms: "LOGIN", password: "p%40ss", noTLS: true, failure: "starting TLS"},
	} {
		t.Run(name, func(t *testing.T) {
			r := &relay{mechanisms: strings.Fields(c.mechanisms)}
			server := smtp.NewServer(r)
			server.ErrorLog, server.AllowInsecureAuth = log.New(io.Discard, "", 0), c.noTLS
			if !c.noTLS {
				server.TLSConfig = &tls.Config{Certificates: borrowed.TLS.Certificates}
			}
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			testkit.Must(t, err)
			go func() { _ = server.Serve(listener) }()

			mailer, err := NewSMTP("smtp://court%40example.com:"+c.password+"@"+listener.Addr().String(), "The Court <court@example.com>")
			testkit.Must(t, err)
			mailer.local, mailer.tls.RootCAs = c.local, c.roots // so that loopback can stand for a server elsewhere
			err = mailer.Send(t.Context(), InvitationLetter("https://court.example.com", "KEY", invitation))
			testkit.Must(t, server.Shutdown(t.Context()))
			if c.failure != "" {
				if err == nil || !strings.Contains(err.Error(), c.failure) || r.loggedIn {
					t.Fatalf("got %v, want a failure over %q before any login", err, c.failure)
				}
				return
			}
			testkit.Must(t, err)
			message, err := mail.ReadMessage(bytes.NewReader(r.letter))
			testkit.Must(t, err)
			body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
			testkit.Must(t, err)
			if !slices.Equal(r.to, []string{"ann@example.com"}) || !strings.Contains(string(body), "Café") ||
				!strings.Contains(string(body), "bailiff join https://court.example.com --invite abc --court-key KEY") {
				t.Errorf("the letter to %v says:\n%s", r.to, body)
			}
		})
	}
}
