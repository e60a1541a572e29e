package courtcmd

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/web"
)

const defaultListen = "127.0.0.1:8470"

// mailFlags name the server that letters go through.
type mailFlags struct{ server, from string }

func (m *mailFlags) flags(cmd *cobra.Command) {
	setting(cmd, &m.server, "smtp", "BAILIFF_COURT_SMTP", "send letters through this `URL`, smtp://[user:password@]host[:port] or smtps://")
	setting(cmd, &m.from, "mail-from", "BAILIFF_COURT_MAIL_FROM", "the `address` that letters come from")
}

// mailer is nil if no server is named.
func (m *mailFlags) mailer() (court.Mailer, error) {
	if m.server == "" {
		return nil, nil
	}
	smtp, err := court.NewSMTP(m.server, m.from)
	if err != nil {
		return nil, command.Misuse("--smtp and --mail-from: %w", err)
	}
	return smtp, nil
}

type serveRun struct {
	place
	mail                    mailFlags
	options                 court.Options
	listen, key             string
	certificate, privateKey string
	verbose                 bool
}

func serveCommand(env *command.Env) *cobra.Command {
	r := &serveRun{place: place{Env: env}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the Court",
		Long: "Serves the register, the roll, the law and the team's pages. On PostgreSQL, run as\n" +
			"many replicas as you like. It prints its address, logs JSON to standard error,\n" +
			"and on SIGTERM finishes the requests under way.",
		Example: "  bailiff court serve\n" +
			"  bailiff court serve --listen :443 --url https://court.example.com --tls-cert cert.pem --tls-key key.pem\n" +
			"  bailiff court serve --database postgres://bailiff@db.example.com/court",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context()) },
	}
	r.flags(cmd)
	setting(cmd, &r.listen, "listen", "BAILIFF_COURT_LISTEN", "the `address` to listen on, by default "+defaultListen)
	setting(cmd, &r.options.URL, "url", "BAILIFF_COURT_URL", "the `URL` that machines reach it at, for invitations")
	setting(cmd, &r.certificate, "tls-cert", "BAILIFF_COURT_TLS_CERT", "the PEM certificate chain's `file`")
	setting(cmd, &r.privateKey, "tls-key", "BAILIFF_COURT_TLS_KEY", "the PEM private key's `file`")
	setting(cmd, &r.key, "key", "BAILIFF_COURT_KEY", "keep the Court's signing key in this `file`, and not in the database")
	r.mail.flags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&r.options.OpenEnrolment, "open", false, "let anyone enrol, each in an account of their own")
	flags.BoolVar(&r.options.PublicEntries, "public-entries", false, "serve the register's entries to anyone, for outside monitors")
	flags.BoolVar(&r.options.RequireWitness, "require-witness", false, "refuse what a session lodges unless its machine's Clerk attested it")
	flags.IntVar(&r.options.WriteAllowance, "write-allowance", court.DefaultWriteAllowance, "the `writes` that an agent may make a minute")
	flags.BoolVar(&r.verbose, "verbose", false, "log every request, and not only those refused")
	return cmd
}

func (r *serveRun) run(ctx context.Context) error {
	secure, err := r.configure()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(r.listen, defaultListen))
	if err != nil {
		return command.Hint(err, "choose an address with --listen HOST:PORT")
	}
	defer listener.Close()
	address := "http://" + listener.Addr().String()
	if secure != nil {
		address = "https://" + listener.Addr().String()
	}
	if host, _, _ := net.SplitHostPort(listener.Addr().String()); !courtapi.IsLoopback(host) && r.options.URL == "" {
		r.options.Log.Warn("machines reach a Court only over HTTPS: give --url, and either --tls-cert or a proxy that ends TLS")
	}
	r.options.URL = cmp.Or(r.options.URL, address)
	if r.options.Database, err = r.source(true); err != nil {
		return err
	}
	if r.key != "" {
		if r.options.Key, err = courtapi.LoadKey(r.key); err != nil {
			return err
		}
	}
	c, err := court.Open(ctx, r.options)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Announce(ctx); err != nil {
		return err
	}
	c.Mount("/", web.Team(c))
	c.Log.Info("listening", "address", address, "url", c.URL, "key", c.PublicKey, "new_database", r.fresh)
	r.Printf("The Court is listening on %s\n", address)
	return c.Serve(ctx, listener, secure)
}

// configure turns the flags into options, and returns the TLS settings if there are any.
func (r *serveRun) configure() (secure *tls.Config, err error) {
	level := slog.LevelInfo
	if r.verbose {
		level = slog.LevelDebug
	}
	o := &r.options
	o.Dir, o.Modules, o.Now, o.Log = r.dir(), modules.All(), r.Now, slog.New(slog.NewJSONHandler(r.Err, &slog.HandlerOptions{Level: level}))
	if o.WriteAllowance < 1 {
		return nil, command.Misuse("--write-allowance is at least 1")
	}
	if o.URL != "" {
		if o.URL, err = courtapi.ParseURL(o.URL); err != nil {
			return nil, command.Misuse("--url: %w", err)
		}
	}
	if o.Mail, err = r.mail.mailer(); err != nil {
		return nil, err
	}
	if (r.certificate == "") != (r.privateKey == "") {
		return nil, command.Misuse("--tls-cert and --tls-key go together")
	} else if r.certificate == "" {
		return nil, nil
	}
	pair := &keyPair{certificate: r.certificate, privateKey: r.privateKey}
	if _, err := pair.get(nil); err != nil {
		return nil, fmt.Errorf("the TLS certificate: %w", err)
	}
	return &tls.Config{GetCertificate: pair.get}, nil
}

// keyPair is a certificate that is read again when its file changes, so that a renewal needs no restart.
type keyPair struct {
	certificate, privateKey string

	mu      sync.Mutex
	changed time.Time
	loaded  *tls.Certificate
}

func (k *keyPair) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	info, err := os.Stat(k.certificate)
	if err == nil && (k.loaded == nil || !info.ModTime().Equal(k.changed)) {
		var pair tls.Certificate
		if pair, err = tls.LoadX509KeyPair(k.certificate, k.privateKey); err == nil {
			k.loaded, k.changed = &pair, info.ModTime()
		}
	}
	if k.loaded != nil {
		err = nil // half way through a renewal, the old pair still serves
	}
	return k.loaded, err
}
