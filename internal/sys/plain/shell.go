package plain

import (
	"runtime"
	"strings"
	"unicode"
)

// Quote puts text in the quotes within which a shell expands nothing.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// ShellWord spells text as one word of a shell command, with quotes only if it needs them.
func ShellWord(text string) string {
	if strings.ContainsAny(text, " \t\r\n'\"$`\\&;|<>()*?[]{}!#~") {
		return Quote(text)
	}
	return text
}

// ProgramWord spells the absolute path of a program as the first word of a command, for this system's shells.
func ProgramWord(path string) string {
	if runtime.GOOS == "windows" {
		return WindowsProgramWord(path)
	}
	return ShellWord(path)
}

// WindowsProgramWord spells a program so that both PowerShell and Git Bash run it: C:/Users/'Ana Lee'/a.exe.
// PowerShell takes a word that starts with a quote for a string, so only the names that need quotes have them.
func WindowsProgramWord(path string) string {
	names := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	for i, name := range names {
		if !NeedsPowerShellQuotes(name) {
			continue
		}
		for _, quote := range PowerShellQuotes {
			name = strings.ReplaceAll(name, string(quote), `'"`+string(quote)+`"'`)
		}
		names[i] = "'" + name + "'"
	}
	return strings.Join(names, "/")
}

// PowerShellQuotes are the characters that PowerShell takes for a single quote.
const PowerShellQuotes = "'‘’‚‛"

// NeedsPowerShellQuotes reports whether a path with forward slashes has a character that may mean something to PowerShell.
func NeedsPowerShellQuotes(path string) bool {
	return strings.ContainsFunc(path, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("/:._-", c)
	})
}
