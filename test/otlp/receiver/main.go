// Command receiver runs the OpenTelemetry Collector's own OTLP receiver on the
// address that it is given, and prints what that receiver understood, one batch a line.
// It has a module of its own, which keeps the Collector out of Bailiff's build.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/receiver/receivertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, factory := context.Background(), otlpreceiver.NewFactory()
	config, settings := factory.CreateDefaultConfig(), receivertest.NewNopSettings(factory.Type())
	overHTTP := confmap.NewFromStringMap(map[string]any{"protocols::http::endpoint": os.Args[1]})
	must(0, overHTTP.Unmarshal(config))

	printMetrics := must(consumer.NewMetrics(func(_ context.Context, metrics pmetric.Metrics) error {
		_, err := fmt.Printf("%s\n", must(new(pmetric.JSONMarshaler).MarshalMetrics(metrics)))
		return err
	}))
	printLogs := must(consumer.NewLogs(func(_ context.Context, logs plog.Logs) error {
		_, err := fmt.Printf("%s\n", must(new(plog.JSONMarshaler).MarshalLogs(logs)))
		return err
	}))
	// Receivers that share a configuration are one server, so only one is started.
	must(factory.CreateLogs(ctx, settings, config, printLogs))
	must(0, must(factory.CreateMetrics(ctx, settings, config, printMetrics)).Start(ctx, componenttest.NewNopHost()))
	fmt.Println("listening")
	must(io.Copy(io.Discard, os.Stdin)) // until the test ends
}
