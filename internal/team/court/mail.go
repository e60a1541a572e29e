package court

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/smtp"
	"net/url"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/courtapi"
)

// Letter is a plain-text message to one person.
type Letter struct{ To, Subject, Text string }

// Mailer sends letters. A Court without one shows links to its Registrar instead.
type Mailer interface {
	Send(context.Context, Letter) error
}

// JoinCommand is what an invited person runs. It names the Court's key, so
// that the first contact does not have to be taken on trust.
func JoinCommand(courtURL, courtKey, token string) string {
	if courtKey != "" {
		courtKey = " --court-key " + courtKey
	}
	return "bailiff join " + courtURL + " --invite " + token + courtKey
}

// InvitationLetter is the letter that carries a newly issued invitation.
func InvitationLetter(courtURL, courtKey string, i courtapi.Invitation) Letter {
	purpose := ""
	if i.Purpose != "" {
		purpose = "\n" + i.Purpose + "\n"
	}
	return Letter{i.Email, "Join " + i.Account + " on Bailiff", fmt.Sprintf(
		"You are invited by %s to join the account %q on Bailiff, "+
			"which applies its rules to your coding agents and keeps the hashes of their records.\n%s\n"+
			"With Bailiff installed, run this in your own terminal:\n\n    %s\n\n"+
			"Or read about it first: %s/invite?token=%s\n\nThe invitation is good for %s, until %s.\n",
		i.By, i.Account, purpose, JoinCommand(courtURL, courtKey, i.Token), courtURL, i.Token,
		plain.Count(i.Capacity, "computer"), i.Lapses.Format("2 January 2006, 15:04 MST"))}
}

// SMTP sends letters through a mail server. Letters carry tokens, so anywhere
// but on loopback it insists on TLS.
type SMTP struct {
	server *url.URL
	from   *mail.Address
	tls    *tls.Config
	local  bool // the server is on loopback
}

// NewSMTP reads smtp://[user:password@]host[:port], or smtps:// for TLS from the start.
func NewSMTP(server, from string) (*SMTP, error) {
	u, err := url.Parse(server)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		return nil, errors.New("the mail server is named as smtp://[user:password@]host[:port], or smtps://")
	}
	sender, err := mail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("letters need a sender's address, and %q is not one", from)
	}
	return &SMTP{u, sender, &tls.Config{ServerName: u.Hostname()}, courtapi.IsLoopback(u.Hostname())}, nil
}

// Send implements Mailer.
func (s *SMTP) Send(ctx context.Context, l Letter) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	host, secure, port := s.server.Hostname(), s.server.Scheme == "smtps", "587"
	if secure {
		port = "465"
	}
	raw, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(host, cmp.Or(s.server.Port(), port)))
	if err != nil {
		return err
	}
	defer raw.Close()
	defer context.AfterFunc(ctx, func() { _ = raw.Close() })()
	conn := raw
	if secure {
		conn = tls.Client(raw, s.tls)
	}
	c, err := smtp.NewClient(conn, host)
	if err != nil {
		return err
	}
	if !secure {
		if err := s.startTLS(c); err != nil {
			return fmt.Errorf("starting TLS with %s: %w", host, err)
		}
	}
	if err := s.logIn(c); err != nil {
		return fmt.Errorf("logging in to %s: %w", host, err)
	}
	return s.deliver(c, l)
}

func (s *SMTP) startTLS(c *smtp.Client) error {
	if !s.local {
		return c.StartTLS(s.tls)
	}
	if offered, _ := c.Extension("STARTTLS"); !offered {
		return nil
	}
	// A relay on this machine may insist on TLS, and its certificate rarely names loopback. Plain text would do here, so any will.
	return c.StartTLS(&tls.Config{InsecureSkipVerify: true})
}

// logIn uses PLAIN, or LOGIN with a server that offers only that, as Microsoft 365 does.
func (s *SMTP) logIn(c *smtp.Client) error {
	password, ok := s.server.User.Password()
	if !ok {
		return nil
	}
	user := s.server.User.Username()
	_, list := c.Extension("AUTH")
	switch offered := strings.Fields(strings.ToUpper(list)); {
	case slices.Contains(offered, "PLAIN"):
		return c.Auth(smtp.PlainAuth("", user, password, s.server.Hostname()))
	case slices.Contains(offered, "LOGIN"):
		return c.Auth(&loginAuth{answers: []string{user, password}})
	}
	return fmt.Errorf("it takes a password by neither PLAIN nor LOGIN: it offers %q", list)
}

// loginAuth is the LOGIN mechanism, in which the server asks for the user and then for the password.
type loginAuth struct{ answers []string }

func (*loginAuth) Start(*smtp.ServerInfo) (string, []byte, error) { return "LOGIN", nil, nil }

func (a *loginAuth) Next(_ []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	} else if len(a.answers) == 0 {
		return nil, errors.New("the server asks for more than a user and a password")
	}
	answer := a.answers[0]
	a.answers = a.answers[1:]
	return []byte(answer), nil
}

func (s *SMTP) deliver(c *smtp.Client, l Letter) error {
	if err := c.Mail(s.from.Address); err != nil {
		return err
	}
	if err := c.Rcpt(l.To); err != nil {
		return err
	}
	w, err := c.Data()
	if err != nil {
		return err
	}
	_, headErr := io.WriteString(w, strings.Join([]string{
		"From: " + s.from.String(), "To: " + (&mail.Address{Address: l.To}).String(), "Subject: " + mime.QEncoding.Encode("utf-8", l.Subject),
		"Date: " + time.Now().Format(time.RFC1123Z), "MIME-Version: 1.0",
		"Content-Type: " + plainText, "Content-Transfer-Encoding: quoted-printable", "", "",
	}, "\r\n"))
	body := quotedprintable.NewWriter(w)
	_, err = io.WriteString(body, l.Text)
	if err := errors.Join(headErr, err, body.Close(), w.Close()); err != nil {
		return err
	}
	_ = c.Quit() // the letter has been accepted
	return nil
}
