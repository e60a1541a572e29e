//go:build !linux

package agents

import (
	"errors"
	"os/exec"
	"testing"
)

var errNotLinux = errors.New("only Linux has them")

func startIsolated(*exec.Cmd) error { return errNotLinux }

func prepareNamespace() error { return errNotLinux }

// Deploy needs Linux's namespaces.
func Deploy(t *testing.T, _ string) { t.Fatal("system-wide settings are deployed only on Linux") }
