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

type serveRun struct {
	place
	mail                    mailFlags
	options                 court.Options
	sso                     ssoFlags
	otlp                    otlpFlags
	retention               retentionFlags
	listen                  string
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
	setting(cmd, &r.options.KeyFile, "key", "BAILIFF_COURT_KEY", "keep the Court's signing key in this `file`, and not in the database")
	setting(cmd, &r.options.MetricsToken, "metrics-token", "BAILIFF_COURT_METRICS_TOKEN",
		"a scraper that sends this bearer `token` gets /metrics by account, model and rule")
	r.mail.flags(cmd)
	r.sso.flags(cmd)
	r.otlp.flags(cmd)
	r.retention.flags(cmd)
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
	provider, err := r.sso.provider()
	if err != nil {
		return err
	}
	exporter, err := r.otlp.exporter()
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
	c, err := court.Open(ctx, r.options)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Announce(ctx); err != nil {
		return err
	}
	r.noteDatabase()
	c.Mount("/", web.Team(c, provider))
	if exporter != nil {
		ctx, stop := context.WithCancel(ctx)
		var exporting sync.WaitGroup
		exporting.Go(func() { exporter.Run(ctx, c) })
		defer exporting.Wait()
		defer stop()
	}
	c.Log.Info("listening", "address", address, "url", c.URL, "key", c.PublicKey(), "new_database", r.fresh)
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
	if o.Retention, err = r.retention.retention(); err != nil {
		return nil, err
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
