package court

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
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
	fmt.Fprintf(latency, "%[1]s_bucket{route=%[2]q,le=\"+Inf\"} %[3]d\n%[1]s_count{route=%[2]q} %[3]d\n%[1]s_sum{route=%[2]q} %[4]g\n", name, t.route, t.total, t.seconds)
}

func family(name, kind, help string) *bytes.Buffer {
	return bytes.NewBufferString(fmt.Sprintf("# HELP bailiff_court_%[1]s %[3]s\n# TYPE bailiff_court_%[1]s %[2]s\n", name, kind, help))
}

// exposeMetrics answers even when the database does not, since that is when it is wanted.
func (c *Court) exposeMetrics(ctx context.Context, _ *Call, _ None) (Raw, error) {
	requests := family("requests_total", "counter", "Requests answered by this replica.")
	latency := family("request_duration_seconds", "histogram", "Time taken to answer.")
	for _, t := range c.metrics {
		t.write(requests, latency)
	}
	up := family("database_up", "gauge", "Whether the register could be read.")
	entries := family("register_entries", "gauge", "Entries on the register.")
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if size, _, err := c.Register.Checkpoint(ctx); err != nil {
		up.WriteString("bailiff_court_database_up 0\n")
	} else {
		up.WriteString("bailiff_court_database_up 1\n")
		fmt.Fprintf(entries, "bailiff_court_register_entries %d\n", size)
	}
	return Raw{Type: "text/plain; version=0.0.4; charset=utf-8", Body: slices.Concat(requests.Bytes(), latency.Bytes(), up.Bytes(), entries.Bytes())}, nil
}
