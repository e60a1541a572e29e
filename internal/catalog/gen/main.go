// Gen turns the catalogue's data files into Go. Run "go generate ./internal/catalog".
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"bailiff/internal/catalog/source"
)

func main() {
	if err := generate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate() error {
	data, err := source.Load(os.DirFS("data"))
	if err != nil {
		return err
	}
	sources, err := source.Generate(data)
	if err != nil {
		return err
	}
	old, err := filepath.Glob(source.Generated)
	if err != nil {
		return err
	}
	for _, name := range old {
		if err := os.Remove(name); err != nil {
			return err
		}
	}
	for name, text := range sources {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
