package court

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"bailiff/internal/team/court/store"
)

const shutdownWait = 20 * time.Second

// Announce keeps the Court's URL in its database, where the Registrar's commands find it.
func (c *Court) Announce(ctx context.Context) error {
	return c.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO court_address VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET url = $1`, c.URL)
		return err
	})
}

// StoredURL returns the address at which the Court in a database was last served, or store.ErrNoRows.
func StoredURL(ctx context.Context, from store.Reader) (string, error) {
	return store.One(ctx, from, store.Value[string], `SELECT url FROM court_address`)
}

// Serve answers on listener, with TLS if it is configured, until ctx ends. It
// then lets the requests under way finish.
func (c *Court) Serve(ctx context.Context, listener net.Listener, config *tls.Config) error {
	// The live heap is a few megabytes, so at the usual setting a busy Court collects many times a second.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	server := &http.Server{
		Handler: c, TLSConfig: config, ErrorLog: slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10,
	}
	ctx, stop := context.WithCancel(ctx)
	var ticking sync.WaitGroup
	defer ticking.Wait()
	defer stop()
	ticking.Go(func() { c.tickUntil(ctx) })

	failed := make(chan error, 1)
	go func() {
		if config != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	c.Log.Info("shutting down")
	wait, cancel := context.WithTimeout(context.Background(), shutdownWait)
	defer cancel()
	return errors.Join(server.Shutdown(wait), server.Close())
}

func (c *Court) tickUntil(ctx context.Context) {
	for {
		if err := c.Tick(ctx); err != nil && ctx.Err() == nil {
			c.Log.ErrorContext(ctx, "housekeeping failed", "error", err)
		}
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
			return
		}
	}
}
