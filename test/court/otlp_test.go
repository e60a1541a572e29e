//go:build unix

package court

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

const receiverVariable = "BAILIFF_TEST_OTLP_RECEIVER"

// collector is the OpenTelemetry Collector's own receiver, and all that it has understood.
type collector struct {
	mu      sync.Mutex
	batches []gjson.Result
}

func startCollector(t *testing.T, address string) *collector {
	cmd := exec.Command(os.Getenv(receiverVariable), address)
	input, err := cmd.StdinPipe()
	testkit.Must(t, err)
	output, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	cmd.Stderr = os.Stderr
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { _ = input.Close(); _ = cmd.Wait() })
	c := new(collector)
	go func() {
		for lines := bufio.NewReader(output); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			c.mu.Lock()
			c.batches = append(c.batches, gjson.Parse(line))
			c.mu.Unlock()
		}
	}()
	return c
}

// all returns what a path selects, from every batch so far.
func (c *collector) all(path string) (found []gjson.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, batch := range c.batches {
		found = append(found, batch.Get(path).Array()...)
	}
	return found
}

func TestExportToTheCollector(t *testing.T) {
	testkit.Need(t, os.Getenv(receiverVariable) != "", "the OTLP receiver is absent: build test/otlp/receiver, and set "+receiverVariable+" to it")
	onBoth(t, map[string]func(*team){"from two replicas": func(tm *team) {
		address := courttest.FreeAddress(tm.t)
		export := []string{"--otlp", "http://" + address, "--otlp-every", "1s"}
		tm.Court("rules", "add", "no-write: migrations/**").Want(0)
		tm.Join(tm.ann, "ann@example.com")
		s := tm.ann.Unstarted(tm.project, "s1")
		s.Send("SessionStart", testkit.Fields{"source": "startup", "model": "model-a"})
		s.Write("migrations/1.sql", "x")
		s.Write("migrations/2.sql", "x")
		tm.bailiff("sync").Want(0)

		// The Collector is not there at first, and nothing is lost by that.
		tm.restart(export...)
		courttest.Serve(tm.Registrar, "", export...)
		c := startCollector(tm.t, address)
		tm.bailiff("leave").Want(0)
		const records, metrics = "resourceLogs.0.scopeLogs.0.logRecords", "resourceMetrics.0.scopeMetrics.0.metrics"
		courttest.Eventually(tm.t, "the Collector heard that the machine left", func() bool { return len(c.all(records+`.#(severityText=="WARN")#`)) > 0 })
		var names []string
		for _, record := range c.all(records) {
			names = append(names, record.Get("eventName").Str)
		}
		if got := strings.Join(slices.Compact(names), " "); !strings.HasPrefix(got, "bailiff.rules.changed bailiff.person.invited bailiff.machine.joined") ||
			!strings.HasSuffix(got, "bailiff.machine.left") {
			tm.t.Errorf("the events are %s", got)
		}
		holds := metrics + `.#(name=="bailiff.fleet.holds").sum`
		courttest.Eventually(tm.t, "the Collector had the metrics", func() bool { return len(c.all(holds)) > 0 })
		got := c.all(holds)[0].Get("[isMonotonic,aggregationTemporality,dataPoints.0.asInt,dataPoints.0.attributes.#.value.stringValue]").Raw
		if want := `[true,2,"2",["team","model-a","no-write: migrations/**"]]`; got != want {
			tm.t.Errorf("the holds are %s, want %s", got, want)
		}
	}})
}
