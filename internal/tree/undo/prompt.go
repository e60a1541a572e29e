package undo

import (
	"path/filepath"
	"strings"

	"bailiff/internal/sys/home"
)

// Typed is `bailiff undo` as someone typed it for a prompt. Its paths are as they were typed.
type Typed struct {
	Request
	List, DryRun bool
	Wrong        string // an option that it does not have
}

// ReadPrompt reads a prompt that is `bailiff undo`, with its arguments, and nothing else.
func ReadPrompt(prompt string) (typed Typed, ok bool) {
	prompt = strings.Trim(prompt, " \t\r\n`")
	if len(prompt) > 1000 || strings.Contains(prompt, "\n") {
		return typed, false
	}
	// A keyboard may turn two hyphens into a dash.
	prompt = strings.NewReplacer(" —", " --", " –", " --").Replace(prompt)
	options, paths, _ := strings.Cut(prompt, " -- ")
	words := strings.Fields(strings.ToLower(strings.Trim(options, "`'\".")))
	if len(words) < 2 || words[0] != home.Program || words[1] != "undo" {
		return typed, false
	}
	for _, word := range words[2:] {
		switch word {
		case "--turn":
			typed.Span = Turn
		case "--session":
			typed.Span = Session
		case "--force":
			typed.Force = true
		case "--list":
			typed.List = true
		case "--dry-run":
			typed.DryRun = true
		case "--yes", "-y":
		default:
			if strings.HasPrefix(word, "-") {
				typed.Wrong = word
			} else if typed.ID == "" && len(word) >= 4 && strings.Trim(word[strings.IndexByte(word, ':')+1:], "0123456789abcdef-") == "" {
				typed.ID = word
			} else {
				return Typed{}, false // a sentence about the command
			}
		}
	}
	typed.Paths = splitPaths(paths)
	return typed, true
}

// splitPaths cuts at spaces that are not within quotes.
func splitPaths(text string) (paths []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := " "
		if text[0] == '"' || text[0] == '\'' {
			end, text = text[:1], text[1:]
		}
		var path string
		path, text, _ = strings.Cut(text, end)
		paths = append(paths, path)
	}
	return paths
}

// RealPath resolves the links in the folders of an absolute path, as far as they exist. Calls are recorded under such paths.
func RealPath(path string) string {
	path = filepath.Clean(path)
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		real = RealPath(dir)
	}
	return filepath.Join(real, filepath.Base(path))
}
