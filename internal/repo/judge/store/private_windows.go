package store

import "io/fs"

// private has nothing to check: with no sandbox here, no seed is ever issued.
func private(string, fs.FileInfo) []error { return nil }
