package adapters_test

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/launcher/transcripts"
)

var update = flag.Bool("update", false, "rewrite the .want files")

func noEnv(string) string { return "" }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe spells what the checks would use of an event, on one line.
func describe(e *launcher.Event) string {
	parts := []string{strings.Fields("ignored start prompt before permission after helper-start helper-stop config stop interrupt end")[e.Kind]}
	add := func(when bool, format string, args ...any) {
		if when && e.Kind != launcher.Ignored {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Helper.ID != "", "helper=%.6s", e.Helper.ID)
	add(e.Kind == launcher.Start || e.Kind == launcher.End, "%s", e.Source)
	add(e.Kind == launcher.Prompt, "%q", e.Prompt)
	add(e.Kind == launcher.ConfigChange, "%s", e.File)
	add(e.Kind == launcher.Stop || e.Kind == launcher.HelperStop, "%q", e.Reply)
	add(e.Again, "again")
	add(e.Pending, "pending")
	add(e.Inherited, "inherited")
	add(e.Call.Tool != "", "%s/%s", e.Call.Tool, []string{"other", "shell", "write", "inert"}[e.Call.Class])
	add(e.Call.Command != "", "%q in %s", e.Call.Command, e.Call.Dir)
	add(e.Call.Delegates, "delegates")
	add(e.Call.Target != "", "on %q", e.Call.Target)
	add(e.Call.MCP.Server != "", "mcp=%s/%s", e.Call.MCP.Server, e.Call.MCP.Tool)
	for _, edit := range e.Call.Edits {
		add(true, "%s %q>%q", edit.Path, edit.Old, edit.New)
		add(edit.Delete, "deleted")
	}
	add(e.Kind == launcher.After, "%s", []string{"unknown", fmt.Sprint("exit ", e.Result.Exit), "failed", "running"}[e.Result.Status])
	add(e.Kind == launcher.After && e.Call.Class == launcher.Shell, "%q", e.Result.Output)
	add(e.Result.Cut, "cut")
	return strings.Join(parts, " ")
}

func golden(t *testing.T, path string, lines []string) {
	t.Helper()
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

// examples is the folder that holds what the real launcher sent and wrote.
func examples(spec *launcher.Spec) string {
	return filepath.Join("..", path.Base(reflect.TypeOf(spec.Adapter).PkgPath()), "testdata")
}

type captured struct{ name, native, text string }

// payloads returns what the real launcher sent to its hooks.
func payloads(name launcher.Name) (all []captured) {
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(examples(adapters.For(name)), "payloads.txt"))))) {
		title, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		native, _, _ := strings.Cut(title, "-")
		all = append(all, captured{title, native, text})
	}
	return all
}

func capturedAs(name launcher.Name, title string) captured {
	for _, p := range payloads(name) {
		if p.name == title {
			return p
		}
	}
	panic(title)
}

func described(all ...*launcher.Transcript) (lines []string) {
	for _, e := range slices.Collect(transcripts.Merge(all...)) { // collected first, to show that they outlive their lines
		lines = append(lines, fmt.Sprintf("%d %s", e.Line, describe(e)))
	}
	return lines
}

// wired is a hooks file with nothing in it but our hooks.
func wired(spec *launcher.Spec, program string) string {
	if spec.Layout == launcher.Script {
		return spec.Script(program)
	}
	var events []string
	for _, hook := range spec.Hooks {
		events = append(events, jsonl.Quote(hook.Event)+":["+spec.Registration(program, hook)+"]")
	}
	if spec.Layout == launcher.Lists {
		return `{"version":1,"hooks":{` + strings.Join(events, ",") + "}}"
	}
	return `{"hooks":{` + strings.Join(events, ",") + "}}"
}
