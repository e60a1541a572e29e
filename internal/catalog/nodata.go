//go:build nodata

package catalog

// The generator is built without the generated files, which may be stale or missing.

func fill(string, *Program) {}

func signs() [][]Signed { return nil }
