package launcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/sys/plain"
)

// hookProgram is the name by which any install's registration is known.
const hookProgram = "bailiff-hook"

// geminiName is what Gemini shows while our hooks run, in place of their command lines. It also disables hooks by name.
const geminiName = "Bailiff"

// Command is the "command" of a registration of the hook program.
func (s *Spec) Command(program string, hook Hook) string {
	line := plain.ShellWord(filepath.ToSlash(program)) + " " + string(s.Name) + " " + hook.Event
	switch {
	case s.Name == ClaudeCode:
		return program // it has "args", and runs with no shell
	case s.Name == Gemini && runtime.GOOS != "windows": // Windows PowerShell has no ||
		return line + " || exit 1" // Gemini reads a missing program's 127 as a refusal
	default:
		return line
	}
}

// Registration is the JSON of the group that registers the hook program for an event.
func (s *Spec) Registration(program string, hook Hook) string {
	text := `{"type": "command", "command": ` + quote(s.Command(program, hook))
	if s.Name == ClaudeCode {
		text += `, "args": [` + quote(string(s.Name)) + ", " + quote(hook.Event) + "]"
	}
	if s.Name == Gemini {
		text += `, "name": ` + quote(geminiName)
	}
	text += `, "timeout": ` + strconv.Itoa(int(hook.Timeout/s.timeUnit()))
	if s.Name == ClaudeCode && hook.Event == "PreToolUse" {
		text += `, "onFailure": "block"`
	}
	return `{"hooks": [` + text + "}]}"
}

func (s *Spec) timeUnit() time.Duration {
	if s.Name == Gemini {
		return time.Millisecond
	}
	return time.Second
}

// IsOurs reports whether a registration's command runs the hook of any Bailiff install.
func IsOurs(command string) bool {
	at := strings.LastIndex(command, hookProgram) // a folder above it can have the name too
	after, found := "", at >= 0
	if found {
		after = command[at+len(hookProgram):]
	}
	after = strings.TrimLeft(strings.TrimPrefix(after, ".exe"), `'"`)
	if words := strings.Fields(after); found && len(words) > 0 {
		return after[0] == ' ' && Name(words[0]).Spec() != nil
	}
	return found
}

// Parse returns a JSON settings file as plain JSON, or why the launcher would not read it.
func (s *Spec) Parse(text string) (string, error) {
	if s.Name == Gemini {
		text = blankComments(text)
	}
	if strings.TrimSpace(text) == "" {
		return "{}", nil
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(0, bad.Offset-1)], "\n"), err)
		}
		return "", fmt.Errorf("it is not valid JSON (%w)", err)
	}
	text = strings.TrimSpace(text)
	if text[0] != '{' {
		return "", errors.New("it is not a JSON object")
	}
	return text, nil
}

// blankComments turns comments into spaces, and keeps the line numbers.
func blankComments(text string) string {
	out := []byte(text)
	for i := 0; i < len(text); i++ {
		end := i
		switch {
		case text[i] == '"':
			i = stringEnd(text, i) - 1
			if i < 0 {
				return text
			}
			continue
		case strings.HasPrefix(text[i:], "//"):
			comment, _, _ := strings.Cut(text[i:], "\n")
			end += len(comment)
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, closed := strings.Cut(text[i+2:], "*/")
			if !closed {
				return text
			}
			end += len(comment) + 4
		}
		for j := i; j < end; j++ {
			if out[j] != '\n' {
				out[j] = ' '
			}
		}
		i = max(i, end-1)
	}
	return string(out)
}

