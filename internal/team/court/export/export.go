// Package export sends a Court's metrics and events to an OpenTelemetry
// endpoint, over OTLP/HTTP. Of several replicas, one sends at a time.
package export

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
)

// The one row says which event was last delivered, when counting began, and until when a replica has the turn.
var schema = store.Schema{Name: "export", Steps: []string{`
CREATE TABLE export_state (id BIGINT PRIMARY KEY, event BIGINT NOT NULL, began BIGINT NOT NULL, taken_until BIGINT NOT NULL);
`}}

// Module returns the table in which the replicas share their progress.
func Module() court.Module { return court.Module{Schema: schema} }

const (
	sendTimeout = 10 * time.Second
	eventBatch  = 500
)

// Exporter sends to one endpoint.
type Exporter struct {
	endpoint string
	header   http.Header
	Every    time.Duration
}

// New reads an endpoint and its headers, in the forms of OTEL_EXPORTER_OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_HEADERS.
func New(endpoint, headers string, every time.Duration) (*Exporter, error) {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery != "" {
		return nil, errors.New("the endpoint is the URL of an OTLP/HTTP receiver, such as https://otel.example.com:4318")
	}
	e := &Exporter{endpoint: strings.TrimRight(u.String(), "/"), header: http.Header{}, Every: every}
	for pair := range strings.FieldsFuncSeq(headers, func(r rune) bool { return r == ',' }) {
		name, escaped, ok := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !ok || err != nil {
			return nil, errors.New("the headers are NAME=VALUE, separated by commas") // a value may be a secret, so none is quoted
		}
		e.header.Add(strings.TrimSpace(name), value)
	}
	e.header.Set("Content-Type", "application/json")
	return e, nil
}

// Run sends until ctx ends.
func (e *Exporter) Run(ctx context.Context, c *court.Court) {
	for {
		if err := e.Send(ctx, c); err != nil && ctx.Err() == nil {
			c.Log.ErrorContext(ctx, "the export failed, and will be tried again", "error", err)
		}
		select {
		case <-time.After(e.Every):
		case <-ctx.Done():
			return
		}
	}
}

// Send sends the metrics and the new events once, unless another replica just has.
// An event is sent until the endpoint takes it, so after a crash it can arrive twice, with the same id.
func (e *Exporter) Send(ctx context.Context, c *court.Court) error {
	last, began, err := e.takeTurn(ctx, c)
	if errors.Is(err, store.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	metrics, err := c.Metrics(ctx, true)
	if err == nil {
		err = e.post(ctx, "/v1/metrics", metricsRequest(c, metrics, began))
	}
	return errors.Join(err, e.sendEvents(ctx, c, last))
}

// takeTurn returns the last event delivered and when counting began, or store.ErrNoRows if the turn is another's.
func (e *Exporter) takeTurn(ctx context.Context, c *court.Court) (last int64, began time.Time, err error) {
	now := c.Now()
	err = c.DB.Note(ctx, func(tx store.Tx) (err error) {
		// A turn that ends too far ahead was taken under a wrong clock.
		last, err = store.One(ctx, tx, func(row store.Row) (event int64, err error) {
			err = row.Scan(&event, store.Time(&began))
			return event, err
		}, `INSERT INTO export_state VALUES (1, 0, $1, $2) ON CONFLICT (id) DO UPDATE SET taken_until = $2
			WHERE export_state.taken_until <= $1 OR export_state.taken_until > $2 + 600000 RETURNING event, began`,
			now.UnixMilli(), now.Add(e.Every*9/10).UnixMilli())
		return err
	})
	return last, began, err
}

func (e *Exporter) sendEvents(ctx context.Context, c *court.Court, last int64) error {
	for {
		batch, err := events.After(ctx, c.DB, last, eventBatch)
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := e.post(ctx, "/v1/logs", logsRequest(c, batch)); err != nil {
			return err
		}
		last = batch[len(batch)-1].ID
		err = c.DB.Note(ctx, func(tx store.Tx) error {
			_, err := tx.Exec(ctx, `UPDATE export_state SET event = $1 WHERE event < $1`, last)
			return err
		})
		if err != nil {
			return err
		}
	}
}

func (e *Exporter) post(ctx context.Context, path string, request object) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, e.endpoint+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header = e.header.Clone()
	// The headers hold a secret, so they follow no redirect.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(r)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	said, _ := io.ReadAll(io.LimitReader(answer.Body, 1000)) // only for the message
	if answer.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %s: %s", r.URL.Redacted(), answer.Status, plain.Line(string(said), 300))
	}
	return nil
}
