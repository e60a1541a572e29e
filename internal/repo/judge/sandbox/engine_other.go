//go:build !linux

package sandbox

import (
	"context"
	"errors"
)

var errNotLinux = errors.New("the judge's sandbox needs Linux: run it in a Linux virtual machine, or under WSL")

func (*Process) launch(context.Context, string, Spec) error { return errNotLinux }

// inside is never made, because launch fails.
type inside struct{}

func (*inside) kill()                                  {}
func (*inside) sample() sample                         { return sample{} }
func (*inside) held(Limits) (map[string]string, error) { return nil, errNotLinux }
