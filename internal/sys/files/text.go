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

// Markdown is Text for a format in which a carriage return alone also ends a line. In a script it does not.
func Markdown(data []byte) string { return strings.ReplaceAll(Text(data), "\r", "\n") }
