package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Every package that the hook links is initialised on every tool call.
func TestImportsAreOnTheAllowlist(t *testing.T) {
	allowed := []string{
		"bailiff/cmd/bailiff-hook", "bailiff/record",
		"bailiff/internal/hook", "bailiff/internal/policy", "bailiff/internal/claims", "bailiff/internal/overlap",
		"bailiff/internal/session", "bailiff/internal/finding", "bailiff/internal/tree", "bailiff/internal/shell", "bailiff/internal/rule",
		"bailiff/internal/catalog", "bailiff/internal/launcher", "bailiff/internal/sys/",
		"mvdan.cc/sh/v3/", "github.com/bmatcuk/doublestar/", "github.com/gofrs/flock", "github.com/pelletier/go-toml/",
		"github.com/tidwall/", "github.com/tailscale/hujson", "golang.org/x/mod/sumdb/", "golang.org/x/sys/", "golang.org/x/text/",
	}
	costly := []string{"net", "crypto/tls", "database/sql", "log/slog", "text/template", "runtime/cgo"}
	out, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{.Standard}}", ".").Output()
	if err != nil || len(out) == 0 {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		path, standard, _ := strings.Cut(strings.TrimSpace(line), " ")
		listed := slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		if slices.Contains(costly, path) || standard != "true" && !listed {
			t.Errorf("the hook links %s", path)
		}
	}
}
