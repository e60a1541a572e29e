package court

import (
	"bytes"
	"context"
	"crypto/subtle"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// The text format is written here because Prometheus's client library does
// over a millisecond of work as any program that links it starts.

// latencyBuckets are in seconds.
var latencyBuckets = [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5}

// metrics has a tally for each route. All are added before the first request.
type metrics []*tally

type tally struct {
	route    string
	mu       sync.Mutex
	statuses map[int]int64
	within   [len(latencyBuckets)]int64
	total    int64
	seconds  float64
}

func (m *metrics) add(route string) *tally {
	t := &tally{route: route, statuses: map[int]int64{}}
	*m = append(*m, t)
	return t
}

func (t *tally) count(status int, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.statuses[status]++
	t.total++
	t.seconds += took.Seconds()
	for i, bound := range latencyBuckets {
		if took.Seconds() <= bound {
			t.within[i]++
		}
	}
}

func (t *tally) write(requests, latency *bytes.Buffer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.total == 0 {
		return
	}
	for _, status := range slices.Sorted(maps.Keys(t.statuses)) {
		fmt.Fprintf(requests, "bailiff_court_requests_total{route=%q,status=\"%d\"} %d\n", t.route, status, t.statuses[status])
	}
	const name = "bailiff_court_request_duration_seconds"
	for i, bound := range latencyBuckets {
		fmt.Fprintf(latency, "%s_bucket{route=%q,le=\"%g\"} %d\n", name, t.route, bound, t.within[i])
	}
	fmt.Fprintf(latency, "%[1]s_bucket{route=%[2]q,le=\"+Inf\"} %[3]d\n", name, t.route, t.total)
	fmt.Fprintf(latency, "%[1]s_count{route=%[2]q} %[3]d\n%[1]s_sum{route=%[2]q} %[4]g\n", name, t.route, t.total, t.seconds)
}

// Metric is one thing that is measured, with its values.
type Metric struct {
	Name    string // in OpenTelemetry's spelling, such as bailiff.fleet.holds
	Help    string
	Counter bool // it only ever rises; otherwise it is a gauge
	Points  []Point
}

// Point is one value of a Metric.
type Point struct {
	Labels [][2]string // names and values
	Value  int64
}

// writeText writes the metric in Prometheus's text format.
func (m Metric) writeText(out *bytes.Buffer) {
	name, kind := strings.ReplaceAll(m.Name, ".", "_"), "gauge"
	if m.Counter {
		name, kind = name+"_total", "counter"
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	fmt.Fprintf(out, "# HELP %[1]s %[3]s\n# TYPE %[1]s %[2]s\n", name, kind, m.Help)
	for _, point := range m.Points {
		var labels []string
		for _, label := range point.Labels {
			labels = append(labels, label[0]+`="`+escape.Replace(label[1])+`"`)
		}
		out.WriteString(name)
		if len(labels) > 0 {
			out.WriteString("{" + strings.Join(labels, ",") + "}")
		}
		fmt.Fprintf(out, " %d\n", point.Value)
	}
}

// Metrics returns the register's size and what the modules measure. With named, they name accounts, models and rules.
func (c *Court) Metrics(ctx context.Context, named bool) ([]Metric, error) {
	size, _, err := c.Register.Checkpoint(ctx)
	if err != nil {
		return nil, err
	}
	all := []Metric{{Name: "bailiff.court.register.entries", Help: "Entries on the register.", Points: []Point{{Value: size}}}}
	for _, module := range c.Modules {
		if module.Metrics != nil {
			more, err := module.Metrics(ctx, c, named)
			if err != nil {
				return nil, err
			}
			all = append(all, more...)
		}
	}
	return all, nil
}

// publicMetrics keeps the metrics that anyone may ask for, for twenty times as
// long as they took to read. So strangers cannot keep a large Court busy with them.
type publicMetrics struct {
	mu    sync.Mutex
	all   []Metric
	until time.Time
}

func (p *publicMetrics) read(ctx context.Context, c *Court) ([]Metric, error) {
	const worthKeeping = 10 * time.Millisecond
	p.mu.Lock()
	defer p.mu.Unlock()
	start := time.Now()
	if start.Before(p.until) {
		return p.all, nil
	}
	all, err := c.Metrics(ctx, false)
	if took := time.Since(start); err == nil && took > worthKeeping {
		p.all, p.until = all, start.Add(min(20*took, 5*time.Second))
	}
	return all, err
}

func family(name, kind, help string) *bytes.Buffer {
	return bytes.NewBufferString(fmt.Sprintf("# HELP bailiff_court_%[1]s %[3]s\n# TYPE bailiff_court_%[1]s %[2]s\n", name, kind, help))
}

// exposeMetrics answers even when the database does not, since that is when it is wanted.
func (c *Court) exposeMetrics(ctx context.Context, call *Call, _ None) (Raw, error) {
	token, named := strings.CutPrefix(call.Header.Get("Authorization"), "Bearer ")
	named = named && c.MetricsToken != ""
	if named && subtle.ConstantTimeCompare([]byte(token), []byte(c.MetricsToken)) != 1 {
		return Raw{}, courtapi.Forbidden("that is not this Court's token for metrics")
	}
	out := family("requests_total", "counter", "Requests answered by this replica.")
	latency := family("request_duration_seconds", "histogram", "Time taken to answer.")
	for _, t := range c.metrics {
		t.write(out, latency)
	}
	out.Write(latency.Bytes())

	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var all []Metric
	_, _, err := c.Register.Checkpoint(ctx)
	if err == nil && named {
		all, err = c.Metrics(ctx, true)
	} else if err == nil {
		all, err = c.public.read(ctx, c)
	}
	up := Metric{Name: "bailiff.court.database.up", Help: "Whether the database could be read.", Points: []Point{{Value: store.Flag(err == nil)}}}
	up.writeText(out)
	for _, m := range all {
		m.writeText(out)
	}
	return Raw{Type: "text/plain; version=0.0.4; charset=utf-8", Body: out.Bytes()}, nil
}
