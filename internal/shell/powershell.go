package shell

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"bailiff/internal/shell/pwsh"
)

// The files named powershell*.go walk the tree of package pwsh. A program goes to [analyzer.run] as it
// does from bash. A cmdlet is a command too, and runs the Unix command that does the same.
// What flows through a pipeline is text, one item to a line.

// powerShell is one PowerShell or cmd process.
type powerShell struct {
	*analyzer
	prefix   string // of its variables' names, which no other process sees
	startDir string // where .NET looks for a relative path, whatever Set-Location does

	blocks []*pwsh.Block
	tables []map[string]object
	files  map[string]bool // the items that are files, and not only their names
	shared map[string]bool // the variables that are set as $script: or $global:

	whole    wholeText
	running  map[*pwsh.Block]int
	catching bool   // an error would be caught
	stored   *store // what the running stage does with its input, if it prints nothing
}

func (a *analyzer) newPowerShell() *powerShell {
	return &powerShell{
		analyzer: a, prefix: "$" + strconv.Itoa(a.at.parent) + ":", startDir: a.sh.dir,
		files: map[string]bool{}, shared: map[string]bool{}, running: map[*pwsh.Block]int{},
	}
}

// powerShell runs text in a new PowerShell.
func (a *analyzer) powerShell(text string) result {
	a.at.in = nil // the process's own input is piped into none of its cmdlets
	return a.newPowerShell().code(text, pwsh.Parse)
}

// code runs text in the current scope.
func (p *powerShell) code(text string, parse func(string) (*pwsh.Block, error)) result {
	block := p.parsed(text, parse)
	if block == nil {
		return result{}
	}
	return p.body(block, nil)
}

// parsed returns the tree of a text. If there is none, it makes what it can of the words.
func (p *powerShell) parsed(text string, parse func(string) (*pwsh.Block, error)) *pwsh.Block {
	if len(text) > maxSource {
		p.limit("the command is too long to read")
		return nil
	}
	if p.nesting > 0 {
		p.work += len(text) >> 3
	}
	block, err := parse(text)
	switch {
	case errors.Is(err, pwsh.ErrDeep):
		p.limit(err.Error())
	case err != nil:
		p.wordByWord(text)
	default:
		return block
	}
	return nil
}

// windowsShell runs the code that powershell, pwsh or cmd is given.
func (a *analyzer) windowsShell(c invocation) result {
	r := a.subshell(func() result {
		a.sh = scope{dir: a.sh.dir, names: a.sh.names, passed: a.sh.passed}
		if c.Name == "cmd" {
			return a.cmd(c.Args)
		}
		start := pwsh.ReadStart(c.Name, c.Args)
		return a.in(windowsPath(start.Dir), func() result { return a.startPowerShell(start) })
	})
	r.truth = maybe
	return r
}

func (a *analyzer) cmd(args []string) result {
	line, given := pwsh.CmdLine(args)
	if !given {
		line = a.stdin()
	}
	a.at.in = nil
	return a.nested("", func() result { return a.newPowerShell().code(line, pwsh.ParseCmd) })
}

func (a *analyzer) startPowerShell(start pwsh.Start) result {
	switch {
	case start.File != "":
		a.at.in = nil
		r := a.newPowerShell().scriptFile(windowsPath(start.File), argumentsOf(start.Arguments), false)
		return result{ok: r.ok}
	case start.Input:
		text := a.stdin()
		a.nested("", func() result { return a.powerShell(text) })
		return result{}
	}
	return a.nested("", func() result { return a.powerShell(start.Code) })
}

// scriptFile runs a .ps1, .bat or .cmd file for the running command.
func (p *powerShell) scriptFile(path string, arguments []argument, dot bool) result {
	text, ok := p.script(path)
	if !ok {
		return result{}
	}
	return p.nested(path, func() result {
		isBatch := !hasExtension(path, ".ps1")
		parse := pwsh.Parse
		if isBatch {
			parse = pwsh.ParseCmd
		}
		block := p.parsed(text, parse)
		if block == nil {
			return result{}
		}
		outer, dir := p.sh.names, p.sh.dir
		p.setVariable("psscriptroot", textObject(pwsh.Parent(cmp.Or(p.folder(path), Unknown))))
		r := p.callBlock(block, arguments, dot)
		p.restore(outer, p.prefix+"psscriptroot")
		if isBatch {
			p.sh.dir = dir
		} else if p.sh.flow != exited {
			r = result{ok: p.sh.passed}
		}
		p.sh.flow = running // its "exit" ends only the script
		return result{ok: r.ok}
	})
}

func hasExtension(path, extension string) bool {
	return strings.HasSuffix(strings.ToLower(path), extension)
}

// Cmdlet returns the name that a cmdlet has in [Command], given any spelling of it that no other program has. It returns "" for any other word.
func Cmdlet(word string) string {
	if !strings.Contains(word, "-") && !listed("iex irm iwr gci gc ri sls saps", word) {
		return ""
	}
	if cmdlet := pwsh.Find(word); cmdlet != nil && cmdlet.Does != pwsh.Unseen {
		return cmdlet.Name
	}
	return ""
}

// cmdletInBash runs the running command as a cmdlet, if it is one. PowerShell's text often parses as bash.
func (a *analyzer) cmdletInBash(name string, args []string) {
	cmdlet := pwsh.Find(name)
	if cmdlet == nil || cmdlet.Like == "" && cmdlet.Does != pwsh.Makes && cmdlet.Does != pwsh.Renames {
		return
	}
	call, _ := a.newPowerShell().bindCall(cmdlet, argumentsOf(args))
	a.subshell(call.run)
}
