package plain

import "strings"

// Quote puts text in the quotes within which a shell expands nothing.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// ShellWord spells text as one word of a shell command, with quotes only if it needs them.
func ShellWord(text string) string {
	if strings.ContainsAny(text, " \t\n'\"$`\\&;|<>()*?[]{}!#~") {
		return Quote(text)
	}
	return text
}
