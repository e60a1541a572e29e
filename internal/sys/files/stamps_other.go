//go:build !linux || !(amd64 || arm64)

package files

import "strings"

// Stamps calls visit with the stamp of each file in a list of names that each end in a zero byte,
// until it returns false. A link is not followed, and a missing file's stamp is zero.
func (d Folder) Stamps(names string, visit func(stamp uint64) bool) bool {
	for names != "" {
		var name string
		name, names, _ = strings.Cut(names, "\x00")
		if !visit(d.Lstat(name).Stamp) {
			return false
		}
	}
	return true
}
