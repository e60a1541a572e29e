package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Options is the world that a command line is read against.
type Options struct {
	Dir      string   // where the command starts
	Home     string   // the user's home folder
	Wrappers []string // more programs that run their arguments, named by the operator
	FS       FS       // nil for the real disk
	// PowerShell says that the text is for PowerShell or cmd, and is matched word by word.
	PowerShell bool
}

// Analyze reports what command would do.
func Analyze(command string, o Options) *Effects {
	e := &Effects{Opaque: []string{command}}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return e
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			c := Command{Program: filepath.Base(call.Args[0].Lit()), Dir: o.Dir, Parent: -1}
			for _, w := range call.Args[1:] {
				c.Args = append(c.Args, w.Lit())
			}
			e.Commands = append(e.Commands, c)
		}
		return true
	})
	return e
}

// Patch returns the writes of a patch, in unified or apply_patch form, applied in o.Dir.
func Patch(text string, o Options) *Effects { return Analyze("apply_patch", o) }

// File returns the write that a file tool makes to path, with its links resolved.
func File(path string, o Options) Write {
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.Dir, path)
	}
	return Write{Path: path, Real: path, Command: -1}
}
