package apps

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/shell"
	"bailiff/internal/shell/lang"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/proc"
)

// A reading stops at these, and then finds nothing.
const (
	maxDepth  = 4
	maxFiles  = 60
	maxScript = 512 << 10
	readFor   = 50 * time.Millisecond
)

// launch is a start of an application that a call would make.
type launch struct {
	app      home.App
	script   string // the file that starts it; empty if the command itself does
	handOver bool   // it gives its files to a running copy, if there is one
	decides  bool   // the call fails if it does
}

// finder reads a command, and the scripts that it leads to, for a launch. It runs nothing.
type finder struct {
	apps    []home.App
	project string
	user    string
	late    func() bool
	read    []string
	queue   []source
}

// source is code that is waiting to be read.
type source struct {
	path, interpreter, text string // path is empty for code in the command itself
	dir, entry              string // where it runs, and the folder of the script that was started
	depth                   int
	spawning                *spawning
}

// spawning is shared by a script and its imports: one may name the program, and another start it.
type spawning struct {
	can   bool
	named *launch
}

// find returns the first launch that effects would make.
func (f *finder) find(effects *shell.Effects) (launch, bool) {
	if l, ok := f.commands(effects, 0); ok {
		return l, true
	}
	for len(f.queue) > 0 && !f.late() {
		next := f.queue[0]
		f.queue = f.queue[1:]
		if l, ok := f.code(next); ok {
			l.decides = slices.ContainsFunc(effects.Commands, func(c shell.Command) bool {
				return c.Last && (c.Wrapper || interpreterOf(c) != "" || c.Path != c.Program)
			})
			return l, true
		}
	}
	return launch{}, false
}

// commands looks at what the shell's reading found, and queues the code that it runs.
func (f *finder) commands(effects *shell.Effects, depth int) (launch, bool) {
	for i, c := range effects.Commands {
		for _, app := range f.apps {
			l, ok := started(app, effects.Commands[:i], c)
			if !ok {
				continue
			}
			counts := true
			l.decides = c.Decides
			for top := c; top.Parent >= 0; {
				top = effects.Commands[top.Parent]
				l.decides = l.decides || top.Decides && c.Conditional // in a loop, or in another language
				if script := scriptOf(top, effects.Scripts); script != "" {
					l.script = cmp.Or(l.script, script)
					counts = counts && !f.passedOver(script) && (runsScripts(top) || isScript(script))
				}
			}
			if counts {
				return l, true
			}
		}
		if script := scriptOf(c, effects.Scripts); script != "" {
			f.enqueue(source{path: script, interpreter: interpreterOf(c), dir: c.Dir, depth: depth}, false)
		} else if interpreter := interpreterOf(c); interpreter != "" && c.Dir != "" {
			f.queue = append(f.queue, source{interpreter: interpreter, text: inline(c), dir: c.Dir, entry: c.Dir, depth: depth, spawning: new(spawning)})
		}
	}
	return launch{}, false
}

// started reports whether c starts app, given the commands before it.
func started(app home.App, before []shell.Command, c shell.Command) (l launch, ok bool) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	names := func(c shell.Command) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return starts(app, arg) })
	}
	switch c.Program {
	case "open": // macOS
		ok = slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.EqualFold(strings.TrimSuffix(proc.BaseName(arg), ".app"), app.Name) && (has("-a", "-na") || strings.HasSuffix(arg, ".app"))
		})
		l.handOver = !has("-n", "-na", "--new")
	case "flatpak", "snap":
		ok = has("run") && names(c)
	case shell.Unknown: // as in "$(command -v soffice)"
		last := len(before) - 1
		ok = last >= 0 && (before[last].Program == "which" || before[last].Program == "command") && names(before[last])
	default:
		ok = starts(app, c.Program) && !inContainer(before, c)
	}
	l.app = app
	return l, ok && !has("--version", "-version", "--help", "-h")
}

// inContainer reports whether c runs somewhere that has its own copies.
func inContainer(all []shell.Command, c shell.Command) bool {
	for c.Parent >= 0 {
		c = all[c.Parent]
		if slices.Contains([]string{"docker", "podman", "nerdctl", "docker-compose", "ssh", "kubectl"}, c.Program) {
			return true
		}
	}
	return false
}

// scriptOf returns the file that c runs, among those that were read as code.
func scriptOf(c shell.Command, scripts []string) string {
	if len(scripts) == 0 {
		return ""
	}
	words := []string{c.Path}
	if runsScripts(c) {
		words = c.Args
	}
	for _, word := range words {
		if !filepath.IsAbs(word) {
			word = filepath.Join(c.Dir, word)
		}
		word = filepath.Clean(word)
		if slices.Contains(scripts, word) {
			return word
		}
	}
	return ""
}

// runsScripts reports whether c is a program that runs the file it is handed, whatever that is called.
func runsScripts(c shell.Command) bool {
	return proc.Interpreter(c.Program) || interpreterOf(c) != "" || c.Program == "source" || c.Program == "."
}

func interpreterOf(c shell.Command) string {
	if lang.Interprets(c.Program) {
		return c.Program
	}
	return ""
}

// inline returns the code that an interpreter is given in its arguments or on its input, or an import of the module that it runs.
func inline(c shell.Command) string {
	if i := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "-c" || arg == "-e" || arg == "--eval" }); i >= 0 && i+1 < len(c.Args) {
		return c.Args[i+1]
	} else if i := slices.Index(c.Args, "-m"); i >= 0 && i+1 < len(c.Args) && strings.HasPrefix(c.Program, "py") {
		return "from " + c.Args[i+1] + " import __main__"
	} else if len(c.Args) == 0 || c.Args[0] == "-" {
		return c.Stdin
	}
	return ""
}
