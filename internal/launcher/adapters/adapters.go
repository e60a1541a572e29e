// Package adapters lists the launchers that Bailiff knows, and takes an event to its own.
package adapters

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/copilot"
	"bailiff/internal/launcher/cursor"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/opencode"
	"bailiff/internal/launcher/qwen"
)

// All are the launchers that run hooks.
var All = []*launcher.Spec{claude.Spec, codex.Spec, gemini.Spec, copilot.Spec, opencode.Spec, qwen.Spec, cursor.Spec}

// Usual is the launcher to use when nothing says which.
func Usual() *launcher.Spec { return claude.Spec }

// For returns the launcher of that name; nil if there is none.
func For(name launcher.Name) *launcher.Spec {
	for _, spec := range All {
		if spec.Name == name {
			return spec
		}
	}
	return nil
}

// ByProgram returns the launcher that a program of that name starts; nil if there is none.
func ByProgram(program string) *launcher.Spec {
	for _, spec := range All {
		if spec.Program == program {
			return spec
		}
	}
	return nil
}

// Names lists the launchers.
func Names() (names []launcher.Name) {
	for _, spec := range All {
		names = append(names, spec.Name)
	}
	return names
}

// Headless lists the launchers that Bailiff can run by itself. One that is only wired on request has never been seen to run.
func Headless() []launcher.Name {
	return slices.DeleteFunc(Names(), func(name launcher.Name) bool { return For(name).OnRequest != "" })
}

// Words returns names as plain strings.
func Words(names []launcher.Name) (words []string) {
	for _, name := range names {
		words = append(words, string(name))
	}
	return words
}

// OneOf spells a choice of names for a person, as in "a, b or c".
func OneOf(names []launcher.Name) string {
	words, last := Words(names), len(names)-1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Title names a profile for a person.
func Title(p launcher.Profile) string {
	if p.Name == "" {
		return For(p.Launcher).Title
	}
	return For(p.Launcher).Title + " (" + p.Name + ")"
}

// InstructionNames lists, once each, the instruction files that any launcher reads in a project's
// folder, and the folders there in which they look for more.
func InstructionNames() (files, folders []string) {
	for _, spec := range All {
		for _, name := range spec.ProjectInstructions {
			list := &files
			first, _, nested := strings.Cut(name, "/")
			if nested {
				list = &folders
			}
			if !slices.Contains(*list, first) {
				*list = append(*list, first)
			}
		}
	}
	return files, folders
}

// Steering lists patterns for all the files in a project that tell some launcher how to behave.
func Steering() (patterns []string) {
	for _, spec := range All {
		patterns = append(patterns, "."+strings.TrimPrefix(path.Base(spec.Folder), "."))
		patterns = append(patterns, spec.ProjectSettings...)
		for _, name := range spec.ProjectInstructions {
			patterns = append(patterns, "**/"+strings.TrimSuffix(name, "/"))
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// Decode reads the payload of the hook that name runs for its event native.
// With an error it still returns what those two names tell.
func Decode(name launcher.Name, native, text string, getenv launcher.Getenv) (*launcher.Event, error) {
	spec := For(name)
	if spec == nil {
		return nil, fmt.Errorf("there is no launcher %q", name)
	}
	return spec.Event(native, text, getenv)
}

// Encode returns what the hook prints for d, given an event from Decode.
func Encode(e *launcher.Event, d launcher.Decision) []byte { return For(e.Launcher).Print(e, d) }

// Hears reports whether Decision.Context reaches the model from this event.
func Hears(e *launcher.Event) bool {
	spec := For(e.Launcher)
	return spec != nil && spec.Hears(e)
}

// Asks reports whether the launcher can put this call to the operator. Where it cannot, Decision.Ask is a refusal.
func Asks(e *launcher.Event) bool {
	spec := For(e.Launcher)
	return spec != nil && spec.Asks(e)
}

// Ended returns an After for each of these calls that e's transcript shows to be over.
func Ended(e *launcher.Event, ids []string) []*launcher.Event {
	if spec := For(e.Launcher); spec != nil {
		return spec.Ended(e, ids)
	}
	return nil
}
