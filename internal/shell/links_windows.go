package shell

import "io/fs"

// hardLinked is false, since Windows does not count a file's names in a stat.
func hardLinked(fs.FileInfo) bool { return false }
