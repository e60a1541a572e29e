package files

import "os"

// Open is os.OpenFile for private files.
func Open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }
