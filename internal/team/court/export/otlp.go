package export

import (
	"slices"
	"strconv"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/release"
)

// OTLP's JSON encoding is written here because the two requests that a Court
// makes are small, and OpenTelemetry's SDK would slow the start of every command.
// Its 64-bit numbers are strings.

type object = map[string]any

const (
	cumulative   = 2 // AGGREGATION_TEMPORALITY_CUMULATIVE
	severityInfo = 9
	severityWarn = 13
)

func nanos(t time.Time) string { return strconv.FormatInt(t.UnixNano(), 10) }

// attributes leaves out the pairs that have no value.
func attributes(pairs ...[2]string) []object {
	all := []object{}
	for _, pair := range pairs {
		if pair[1] != "" {
			all = append(all, object{"key": pair[0], "value": object{"stringValue": pair[1]}})
		}
	}
	return all
}

// request wraps items as OTLP does for a signal, which is "Metrics" or "Logs".
// The resource is the Court and not the replica, since they all report the same counters.
func request(c *court.Court, signal, field string, items []object) object {
	resource := attributes([][2]string{{"service.name", "bailiff-court"}, {"service.instance.id", c.Origin}, {"service.version", release.Version}}...)
	scope := object{"scope": object{"name": "bailiff"}, field: items}
	return object{"resource" + signal: []object{{"resource": object{"attributes": resource}, "scope" + signal: []object{scope}}}}
}

func metricsRequest(c *court.Court, metrics []court.Metric, began time.Time) object {
	now := nanos(c.Now())
	var items []object
	for _, m := range metrics {
		var points []object
		for _, p := range m.Points {
			points = append(points, object{
				"attributes": attributes(p.Labels...), "startTimeUnixNano": nanos(began), "timeUnixNano": now, "asInt": strconv.FormatInt(p.Value, 10),
			})
		}
		item := object{"name": m.Name, "description": m.Help}
		switch {
		case len(points) == 0:
			continue
		case m.Counter:
			item["sum"] = object{"dataPoints": points, "aggregationTemporality": cumulative, "isMonotonic": true}
		default:
			item["gauge"] = object{"dataPoints": points}
		}
		items = append(items, item)
	}
	return request(c, "Metrics", "metrics", items)
}

// warnings are the kinds of event that someone may want to be alerted to.
var warnings = []events.Kind{events.MachineUnguarded, events.MachineLeft, events.ChainConflict, events.ChainReplaced}

func logsRequest(c *court.Court, batch []events.Event) object {
	var items []object
	for _, e := range batch {
		severity, word := severityInfo, "INFO"
		if slices.Contains(warnings, e.Kind) {
			severity, word = severityWarn, "WARN"
		}
		items = append(items, object{
			"timeUnixNano": nanos(e.Time), "observedTimeUnixNano": nanos(c.Now()), "severityNumber": severity, "severityText": word,
			"eventName": "bailiff." + string(e.Kind), "body": object{"stringValue": string(e.Kind) + ": " + e.Subject},
			"attributes": attributes([][2]string{
				{"log.record.uid", strconv.FormatInt(e.ID, 10)}, {"account", e.Account}, {"by", e.By}, {"subject", e.Subject}, {"detail", e.Detail},
			}...),
		})
	}
	return request(c, "Logs", "logRecords", items)
}
