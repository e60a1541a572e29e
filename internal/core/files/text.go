package files

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file that a person saved as plain UTF-8 with Unix line ends,
// whatever byte-order mark it began with.
func Text(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces what is invalid, and cannot fail
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