// last is get for a file that a person edits, where the last of two equal keys counts.
func (v value) last(keys ...string) value {
	for _, want := range keys {
		object := v
		v = ""
		object.each(func(key string, member value) bool {
			if key == want || strings.Contains(key, `\`) && value(`"`+key+`"`).str() == want {
				v = member
			}
			return true
		})
	}
	return v
}

// Registered is one of our hooks as a settings file has it.
type Registered struct {
	Hook
	Group, Index int    // its position among the event's hooks
	Wait         int    // the timeout as written; 0 if there is none
	Fault        string // why it would not do its job; empty if it would
}

// Registered finds each of our hooks in the text of a profile's HooksFile. It
// is pure. program is the path of the installed hook.
func (s *Spec) Registered(text, program string) ([]Registered, error) {
	plain, err := s.Parse(text)
	if err != nil {
		return nil, err
	}
	hooks := value(plain).last("hooks")
	all := make([]Registered, len(s.Hooks))
	for i, hook := range s.Hooks {
		all[i] = Registered{Hook: hook, Fault: "is missing"}
		for g, group := range slices.Collect(hooks.last(hook.Event).items()) {
			for n, entry := range slices.Collect(group.last("hooks").items()) {
				if all[i].Fault != "" && IsOurs(entry.last("command").str()) {
					wait, _ := entry.last("timeout").int()
					all[i] = Registered{hook, g, n, wait, s.fault(hook, group, entry, program)}
				}
			}
		}
	}
	return all, nil
}

func (s *Spec) fault(hook Hook, group, entry value, program string) string {
	var args []string
	for arg := range entry.last("args").items() {
		args = append(args, arg.str())
	}
	timeout := entry.last("timeout")
	wait, _ := timeout.int()
	switch matcher := group.last("matcher").str(); {
	case entry.last("type").str() != "command" || entry.last("command").str() != s.Command(program, hook),
		s.Name == ClaudeCode && !slices.Equal(args, []string{string(s.Name), hook.Event}):
		return "runs another command"
	case s.Name == Gemini && entry.last("name").str() != geminiName:
		return "is not named " + geminiName
	case matcher != "" && matcher != "*" && matcher != ".*", entry.last("if").given(), entry.last("once") == "true":
		return "runs only for some calls"
	case entry.last("async") == "true" || entry.last("asyncRewake") == "true":
		return "runs in the background, where it can refuse nothing"
	case timeout != "" && time.Duration(min(wait, 1<<30))*s.timeUnit() < min(hook.Timeout, 5*time.Second):
		return "has too short a timeout"
	}
	return ""
}

// Unwired says why the text of a profile's HooksFile does not run all of our
// hooks; empty if it does. It is pure. program is the path of the installed hook.
func (s *Spec) Unwired(text, program string) string {
	all, err := s.Registered(text, program)
	if err != nil {
		return err.Error()
	}
	all = slices.DeleteFunc(all, func(r Registered) bool { return r.Fault == "" })
	switch {
	case len(all) == 0:
		return s.SwitchesOff(s.HooksFile, text)
	case len(all) == len(s.Hooks) && all[0].Fault == "is missing":
		return "Bailiff's hooks are not in it"
	case len(all) == 1:
		return "the " + all[0].Event + " hook " + all[0].Fault
	}
	return fmt.Sprintf("the %s hook %s, and %d more would not work", all[0].Event, all[0].Fault, len(all)-1)
}

// SwitchesOff says how the text of a user's or a project's settings file turns
// our hooks off, wherever they are registered; empty if it does not. It is
// pure. A file that does not parse switches nothing off: see Unwired.
func (s *Spec) SwitchesOff(path, text string) string {
	if filepath.Ext(path) == ".toml" {
		return codexSwitchesOff(text)
	}
	plain, _ := s.Parse(text)
	settings, why := value(plain), ""
	switch s.Name {
	case ClaudeCode:
		if settings.last("disableAllHooks") == "true" {
			return "it sets disableAllHooks"
		}
		for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
			if on := strings.Trim(string(settings.last("env", name)), `"`); on == "1" || on == "true" {
				return "it sets " + name + ", which skips hooks"
			}
		}
	case Codex:
		settings.each(func(key string, _ value) bool {
			if key != "hooks" && key != "description" {
				why = "Codex ignores the whole file because of the key " + strconv.Quote(key)
			}
			return why == ""
		})
	case Gemini:
		if settings.last("hooksConfig", "enabled") == "false" {
			return "it sets hooksConfig.enabled to false"
		}
		for name := range settings.last("hooksConfig", "disabled").items() {
			if name.str() == geminiName {
				return "it lists Bailiff in hooksConfig.disabled"
			}
		}
	}
	return why
}

func codexSwitchesOff(text string) string {
	var config struct{ Features map[string]any }
	if toml.Unmarshal([]byte(text), &config) != nil {
		return ""
	}
	for _, name := range []string{"hooks", "codex_hooks"} {
		if config.Features[name] == false {
			return "it sets features." + name + " to false"
		}
	}
	return ""
}
