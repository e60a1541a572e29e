//go:build !linux

package agents

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("only Linux has them")

func startIsolated(*exec.Cmd) error { return errNotLinux }

func prepareNamespace() error { return errNotLinux }
